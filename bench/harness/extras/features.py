"""What generated features cost: in training, and in a compile."""

import json
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from ..build import Builder
from ..mlwrap import Mlwrap
from ..objects import objects_in
from ..project import Project
from ..shell import BenchError
from ..site import Site
from ..variants import Launcher, Variant
from .builds import LEARNED, pin_hot_functions

_FEATURES = 10_000


def time_evaluator(mlwrap: Mlwrap, state: Path, rows: Sequence[Path]) -> None:
    """Each time includes reading the trees."""
    trees = [file.with_suffix(".trees") for file in rows]
    listing = state.with_name("generated.features")
    for kind in ("functions", "loops"):
        chosen: list[str | Path] = [*trees, "--loops"] if kind == "loops" else [*trees]
        start = time.perf_counter()
        listing.write_text(mlwrap.call(state, "features", "generate", *chosen, f"-n{_FEATURES}"))
        found = time.perf_counter()
        table = mlwrap.call(state, "features", "evaluate", *chosen, "--from", listing)
        end = time.perf_counter()
        print(f"{len(table.splitlines()) - 1} {kind}: {len(listing.read_text().splitlines())} "
              f"features found in {found - start:.1f} s, and evaluated in {end - found:.1f} s")


def cost_in_compiles(builder: Builder, rows: Mapping[Project, Path], model: Path | None,
                     work: Path) -> None:
    """By the plugin's own clock, which runs while it makes trees and waits for the answers."""
    for project, searched in rows.items():
        site = Site(project, work)
        variant = Variant("asking", Launcher.MLWRAP, policy="balanced", model=model,
                          modes=pin_hot_functions(site.folder / "modes-asking", searched,
                                                  "".join(LEARNED.values())))
        state = site.state(variant.name)
        with site.opened():
            builder.build(site, variant)
            # The log has the paths that objects had while they were built.
            site.tree.unlink()
            units = [_explained(builder.mlwrap, state, site.tree / name)
                     for name in objects_in(site.kept(variant))]
            builder.mlwrap.stop_daemon(state)
        asking, compiling = map(sum, zip(*units))
        worst = max(own / whole for own, whole in units if whole)
        print(f"{project.name}: {asking / compiling:.2%} of the compiles, and at most {worst:.2%}",
              flush=True)


def _explained(mlwrap: Mlwrap, state: Path, output: Path) -> tuple[int, int]:
    """The microseconds spent asking, and those of the compile."""
    try:
        unit = json.loads(mlwrap.call(state, "explain", "--json", output))
    except BenchError:  # Plain gcc compiles the workload's driver.
        return 0, 0
    return sum(function["asking_us"] for function in unit["functions"]), unit["wall_us"]
