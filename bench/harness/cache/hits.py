"""How long a hit takes."""

import math
import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from .replay import run_untimed, time_in_turns
from .tools import Tool
from .units import Unit

HEADING = """## Hit time

The tools take turns, call by call. CPU time is the mean for a call, and includes the daemon's."""

_FEWEST_CALLS = 600


@dataclass(frozen=True)
class HitTime:
    calls: int
    median_ms: float
    mean_ms: float
    cpu_ms: float

    def columns(self) -> dict[str, str]:
        return {"Hits": str(self.calls), "Median ms": f"{self.median_ms:.2f}",
                "Mean ms": f"{self.mean_ms:.2f}", "CPU ms": f"{self.cpu_ms:.2f}"}


def time_hits(tools: Sequence[Tool], units: Sequence[Unit]) -> list[HitTime]:
    """First compiles whichever units a tool does not hold."""
    for tool in tools:
        run_untimed(tool, units)
    rounds = math.ceil(_FEWEST_CALLS / len(units))
    return [HitTime(len(calls), statistics.median(call.wall_ms for call in calls),
                    statistics.fmean(call.wall_ms for call in calls),
                    statistics.fmean(call.cpu_ms for call in calls))
            for calls in time_in_turns(tools, units, "hits", rounds)]


def ratios(time: HitTime, reference: HitTime) -> str:
    return (f"{time.median_ms / reference.median_ms:.2f}x median, "
            f"{time.mean_ms / reference.mean_ms:.2f}x mean, "
            f"{time.cpu_ms / reference.cpu_ms:.2f}x CPU")


def measure_hits(tools: Mapping[str, Tool], units: Sequence[Unit]) -> list[dict[str, str]]:
    """`tools` starts with mlwrap."""
    times = time_hits(list(tools.values()), units)
    return [{"Tool": name, "Units": str(len(units)), **time.columns(),
             "Against mlwrap": "" if time is times[0] else ratios(time, times[0])}
            for name, time in zip(tools, times)]
