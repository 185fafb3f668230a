"""Times single calls that may take as little as a millisecond."""

import os
import shlex
import time
from dataclasses import dataclass

from .shell import BenchError, Env

_SILENCE = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]


@dataclass(frozen=True)
class Timing:
    wall_ms: float
    cpu_ms: float


def time_call(argv: list[str], env: Env) -> Timing:
    """Discards the command's output. The CPU time covers every descendant that was waited for."""
    # posix_spawn rather than subprocess, whose own work is as large as what is being measured.
    start = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawnp(argv[0], argv, env, file_actions=_SILENCE), 0)
    elapsed = time.perf_counter() - start
    if status != 0:
        raise BenchError(f"`{shlex.join(argv)}` failed in {os.getcwd()}")
    return Timing(elapsed * 1000, (usage.ru_utime + usage.ru_stime) * 1000)
