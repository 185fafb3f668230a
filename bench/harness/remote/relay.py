"""A TCP relay that adds latency and counts bytes."""

import contextlib
import queue
import socket
import threading
import time
from collections.abc import Callable, Iterator

from .server import HOST

_CHUNK_BYTES = 1 << 18


class Relay:
    """Delays each direction by half the round trip, however much is in flight.

    TCP's handshake and slow start are not delayed, so new connections are unrealistically cheap.
    """

    def __init__(self, listener: socket.socket, server_port: int, round_trip_ms: float) -> None:
        self.port: int = listener.getsockname()[1]
        self.connections = 0
        self.bytes = {"up": 0, "down": 0}  # up is towards the server
        self._server_port = server_port
        self._delay = round_trip_ms / 2000
        self._counting = threading.Lock()
        _in_background(self._accept, listener)

    def _accept(self, listener: socket.socket) -> None:
        with contextlib.suppress(OSError):
            while True:
                client, _ = listener.accept()
                self.connections += 1
                _in_background(self._join, client)

    def _join(self, client: socket.socket) -> None:
        with client, socket.create_connection((HOST, self._server_port)) as server:
            for end in (client, server):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            down = _in_background(self._carry, server, client, "down")
            self._carry(client, server, "up")
            down.join()

    def _carry(self, source: socket.socket, sink: socket.socket, direction: str) -> None:
        in_flight: queue.SimpleQueue[tuple[float, bytes]] = queue.SimpleQueue()
        delivery = _in_background(_deliver, in_flight, sink)
        with contextlib.suppress(OSError):
            while chunk := source.recv(_CHUNK_BYTES):
                with self._counting:
                    self.bytes[direction] += len(chunk)
                in_flight.put((time.monotonic() + self._delay, chunk))
        in_flight.put((time.monotonic() + self._delay, b""))
        delivery.join()


@contextlib.contextmanager
def relay_to(server_port: int, round_trip_ms: float = 0) -> Iterator[Relay]:
    with socket.create_server((HOST, 0)) as listener:
        try:
            yield Relay(listener, server_port, round_trip_ms)
        finally:
            listener.shutdown(socket.SHUT_RDWR)  # closing alone would not end `accept`


def _deliver(in_flight: queue.SimpleQueue[tuple[float, bytes]], sink: socket.socket) -> None:
    """An empty chunk ends the stream."""
    with contextlib.suppress(OSError):
        while True:
            due, chunk = in_flight.get()
            time.sleep(max(0, due - time.monotonic()))
            if not chunk:
                sink.shutdown(socket.SHUT_WR)
                return
            sink.sendall(chunk)


def _in_background(work: Callable[..., None], *args: object) -> threading.Thread:
    thread = threading.Thread(target=work, args=args, daemon=True)
    thread.start()
    return thread
