"""Presents a part's verdicts as Markdown."""

from collections import Counter
from collections.abc import Mapping, Sequence

from ..mlwrap import Activity
from ..report import table
from .part import FAULT, SKIPPED, Part, Verdict

Verdicts = Mapping[str, Sequence[Verdict]]


def faults(verdicts: Verdicts, activities: Mapping[str, Activity]) -> list[str]:
    found = [f"{case}, {verdict.variant}: {verdict.detail}" for case in sorted(verdicts)
             for verdict in verdicts[case] if verdict.outcome == FAULT]
    return found + [f"{variant}: no pass was skipped in any case, so nothing was proved"
                    for variant, activity in activities.items() if verdicts and not activity.tuned]


def markdown(part: Part, planned: int, verdicts: Verdicts,
             activities: Mapping[str, Activity]) -> str:
    every = [verdict for case in verdicts.values() for verdict in case]
    counts = Counter((verdict.variant, verdict.outcome) for verdict in every)
    rows = [{"Variant": variant,
             **{outcome: str(counts[variant, outcome])
                for outcome in (*part.outcomes, SKIPPED, FAULT)},
             "Tuned": str(activity.tuned), "Sliced": str(activity.sliced),
             "Retries": str(activity.retries), "Passed through": str(activity.bypasses)}
            for variant, activity in activities.items()]
    lines = [f"## {part.name}", "", f"{part.description} Cases: {len(verdicts)} of {planned}.", "",
             *table(rows), ""]
    for outcome in (*part.outcomes, SKIPPED):
        details = Counter(detail for case in verdicts.values()
                          for detail in {verdict.detail for verdict in case
                                         if verdict.outcome == outcome and verdict.detail})
        if details:
            listed = "; ".join(f"{detail} ({count})" for detail, count in details.most_common())
            lines += [f"{outcome}, by case: {listed}.", ""]
    if found := faults(verdicts, activities):
        lines += ["Faults:", *("- " + fault.replace("\n", "\n      ") for fault in found), ""]
    return "\n".join(lines)
