"""Builds programs with extras, and compares their speed and size with plain gcc's."""

import argparse
import json
import statistics
from collections.abc import Mapping, Sequence
from pathlib import Path

from ..build import Builder
from ..compare import Comparison
from ..objects import code_bytes
from ..paired import trimmed_excess, with_interval
from ..project import Project
from ..results import Result, instruction_ratios, ratios
from ..search import tune
from ..shell import remove
from ..site import Site
from ..variants import BASELINE, Launcher, Variant

LEARNED = {"unrolling": "UNROLL.FACTOR=learned\n", "phase-order": "PHASES.ORDER=learned\n"}
_HEADING = ("| Program | Variant | Compile speed | Code size | Instructions | Time (95% interval) |"
            "\n|---|---|---|---|---|---|")


def pin_hot_functions(folder: Path, rows: Path, hmod: str) -> Path:
    """All other functions keep every pass, so that only the extras differ from plain gcc."""
    searched = [row for row in map(json.loads, rows.read_text().splitlines()) if "speedups" in row]
    remove(folder)
    folder.mkdir(parents=True)
    (folder / "modes.json").write_text(json.dumps({"hot": [row["symbol"] for row in searched]}))
    (folder / "hot.hmod").write_text(hmod)
    (folder / "default.hmod").write_text("")
    return folder


def learned(builder: Builder, rows: Mapping[Project, Path], options: argparse.Namespace) -> int:
    print(_HEADING)
    measured: dict[str, list[Result]] = {name: [] for name in LEARNED}
    for project, file in rows.items():
        site = Site(project, options.work)
        variants = [Variant(name, Launcher.MLWRAP, policy="balanced", model=options.model,
                            modes=pin_hot_functions(site.folder / f"modes-{name}", file, hmod))
                    for name, hmod in LEARNED.items()]
        for result in _compare(builder, site, variants, options):
            measured[result.variant].append(result)
    for name, results in measured.items():
        # The programs are the sample, and so each is one pair.
        means = [(1.0, 1 + trimmed_excess(one.wall_pairs)) for one in results if one.wall_pairs]
        print(f"| all | {name} | | | | {with_interval(trimmed_excess, means, fewest=5)} |")
    return int(any(len(results) < len(rows) for results in measured.values()))


def tuned(builder: Builder, projects: Sequence[Project], options: argparse.Namespace) -> int:
    """The search has smaller inputs than the runs that are timed."""
    print(_HEADING)
    faulty = False
    for project in projects:
        site = Site(project, options.work)
        folder = site.folder / f"tuned-{options.goal}"
        if not (folder / "modes").exists():
            tune(site, builder, folder, "--goal", options.goal)
        variants = [Variant(f"tuned-{policy}", Launcher.MLWRAP, policy=policy,
                            modes=folder / "modes") for policy in ("balanced", "fast")]
        faulty |= len(_compare(builder, site, variants, options)) < len(variants)
    return int(faulty)


def _compare(builder: Builder, site: Site, variants: Sequence[Variant],
             options: argparse.Namespace) -> list[Result]:
    """Prints a line for each variant, and gives the results of those that ran right."""
    comparison = Comparison(builder, [BASELINE, *variants], options.rounds, run_workloads=True,
                            check=False, wall_pairs=options.pairs)
    with site.opened():
        plain, *results = comparison.measure(site)
    for variant, result in zip(variants, results):
        cells = ["; ".join(result.faults)]
        if not result.faults:
            counted = statistics.geometric_mean(instruction_ratios(result, plain).values())
            cells = [f"{ratios(result, plain)['cpu_speed']:.2f}x",
                     f"{code_bytes(site, variant) / code_bytes(site, BASELINE) - 1:+.1%}",
                     f"{counted - 1:+.1%}", with_interval(trimmed_excess, result.wall_pairs)]
        print(f"| {site.project.name} | {variant.name} | {' | '.join(cells)} |", flush=True)
    return [result for result in results if not result.faults]
