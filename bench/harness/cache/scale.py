"""How a hit's time and the daemon's memory grow with the number of entries."""

import os
import random
import shutil
import time
from collections.abc import Sequence
from pathlib import Path

from ..shell import BenchError, say
from .hits import ratios, time_hits
from .replay import run_untimed
from .tools import MlwrapTool, Toolbox
from .units import Unit

HEADING = """## Scale

Two daemons take turns. All entries but the timed ones are hard links under random names. Memory is
the daemon's `RssAnon`: the larger of its values after indexing and after the hits."""

FEW_ENTRIES = 1000
_LINKS_PER_FILE = 30_000  # file systems limit them


def measure_scale(tools: Toolbox, filled: MlwrapTool, units: Sequence[Unit],
                  many_entries: int) -> list[dict[str, str]]:
    """Takes the units' entries from `filled`, so that they are compiled at most once."""
    run_untimed(filled, units)
    filled.ask("cache", "show")  # returns once all is stored
    # The slow one is filled first, lest the other's daemon leave for want of clients.
    many, few = (tools.mlwrap(name, MLWRAP_MAX_SIZE="0") for name in ("many", "few"))
    indexed = {}
    for tool, entries in ((many, many_entries), (few, FEW_ENTRIES)):
        tools.cleanup.callback(tools.discard, tool.state)
        indexed[tool] = _populate(tool, filled.state, entries)
    os.sync()
    times = time_hits([few, many], units)
    return [{"Entries": f"{tool.ask('cache', 'show')['entries']:,}", **hit.columns(),
             "Against the first": "" if tool is few else ratios(hit, times[0]),
             "Daemon MB": f"{max(indexed[tool][1], tool.daemon_own_mb()):.1f}",
             "Indexing s": f"{indexed[tool][0]:.1f}"}
            for tool, hit in zip((few, many), times)]


def _populate(tool: MlwrapTool, original: Path, entries: int) -> tuple[float, float]:
    """Returns the seconds that indexing took, and the daemon's megabytes after it."""
    say(f"Filling a cache with {entries:,} entries")
    [source] = original.glob("cache-*")
    folder = Path(shutil.copytree(source, tool.state / source.name))
    real = sorted(folder.glob("*/*"))
    _add_fillers(folder, real[0], entries - len(real))
    start = time.perf_counter()
    tool.start_daemon()
    counted = tool.ask("cache", "show")["entries"]
    if counted != max(entries, len(real)):
        raise BenchError(f"`mlwrap cache show` counts {counted} of {entries} entries")
    return time.perf_counter() - start, tool.daemon_own_mb()


def _add_fillers(folder: Path, model: Path, count: int) -> None:
    generator = random.Random(0)
    names = sorted(generator.randbytes(len(model.name) // 2).hex() for _ in range(count))
    for shard in {name[:2] for name in names}:
        (folder / shard).mkdir(exist_ok=True)
    for start in range(0, count, _LINKS_PER_FILE):
        first, *others = (f"{folder}/{name[:2]}/{name}"
                          for name in names[start:start + _LINKS_PER_FILE])
        shutil.copyfile(model, first)
        for path in others:
            os.link(first, path)
