"""How fast one file compiles when it is edited again and again."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from ..cache.tools import Toolbox
from ..cache.units import Unit
from .editing import edit, restoring
from .race import Race, Seconds

HEADING = """## Edits

`-O2 -g`. Each file has an empty state of its own, and each edit appends a function. The figures are
speed-ups over plain g++ in CPU time, with that of the daemon and its children."""

_FILES = 3
_EDITS = 5
_FIRST_STEADY_EDIT = 3


def measure_edits(tools: Toolbox, units: Sequence[Unit]) -> Iterator[dict[str, str]]:
    files = []
    for index, unit in enumerate(units[:_FILES]):
        files.append(_time_edits(Race(tools, f"edits-{index}", wrapped_first=index % 2 == 1), unit))
        yield _row(Path(unit.source).name, files[-1])
    yield _row("all", [sum(laps, Seconds()) for laps in zip(*files)])


def _time_edits(race: Race, unit: Unit) -> list[Seconds]:
    """Starts with the compile before the first edit."""
    sources = [unit.folder / unit.source]
    laps = [race.lap([unit])]
    with restoring(sources):
        for number in range(1, _EDITS + 1):
            edit(sources, number)
            laps.append(race.lap([unit]))
    return laps


def _row(name: str, laps: Sequence[Seconds]) -> dict[str, str]:
    steady = sum(laps[_FIRST_STEADY_EDIT:], Seconds())
    return {"File": name, "g++ s": f"{laps[0].plain:.1f}", "First": laps[0].speed_up(),
            **{f"Edit {number}": lap.speed_up() for number, lap in enumerate(laps) if number},
            f"Edits {_FIRST_STEADY_EDIT} to {_EDITS}": steady.speed_up()}
