"""What generated features cost: in training, and in a compile."""

import argparse
import json
import statistics
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from ..build import Builder
from ..compare import Comparison
from ..mlwrap import Mlwrap
from ..project import Project
from ..results import median_ratio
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


def cost_in_compiles(builder: Builder, rows: Mapping[Project, Path],
                     options: argparse.Namespace) -> None:
    """The model's trees are walked, but every leaf leaves the choice to GCC."""
    file = options.work / "idle.model"
    builder.mlwrap.call(options.work / "training-state", "model", "export", file,
                        options.model or "shipped")
    model = json.loads(file.read_text())
    for space in ("unrolling", "phase_order"):
        if space in model:
            model[space]["tree"] = _idle(model[space]["tree"])
    file.write_text(json.dumps(model))
    excesses = []
    for project, searched in rows.items():
        site = Site(project, options.work)
        variants = [Variant(name, Launcher.MLWRAP, policy="balanced", model=file,
                            modes=pin_hot_functions(site.folder / f"modes-{name}", searched, hmod))
                    for name, hmod in (("unasked", ""), ("asked", "".join(LEARNED.values())))]
        with site.opened():
            builder.ensure_baseline(site)
            unasked, asked = Comparison(builder, variants, options.rounds, run_workloads=False,
                                        check=False).measure(site)
        excesses.append((median_ratio(asked, unasked, lambda cost: cost.cpu_seconds) or 0) - 1)
        print(f"{project.name}: {excesses[-1]:+.1%} CPU time", flush=True)
    print(f"Mean: {statistics.mean(excesses):+.1%}")


def _idle(node: object) -> object:
    if not isinstance(node, dict):
        return "gcc"
    return node | {side: _idle(node[side]) for side in ("then", "else")}
