"""What was measured for one variant of one project."""

import statistics
from collections.abc import Callable
from dataclasses import dataclass, field

from .build import Build
from .shell import Cost


@dataclass
class Result:
    variant: str
    builds: list[Build] = field(default_factory=list)  # one a round
    instructions: dict[str, int] = field(default_factory=dict)  # by workload
    wall_pairs: list[tuple[float, float]] = field(default_factory=list)  # the baseline's first
    # Each of these stays None where it was not looked at.
    extra_symbols: list[str] | None = None
    differing_objects: list[str] | None = None
    check_passed: bool | None = None
    faults: list[str] = field(default_factory=list)


def median_ratio(top: Result, bottom: Result, measure: Callable[[Cost], float]) -> float | None:
    """Pairs builds of the same round, which cancels slow drift in the machine's speed."""
    ratios = [measure(ours.cost) / measure(theirs.cost)
              for ours, theirs in zip(top.builds, bottom.builds)]
    return statistics.median(ratios) if ratios else None


def ratios(result: Result, baseline: Result) -> dict[str, float | None]:
    return {
        "cpu_speed": median_ratio(baseline, result, lambda cost: cost.cpu_seconds),
        "wall_speed": median_ratio(baseline, result, lambda cost: cost.wall_seconds),
        "peak_memory": median_ratio(result, baseline, lambda cost: cost.peak_rss_kb),
    }


def instruction_ratios(result: Result, baseline: Result) -> dict[str, float]:
    return {name: count / baseline.instructions[name]
            for name, count in result.instructions.items()}
