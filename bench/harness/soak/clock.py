"""A clock that jumps, and the guest kernel whose clock that is."""

import os
import random
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from ..fetch import install_packages
from ..shell import BenchError, remove

_MARK = "mlwrap_soak=guest"
_YEAR = 365 * 24 * 3600
_UNITS = {"seconds": 1, "hours": 3600, "years": _YEAR}

# The work is in a tmpfs, so that files are stamped by the guest. Of the host's files, it can write
# only to the folder of this script.
_INIT = """#!/bin/sh
export PATH={path}:/usr/bin:/bin PYTHONDONTWRITEBYTECODE=1 TMPDIR={folder}/work
mount -t proc proc /proc &&
  mount -t hostfs -o {folder} none {folder} && cd {folder} && mount -t tmpfs none work && {{
  (cd {cwd} && {command}) </dev/null >out 2>&1
  echo $? >status
  cp -R work kept
  sync
}}
echo o >/proc/sysrq-trigger
sleep 60
"""


def in_guest() -> bool:
    """A machine may itself be User-mode Linux, hence the mark."""
    return ("vendor_id\t: User Mode Linux\n" in Path("/proc/cpuinfo").read_text()
            and _MARK in Path("/proc/cmdline").read_text().split())


def set_clock(nanoseconds: int) -> None:
    if not in_guest():
        raise BenchError("the clock is set only in the soak's own guest")
    time.clock_settime_ns(time.CLOCK_REALTIME, nanoseconds)


def jump(dice: random.Random) -> str:
    unit = dice.choice(list(_UNITS))
    seconds = dice.choice((-1, 1)) * dice.uniform(1, 5) * _UNITS[unit]
    if not 20 * _YEAR < time.time() + seconds < 200 * _YEAR:
        seconds = -seconds
    set_clock(time.time_ns() + int(seconds * 1e9))
    return f"{unit} {'back' if seconds < 0 else 'forward'}"


def run_in_guest(argv: list[str], longest_seconds: float) -> int:
    """Passes on what the command prints, and its status."""
    install_packages(("user-mode-linux",))
    folder = Path(tempfile.mkdtemp(prefix="mlwrap-guest.")).resolve()
    (folder / "work").mkdir()
    (folder / "init").write_text(_INIT.format(
        path=shlex.quote(os.environ["PATH"]), folder=shlex.quote(str(folder)),
        cwd=shlex.quote(os.getcwd()), command=shlex.join(argv)))
    (folder / "init").chmod(0o700)
    # In a session of its own, since it signals its process group as it ends.
    with (folder / "console").open("w") as console, subprocess.Popen(
            ["linux.uml", "mem=2G", f"uml_dir={folder}", "rootfstype=hostfs", "rootflags=/", "ro",
             f"init={folder}/init", "con=null", "con0=null,fd:1", _MARK], stdin=subprocess.DEVNULL,
            stdout=console, stderr=console, start_new_session=True) as guest:
        try:
            guest.wait(longest_seconds)
        except subprocess.TimeoutExpired as error:
            raise BenchError(f"the guest hangs; see {folder}") from error
        finally:
            guest.terminate()
    if not (folder / "status").exists():
        raise BenchError(f"the guest ended early; see {folder}/console")
    sys.stdout.write((folder / "out").read_text().replace(f"{folder}/work", f"{folder}/kept"))
    status = int((folder / "status").read_text())
    if status == 0:
        remove(folder)
    return status
