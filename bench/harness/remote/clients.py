"""Whether many clients of one Redis all get the right objects, and what they cost the server."""

import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait

from ..cache.replay import run_untimed
from ..cache.tools import MlwrapTool, Tool, Toolbox
from ..cache.tree import CORES
from ..cache.units import Unit
from ..shell import BenchError
from .checkout import VARIANTS, write_checkout
from .outputs import read_objects, require_none, wrong_objects
from .redis import Redis, redis_server, redis_url

_BUILDS_AT_ONCE = 4
_POLL_SECONDS = 0.2
# mlwrap distrusts a file that has only just been written.
_AGE_SECONDS = 2

HEADING = f"""## Many clients

Each client has its own state, daemon and checkout of a generated project, with one of {VARIANTS}
variants of a shared header, and the policy `exact`. All daemons stay alive, and {_BUILDS_AT_ONCE}
clients build at a time, {CORES} units each. Objects are compared with plain gcc's. Redis's figures
are from `INFO`, and its CPU time includes idling. The objects are tiny: for the bytes of real
units, see the part `hits`."""


def measure_clients(tools: Toolbox, count: int) -> Iterator[dict[str, str]]:
    expected = [_plain_objects(write_checkout(tools.folder / "plain", variant))
                for variant in range(VARIANTS)]
    checkouts = [write_checkout(tools.folder / "checkouts" / str(number), number % VARIANTS)
                 for number in range(count)]
    time.sleep(_AGE_SECONDS)
    with redis_server() as redis:
        clients = [tools.mlwrap(str(number), MLWRAP_REMOTE=redis_url(redis.port),
                                MLWRAP_POLICY="exact", MLWRAP_IDLE_SECONDS="3600")
                   for number in range(count)]
        start = redis.info()
        peak = _build_all(clients, checkouts, redis)
        alive = sum(client.ask("daemon", "status")["running"] for client in clients)
        for client in clients:
            client.stop_daemon()
        load = {name: value - start.get(name, 0) for name, value in redis.info().items()}
        load["stored_bytes"] = redis.stored_bytes()

    wrong = [name for number, units in enumerate(checkouts)
             for name in wrong_objects(units, expected[number % VARIANTS])]
    counts = [client.counts() for client in clients]
    hits, errors = (sum(each.get(name, 0) for each in counts)
                    for name in ("remote_hits", "remote_errors"))
    compiles = sum(map(len, checkouts))
    best = sum(map(len, checkouts[VARIANTS:]))
    figures = {"Clients": str(count), "Daemons alive at the end": str(alive),
               "Compiles": str(compiles), "Wrong results": str(len(wrong)),
               "Hit rate": f"{hits / compiles:.1%} (at best {best / compiles:.1%})",
               "Remote errors": str(errors), "Peak connections": str(peak),
               **_server_figures(load, compiles)}
    yield from ({"Figure": title, "Value": text} for title, text in figures.items())
    require_none(wrong)
    if alive != count:
        raise BenchError(f"only {alive} of {count} daemons lasted")
    if count > VARIANTS + _BUILDS_AT_ONCE and not hits:
        raise BenchError("no client got anything from the remote")


def _plain_objects(units: Sequence[Unit]) -> list[bytes]:
    run_untimed(Tool(), units)
    return read_objects(units)


def _build_all(clients: Sequence[MlwrapTool], checkouts: Sequence[Sequence[Unit]],
               redis: Redis) -> int:
    """Returns the most connections that Redis was seen to have."""
    peak = 0
    pool = ThreadPoolExecutor(_BUILDS_AT_ONCE)
    try:
        builds = {pool.submit(run_untimed, *pair) for pair in zip(clients, checkouts)}
        while builds:
            done, builds = wait(builds, _POLL_SECONDS)
            for build in done:
                build.result()
            peak = max(peak, int(redis.info()["connected_clients"]))
    finally:
        pool.shutdown(cancel_futures=True)
    return peak


def _server_figures(load: dict[str, float], compiles: int) -> dict[str, str]:
    seconds = load["used_cpu_sys"] + load["used_cpu_user"]
    totals = {"Connections made": load["total_connections_received"],
              "Commands": load["total_commands_processed"], "CPU ms": seconds * 1000,
              "Bytes in": load["total_net_input_bytes"],
              "Bytes out": load["total_net_output_bytes"], "Bytes of memory": load["stored_bytes"]}
    return {title: f"{total:,.0f} ({total / compiles:,.2f} a compile)"
            for title, total in totals.items()}
