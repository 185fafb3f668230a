"""Runs a server on loopback for as long as a part needs it."""

import contextlib
import os
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator

from ..shell import Argv, BenchError, Env

HOST = "127.0.0.1"

_START_SECONDS = 30


def free_port() -> int:
    with socket.create_server((HOST, 0)) as probe:
        return int(probe.getsockname()[1])


@contextlib.contextmanager
def serving(argv: Argv, port: int, env: Env | None = None) -> Iterator[int]:
    """Gives the process id once `port` is open. Afterwards kills the server and its children."""
    with (tempfile.TemporaryFile() as log,
          subprocess.Popen(argv, cwd="/", env=env, stdin=subprocess.DEVNULL, stdout=log,
                           stderr=log, start_new_session=True) as process):
        try:
            deadline = time.monotonic() + _START_SECONDS
            while not _is_open(port):
                if process.poll() is not None or time.monotonic() > deadline:
                    log.seek(0)
                    raise BenchError(f"{argv[0]} did not start\n"
                                     + log.read().decode(errors="replace"))
                time.sleep(0.02)
            yield process.pid
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def _is_open(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0
