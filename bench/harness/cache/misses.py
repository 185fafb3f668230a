"""What caching adds to a compile that is not in the cache."""

import operator
from collections.abc import Sequence

from ..paired import median_excess, total_excess, with_interval
from .replay import run_untimed, time_in_turns
from .tools import Tool
from .units import Unit

HEADING = """## Miss overhead

mlwrap from an empty cache against `MLWRAP_CACHE=off`, and ccache and the policy `exact` from an
empty cache against plain gcc. CPU time includes the daemon's. In brackets: 95% confidence
intervals, from paired units."""


def measure_misses(name: str, baseline: Tool, cache: Tool,
                   units: Sequence[Unit]) -> list[dict[str, str]]:
    """`cache` must start empty, and ends up holding the units."""
    # What is done once for each compiler would weigh more on a sample than on a build.
    for tool in (baseline, cache):
        run_untimed(tool, [units[0].stubbed()])
    timings = time_in_turns([baseline, cache], units, "misses")
    rows = []
    for clock, field in (("CPU", "cpu_ms"), ("wall", "wall_ms")):
        milliseconds = operator.attrgetter(field)
        pairs = [(milliseconds(base), milliseconds(cached)) for base, cached in zip(*timings)]
        rows.append({"Tool": name, "Time": clock, "Units": str(len(units)),
                     "Uncached ms/unit": f"{sum(base for base, _ in pairs) / len(pairs):.0f}",
                     "Added in total": with_interval(total_excess, pairs),
                     "Added to the median unit": with_interval(median_excess, pairs)})
    return rows
