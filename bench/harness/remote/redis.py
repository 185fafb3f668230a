"""A Redis server that keeps nothing on disk, and its own account of its load."""

import contextlib
import re
import socket
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from ..shell import BenchError
from .server import HOST, free_port, serving


def redis_url(port: int) -> str:
    return f"redis://{HOST}:{port}"


class Redis:
    """Not for several threads."""

    def __init__(self, port: int, pid: int, connection: socket.socket) -> None:
        self.port = port
        self.pid = pid
        self._connection = connection
        self._replies = connection.makefile("rb")
        self._own = Counter(connected_clients=1)

    def info(self) -> dict[str, float]:
        """The numbers of INFO, less this object's own connection, commands and bytes."""
        before = self._own.copy()
        fields = re.findall(r"^(\w+):(\d+(?:\.\d+)?)\r$", self._ask("INFO").decode(), re.MULTILINE)
        # A command's request is counted before it runs, but the command and its reply only after.
        before["total_net_input_bytes"] = self._own["total_net_input_bytes"]
        return {name: float(value) - before[name] for name, value in fields}

    def stored_bytes(self, prefix: str = "") -> int:
        """The memory of those keys and their values, with the allocator's rounding."""
        return sum(int(self._ask("MEMORY", "USAGE", key)) for key in self._keys(prefix))

    def export(self, prefix: str, folder: Path) -> None:
        """Writes each value to a file that is named by the rest of its key."""
        folder.mkdir()
        for key in self._keys(prefix):
            (folder / key.removeprefix(prefix)).write_bytes(self._ask("GET", key))

    def _keys(self, prefix: str) -> list[str]:
        return [self._reply().decode() for _ in range(int(self._ask("KEYS", f"{prefix}*")))]

    def _ask(self, *words: str) -> bytes:
        request = f"{' '.join(words)}\r\n".encode()
        self._connection.sendall(request)
        self._own.update(total_net_input_bytes=len(request), total_commands_processed=1)
        return self._reply()

    def _reply(self) -> bytes:
        """For a list, gives its length and leaves the elements to be read."""
        line = self._replies.readline()
        if not line or line.startswith(b"-"):
            raise BenchError(f"Redis failed: {line.decode().strip() or 'it has gone'}")
        body = self._replies.read(int(line[1:]) + 2) if line.startswith(b"$") else b""
        self._own.update(total_net_output_bytes=len(line) + len(body))
        return (body or line[1:])[:-2]


@contextlib.contextmanager
def redis_server() -> Iterator[Redis]:
    port = free_port()
    with (serving(["redis-server", "--bind", HOST, "--port", str(port), "--save", ""], port) as pid,
          socket.create_connection((HOST, port)) as connection):
        yield Redis(port, pid, connection)
