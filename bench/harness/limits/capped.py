"""Runs a command under caps on CPU time and memory.

mlwrap turns features off under `ulimit -v`, so the processes are watched instead.
"""

import contextlib
import os
import re
import signal
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from ..shell import Argv, Env

CPU_SECONDS = 10
MEMORY_MB = 1024
_HUNG_SECONDS = 120
_POLL_SECONDS = 0.05


class Aborted(Exception):
    """The command passed a cap, or lost its daemon."""


@dataclass(frozen=True)
class Usage:
    cpu_seconds: float = 0
    peak_mb: float = 0

    def then(self, other: "Usage") -> "Usage":
        return Usage(self.cpu_seconds + other.cpu_seconds, max(self.peak_mb, other.peak_mb))

    def __str__(self) -> str:
        return f"{self.cpu_seconds:.2f} s, {self.peak_mb:.0f} MB"


@dataclass(frozen=True)
class Outcome:
    status: int  # 128 and up for a signal
    stderr: str
    usage: Usage  # the memory is the largest process's, plus the daemon's


def run(argv: Argv, folder: Path, env: Env, daemon: int | None = None) -> Outcome:
    """The daemon, if its process id is given, counts towards the usage and the caps."""
    with tempfile.NamedTemporaryFile("r") as peak, tempfile.TemporaryFile() as stderr:
        # A direct child would inherit Python's own peak memory.
        child = subprocess.Popen(["time", "-q", "-f", "%M", "-o", peak.name, *argv], cwd=folder,
                                 env=env, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL,
                                 stderr=stderr, start_new_session=True)
        try:
            before = _usage_of(daemon)
            _watch(child.pid, daemon)
            after = _usage_of(daemon)
        except BaseException as error:
            os.killpg(child.pid, signal.SIGKILL)
            child.wait()
            if isinstance(error, OSError):
                raise Aborted("the daemon died") from error
            if daemon:
                os.kill(daemon, signal.SIGKILL)
            raise
        _, status, used = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        stderr.seek(0)
        usage = Usage(used.ru_utime + used.ru_stime + after.cpu_seconds - before.cpu_seconds,
                      int(peak.read()) / 1024 + after.peak_mb)
        return Outcome(child.returncode, stderr.read().decode(errors="replace"), usage)


def _watch(session: int, daemon: int | None) -> None:
    """Returns when the session's leader has ended, and the daemon has caught up."""
    deadline = time.monotonic() + _HUNG_SECONDS
    earlier = _in_use(session, daemon).cpu_seconds
    while _stat(session)[0] != "Z" or (daemon and _stat(daemon)[0] == "R"):
        time.sleep(_POLL_SECONDS)
        now = _in_use(session, daemon)
        if now.cpu_seconds - earlier > CPU_SECONDS:
            raise Aborted(f"killed after {CPU_SECONDS} s of CPU time")
        if now.peak_mb > MEMORY_MB:
            raise Aborted(f"killed at {MEMORY_MB} MB")
        if time.monotonic() > deadline:
            raise Aborted("hung")


def _in_use(session: int, daemon: int | None) -> Usage:
    """Adds up the processes' time, and their resident memory."""
    seconds = pages = 0.0
    for process in map(int, filter(str.isdecimal, os.listdir("/proc"))):
        with contextlib.suppress(OSError):
            if process == daemon or os.getsid(process) == session:
                fields = _stat(process)
                seconds += _cpu_seconds(fields)
                pages += int(fields[21])
    return Usage(seconds, pages * os.sysconf("SC_PAGESIZE") / 2**20)


def _usage_of(daemon: int | None) -> Usage:
    """It is not asked, since a busy one does not answer."""
    if not daemon:
        return Usage()
    peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{daemon}/status").read_text())
    if not peak:
        raise ProcessLookupError
    return Usage(_cpu_seconds(_stat(daemon)), int(peak[1]) / 1024)


def _stat(process: int) -> list[str]:
    """The fields of proc_pid_stat(5), from the third on."""
    return Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()


def _cpu_seconds(fields: list[str]) -> float:
    return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")
