"""What it costs a cold build when its remote fails on the way."""

import os
import signal
import time
from collections.abc import Iterator, Sequence

from ..cache.replay import run_untimed, time_in_turns
from ..cache.tools import MlwrapTool, Toolbox
from ..cache.units import Unit
from ..paired import total_excess, with_interval
from ..shell import BenchError
from .redis import redis_server, redis_url

HEADING = """## Outage

Cold compiles, one at a time, with the variants taking turns unit by unit. Each Redis is killed or
frozen after a third of the units. The total includes `mlwrap daemon stop`. In brackets: 95%
confidence intervals, from paired units."""


def measure_outage(tools: Toolbox, units: Sequence[Unit]) -> Iterator[dict[str, str]]:
    third = len(units) // 3
    with redis_server() as killed, redis_server() as frozen:
        baseline = tools.mlwrap("no-remote")
        # The baseline is in the middle, so that it always runs next to each of the others.
        variants = {"Redis killed": tools.mlwrap("killed", MLWRAP_REMOTE=redis_url(killed.port)),
                    "No remote": baseline,
                    "Redis frozen": tools.mlwrap("frozen", MLWRAP_REMOTE=redis_url(frozen.port))}
        turns = list(variants.values())
        for tool in turns:
            run_untimed(tool, [units[0].stubbed()])
        before = time_in_turns(turns, units[:third], "misses")
        os.kill(killed.pid, signal.SIGKILL)
        os.kill(frozen.pid, signal.SIGSTOP)
        after = time_in_turns(turns, units[third:], "misses")
        times = {tool: [call.wall_ms for call in early + late] + [_stop_ms(tool)]
                 for tool, early, late in zip(turns, before, after)}

    errors = {tool: tool.counts().get("remote_errors", 0) for tool in turns}
    for name, tool in sorted(variants.items(), key=lambda item: item[1] is not baseline):
        pairs = list(zip(times[baseline], times[tool]))
        yield {"Variant": name, "Units": str(len(units)),
               "Total s": f"{sum(times[tool]) / 1000:.2f}",
               "Stop s": f"{times[tool][-1] / 1000:.2f}",
               "Added": "" if tool is baseline else with_interval(total_excess, pairs),
               "Remote errors": str(errors[tool])}
    for name, tool in variants.items():
        if tool is not baseline and not errors[tool]:
            raise BenchError(f"{name}: mlwrap counts no remote errors, so it did not use Redis")


def _stop_ms(tool: MlwrapTool) -> float:
    start = time.perf_counter()
    tool.stop_daemon()
    return (time.perf_counter() - start) * 1000
