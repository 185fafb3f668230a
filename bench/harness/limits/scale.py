"""Ten times the input must cost about ten times as much."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ..mlwrap import Mlwrap
from .capped import Aborted, Usage
from .trial import Input, Trial

GROWTH = 10
# A quadratic cost grows 100 times. The rest of the margin is for noise.
_MOST_GROWTH = 20
_NOISE = Usage(cpu_seconds=0.15, peak_mb=32)
_NOISE_OF_COMPILER = 0.3
_TROUBLE = {"bypasses", "retries", "unstored"}


@dataclass(frozen=True)
class Scale:
    name: str
    size: int
    make: Callable[[int], Input]
    # What `mlwrap stats` must count, if it is a compile.
    counts: tuple[str, ...] = ("tuned", "hits")

    def judge(self, mlwrap: Mlwrap, folder: Path) -> dict[str, str]:
        row = {"Input": self.name, "N": f"{self.size:,}", "At N": "", "At 10N": "",
               "gcc at N": "", "gcc at 10N": "", "Fault": ""}
        measured = []
        for label, size in (("N", self.size), ("10N", GROWTH * self.size)):
            try:
                cost = self._measure(mlwrap, folder / label, self.make(size))
            except Aborted as error:
                return row | {"Fault": f"at {label}: {error}"}
            row[f"At {label}"] = str(cost.wrapped)
            row[f"gcc at {label}"] = str(cost.plain) if cost.plain.peak_mb else ""
            measured.append(cost)
        small, large = measured
        return row | {"Fault": small.fault or large.fault or _excess(small, large)}

    def _measure(self, mlwrap: Mlwrap, folder: Path, given: Input) -> "_Cost":
        with Trial(mlwrap, folder, given).opened() as trial:
            if not given.is_compile:
                done = trial.wrapped()
                return _Cost(done.usage, Usage(), done.stderr[:100].strip() if done.status else "")
            plain = trial.plain()
            runs = [trial.wrapped()]
            baseline = plain.usage
            # Only a second miss finds the headers vetted.
            if "sliced" in self.counts:
                trial.edit_source()
                runs.append(trial.wrapped())
                baseline = baseline.then(plain.usage)
            runs.append(trial.wrapped())
            counters = trial.counters()
        total = Usage()
        for run in runs:
            total = total.then(run.usage)
        faults = [f"no {name}" for name in self.counts if name not in counters]
        faults += sorted(counters & _TROUBLE)
        if any((run.status, run.stderr) != (0, plain.stderr) for run in runs):
            faults.append("it failed, or its messages are not gcc's")
        return _Cost(total, baseline, ", ".join(faults))


@dataclass(frozen=True)
class _Cost:
    wrapped: Usage
    plain: Usage
    fault: str


def _excess(small: _Cost, large: _Cost) -> str:
    """Judges only what mlwrap adds, since gcc itself may be super-linear."""
    def grows_too_fast(of: Callable[[Usage], float]) -> bool:
        before, after = (max(0, of(cost.wrapped) - of(cost.plain)) for cost in (small, large))
        return after > _MOST_GROWTH * before + of(_NOISE) + _NOISE_OF_COMPILER * of(large.plain)

    verdicts = {"time": grows_too_fast(lambda usage: usage.cpu_seconds),
                "memory": grows_too_fast(lambda usage: usage.peak_mb)}
    return ", ".join(f"super-linear {what}" for what, faulty in verdicts.items() if faulty)
