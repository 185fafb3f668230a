"""Runs a command whose failure is a result, not an error."""

import signal
import subprocess
from dataclasses import dataclass
from pathlib import Path

from ..shell import Argv, Env

_HUNG_SECONDS = 300
_TIMED_OUT = -signal.SIGXCPU


@dataclass(frozen=True)
class Ending:
    status: int
    stdout: str
    stderr: str

    @property
    def timed_out(self) -> bool:
        return self.status == _TIMED_OUT

    def __str__(self) -> str:
        heading = "timed out" if self.timed_out else f"status {self.status}"
        return "\n".join([heading, *(self.stdout + self.stderr).splitlines()[:6]])


def attempt(argv: Argv, folder: Path, env: Env) -> Ending:
    try:
        done = subprocess.run(argv, cwd=folder, env=env, stdin=subprocess.DEVNULL,
                              capture_output=True, timeout=_HUNG_SECONDS, check=False)
    except subprocess.TimeoutExpired:
        return Ending(_TIMED_OUT, "", "")
    return Ending(done.returncode, done.stdout.decode(errors="backslashreplace"),
                  done.stderr.decode(errors="backslashreplace"))


def run_program(program: Path, cpu_seconds: int, env: Env) -> Ending:
    """The limit is on CPU time, so that a busy machine changes no verdict."""
    return attempt(["prlimit", f"--cpu={cpu_seconds}:{cpu_seconds + 1}", "--core=0", program],
                   program.parent, env)
