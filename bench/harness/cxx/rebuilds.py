"""How fast a first build is, and the rebuilds after every source was edited."""

from collections.abc import Iterator, Sequence

from ..cache.tools import Toolbox
from ..cache.units import Unit
from .editing import edit, restoring
from .race import Race, counter_columns

HEADING = """## Rebuilds

`-O2 -g`. Round 0 starts from an empty state. Before each later round, a function is appended to
every source. Plain g++ and mlwrap take turns, unit by unit. Times are CPU time, with that of the
daemon and its children. The counts are each round's own."""

_ROUNDS = 4


def measure_rebuilds(tools: Toolbox, units: Sequence[Unit]) -> Iterator[dict[str, str]]:
    sources = [unit.folder / unit.source for unit in units]
    race = Race(tools, "rebuilds")
    with restoring(sources):
        for number in range(_ROUNDS):
            if number:
                edit(sources, number)
            seconds = race.lap(units)
            yield {"Round": str(number), "Units": str(len(units)),
                   "g++ s": f"{seconds.plain:.1f}", "mlwrap s": f"{seconds.wrapped:.1f}",
                   "Speed-up": seconds.speed_up(), "Afterwards s": f"{seconds.afterwards:.1f}",
                   **counter_columns(race.tool),
                   "Cache MB": f"{race.tool.ask('cache', 'show')['bytes'] / 1e6:.1f}"}
