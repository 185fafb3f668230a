"""Presents results as Markdown and as JSON."""

import dataclasses
import statistics
from collections.abc import Sequence

from .paired import median_excess, with_interval
from .results import Result, instruction_ratios, ratios
from .site import Site
from .variants import BASELINE


def markdown(site: Site, results: Sequence[Result]) -> str:
    """One project's table and faults. `results` starts with the baseline."""
    baseline = results[0]
    peak_mb = max(build.cost.peak_rss_kb for build in baseline.builds) / 1024
    lines = [
        f"## {site.project.name} ({site.project.role.value})", "",
        f"Against `gcc {site.flags(BASELINE)}`, whose largest process took {peak_mb:.0f} MB. "
        f"Rounds: {len(baseline.builds)}.", "",
        *table([_row(result, baseline) for result in results]), "",
    ]
    skipped = site.project.unrepeatable_objects
    if skipped and any(result.differing_objects is not None for result in results):
        lines += [f"Not compared, since they embed `$CC` or the time: `{' '.join(skipped)}`.", ""]
    faults = [f"- {result.variant}: " + fault.replace("\n", "\n      ")
              for result in results for fault in result.faults]
    if faults:
        lines += ["Faults:", *faults, ""]
    return "\n".join(lines)


def summary(projects: Sequence[Sequence[Result]]) -> str:
    """Each variant over all projects. Each project's results start with the baseline."""
    rows = []
    for variant in zip(*projects):
        pairs = [(result, results[0]) for result, results in zip(variant, projects)]
        speeds = [speed for pair in pairs if (speed := ratios(*pair)["cpu_speed"])]
        extra = [statistics.mean(executed.values()) - 1
                 for pair in pairs if (executed := instruction_ratios(*pair))]
        rows.append({
            "Variant": variant[0].variant,
            "Projects": str(len(speeds)),
            "Speed (CPU)": _times(statistics.geometric_mean(speeds) if speeds else None),
            "Instructions: mean": f"{statistics.mean(extra):+.2%}" if extra else "",
            "Worst": f"{max(extra):+.2%}" if extra else "",
            "Run, wall": _wall([pair for result in variant for pair in result.wall_pairs]),
        })
    return "\n".join(["## All projects", "", *table(rows), ""])


def as_json(site: Site, results: Sequence[Result]) -> dict[str, object]:
    baseline = results[0]
    return {
        "project": site.project.name, "role": site.project.role.value,
        "flags": site.flags(BASELINE),
        "results": [dataclasses.asdict(result) | ratios(result, baseline) |
                    {"instruction_ratios": instruction_ratios(result, baseline)}
                    for result in results],
    }


def table(rows: Sequence[dict[str, str]]) -> list[str]:
    """Lays out rows that share their keys, leaving out columns that are empty throughout."""
    widths = {title: max(len(title), *(len(row[title]) for row in rows))
              for title in rows[0] if any(row[title] for row in rows)}
    heading = {title: title for title in widths}
    rule = {title: "-" * width for title, width in widths.items()}
    return ["| " + " | ".join(row[title].ljust(width) for title, width in widths.items()) + " |"
            for row in (heading, rule, *rows)]


def _row(result: Result, baseline: Result) -> dict[str, str]:
    relative = ratios(result, baseline)
    executed = instruction_ratios(result, baseline)
    seconds = [build.cost.cpu_seconds for build in result.builds]
    activities = [build.activity for build in result.builds if build.activity]
    worst = max(activities, key=lambda activity: activity.retries, default=None)
    daemon_kb = max((activity.daemon_peak_rss_kb for activity in activities), default=0)
    return {
        "Variant": result.variant,
        "CPU s": f"{statistics.median(seconds):.1f}" if seconds else "failed",
        "Speed (CPU)": _times(relative["cpu_speed"]),
        "Speed (wall)": _times(relative["wall_speed"]),
        "Peak memory": _times(relative["peak_memory"]),
        "Daemon MB": f"{daemon_kb / 1024:.0f}" if daemon_kb else "",
        **{f"Instructions: {name}": f"{executed[name] - 1:+.2%}" if name in executed else "failed"
           for name in baseline.instructions},
        "Run, wall": _wall(result.wall_pairs),
        "Retries/units": f"{worst.retries}/{worst.units}" if worst else "",
        "Tuned": str(worst.tuned) if worst else "",
        "Extra symbols": _length(result.extra_symbols),
        "Differing objects": _length(result.differing_objects),
        "Check": {None: "", True: "passed", False: "failed"}[result.check_passed],
    }


def _wall(pairs: Sequence[tuple[float, float]]) -> str:
    return with_interval(median_excess, pairs) if pairs else ""


def _times(ratio: float | None) -> str:
    return "" if ratio is None else f"{ratio:.2f}x"


def _length(items: list[str] | None) -> str:
    return "" if items is None else str(len(items))
