"""Runs programs and shell snippets, and measures what they cost."""

import contextlib
import fcntl
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

Env = Mapping[str, str]
Argv = Sequence[str | Path]

_LOG_TAIL_LINES = 15


class BenchError(Exception):
    """Trouble that the user is told about without a traceback."""


@dataclass(frozen=True)
class Cost:
    """What a process used, together with every descendant that was waited for."""

    cpu_seconds: float
    wall_seconds: float
    peak_rss_kb: int  # of the largest single process


def say(message: str) -> None:
    """Reports progress on stderr, which leaves stdout to the results."""
    print(message, file=sys.stderr, flush=True)


def exit_with(main: Callable[[], int]) -> NoReturn:
    try:
        sys.exit(main())
    except BenchError as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


def bash(script: str) -> list[str]:
    return ["bash", "-euo", "pipefail", "-c", script]


def capture(argv: Argv, cwd: Path | None = None, env: Env | None = None) -> bytes:
    """Returns the command's stdout."""
    try:
        done = subprocess.run(argv, cwd=cwd, env=env, stdin=subprocess.DEVNULL,
                              capture_output=True, check=False)
    except OSError as error:
        raise BenchError(f"cannot run {argv[0]}: {error.strerror}") from error
    if done.returncode != 0:
        command = " ".join(map(str, argv))[:300]
        raise BenchError(f"`{command}` ended with status {done.returncode}\n{_tail(done.stderr)}")
    return done.stdout


def run_logged(argv: Argv, cwd: Path, env: Env, log: Path) -> None:
    """Appends the command's stdout and stderr to `log`."""
    log.parent.mkdir(parents=True, exist_ok=True)
    with log.open("ab") as output:
        status = subprocess.call(argv, cwd=cwd, env=env, stdin=subprocess.DEVNULL,
                                 stdout=output, stderr=output)
    if status != 0:
        raise BenchError(f"a step ended with status {status}; the end of {log}:\n"
                         f"{_tail(log.read_bytes())}")


def run_timed(argv: Argv, cwd: Path, env: Env, log: Path) -> Cost:
    # GNU time takes the measurement because a direct child inherits Python's own peak memory.
    with tempfile.NamedTemporaryFile("r") as usage:
        start = time.perf_counter()
        run_logged(["time", "-f", "%U %S %M", "-o", usage.name, *argv], cwd, env, log)
        wall_seconds = time.perf_counter() - start
        user, system, peak = usage.read().split()
    return Cost(float(user) + float(system), wall_seconds, int(peak))


def remove(path: Path) -> None:
    """Removes a folder, file or link, if there is one."""
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


@contextlib.contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keeps other runs away from a project's folder."""
    with (folder / "lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            say(f"Waiting for another run to finish with {folder.name}")
            fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def clean_environment() -> dict[str, str]:
    """The caller's environment without what would make one variant act like another.

    Other mlwrap settings, such as MLWRAP_MODEL, stay so that they can be tried out.
    """
    dropped = {"CC", "CXX", "CFLAGS", "CXXFLAGS", "CPPFLAGS", "LDFLAGS", "MAKEFLAGS", "MAKELEVEL",
               "SOURCE_DATE_EPOCH", "MLWRAP_DIR", "MLWRAP_POLICY", "MLWRAP_PROFILE",
               "MLWRAP_MODES", "MLWRAP_REMOTE", "MLWRAP_PREFIX_COMMAND", "MLWRAP_DISABLE"}
    kept = {name: value for name, value in os.environ.items()
            if name not in dropped and not name.startswith(("CCACHE_", "DISTCC_", "PG"))}
    return kept | {"LC_ALL": "C"}


def _tail(output: bytes) -> str:
    return "\n".join(output.decode(errors="replace").splitlines()[-_LOG_TAIL_LINES:])
