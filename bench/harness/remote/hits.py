"""How long a build takes when all of it comes from a remote."""

import contextlib
import itertools
import resource
import statistics
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..cache.replay import run_untimed
from ..cache.tools import CacheTool, MlwrapTool, Toolbox
from ..cache.tree import CORES
from ..cache.units import Unit
from .nginx import Nginx, nginx_server
from .outputs import read_objects, require_none, wrong_objects
from .redis import Redis, redis_server, redis_url
from .relay import relay_to
from .server import HOST

HEADING = f"""## Remote hits

An empty local cache and a warm remote, {CORES} units at a time, in the order of the warming build.
Times are for the whole sample, divided by its size: the median of rounds in which the tools take
turns. They include the start of mlwrap's daemon, and CPU time includes the daemon's and the
courier's. The relay that adds the round trip counts the bytes. It does not delay TCP's handshake,
which favours a tool that connects for each unit."""

_ROUND_TRIPS_MS = (0, 20)
_ROUNDS = 5


@dataclass(frozen=True)
class _Round:
    wall_ms: float
    cpu_ms: float
    sent_bytes: int | None


def measure_hits(tools: Toolbox, units: Sequence[Unit]) -> Iterator[dict[str, str]]:
    names = ["mlwrap", "ccache"] if tools.ccache_program else ["mlwrap"]
    with redis_server() as redis, nginx_server() as nginx:
        objects = {name: _warm(tools, name, units, redis, nginx) for name in names}
        for (server, port), delay in itertools.product(
                (("Redis", redis.port), ("HTTP", nginx.port)), _ROUND_TRIPS_MS):
            rounds: dict[str, list[_Round]] = {name: [] for name in names}
            for lap in range(_ROUNDS):
                for name in reversed(names) if lap % 2 else names:
                    rounds[name].append(_time_round(tools, name, units, server, port, delay))
                    require_none(wrong_objects(units, objects[name]))
            for name in names:
                stored = redis.stored_bytes(f"{name}:") / len(units) / 1000
                yield {"Server": server, "Round trip ms": str(delay), "Tool": _title(tools, name),
                       **_columns(rounds[name], rounds["mlwrap"], len(units)),
                       "Redis kB/unit": f"{stored:.1f}" if server == "Redis" else ""}


def _warm(tools: Toolbox, name: str, units: Sequence[Unit], redis: Redis,
          nginx: Nginx) -> list[bytes]:
    """Fills both servers with one compile of each unit, and returns the objects."""
    urls = [redis_url(redis.port)]
    if name == "ccache":
        urls.append(_url("HTTP", nginx.port, name))
    tool = _fresh_tool(tools, name, " ".join(urls))
    run_untimed(tool, units)
    if isinstance(tool, MlwrapTool):
        tool.stop_daemon()
        # It takes only one remote, but a value has the same name and bytes on every kind.
        redis.export(f"{name}:", nginx.root / name)
    return read_objects(units)


def _time_round(tools: Toolbox, name: str, units: Sequence[Unit], server: str, port: int,
                round_trip_ms: int) -> _Round:
    with relay_to(port, round_trip_ms) if round_trip_ms else contextlib.nullcontext() as relay:
        tool = _fresh_tool(tools, name, _url(server, relay.port if relay else port, name))
        cpu_before, start = _children_cpu_ms(), time.perf_counter()
        run_untimed(tool, units)
        wall_ms = (time.perf_counter() - start) * 1000
        cpu_ms = _children_cpu_ms() - cpu_before
        if isinstance(tool, MlwrapTool):
            tool.start_daemon()
            cpu_ms += tool.daemon_cpu_ms() + tool.courier_cpu_ms()
            tool.stop_daemon()
            tool.require("remote_hits", len(units))
        tool.require("hits", len(units))
        return _Round(wall_ms, cpu_ms, relay.bytes["down"] if relay else None)


def _columns(rounds: Sequence[_Round], reference: Sequence[_Round], units: int) -> dict[str, str]:
    wall_ms, reference_ms = (statistics.median(lap.wall_ms for lap in laps)
                             for laps in (rounds, reference))
    sent = [lap.sent_bytes for lap in rounds if lap.sent_bytes is not None]
    return {"Units": str(units), "Wall ms/unit": f"{wall_ms / units:.2f}",
            "Against mlwrap": "" if rounds is reference else f"{wall_ms / reference_ms:.2f}x",
            "CPU ms/unit": f"{statistics.median(lap.cpu_ms for lap in rounds) / units:.2f}",
            "Sent kB/hit": f"{statistics.median(sent) / units / 1000:.1f}" if sent else ""}


def _fresh_tool(tools: Toolbox, name: str, remote: str) -> CacheTool:
    ccache = tools.ccache(CCACHE_REMOTE_STORAGE=remote) if name == "ccache" else None
    return ccache or tools.mlwrap("hits", MLWRAP_REMOTE=remote, no_proxy=HOST)


def _title(tools: Toolbox, name: str) -> str:
    ccache = tools.ccache() if name == "ccache" else None
    return f"ccache {ccache.version()}" if ccache else name


def _url(server: str, port: int, name: str) -> str:
    return redis_url(port) if server == "Redis" else f"http://{HOST}:{port}/{name}"


def _children_cpu_ms() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return (usage.ru_utime + usage.ru_stime) * 1000
