"""An input past a limit must end quickly: in a clear refusal, or as the plain compiler does."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ..mlwrap import Mlwrap
from .capped import Aborted, Outcome
from .trial import Input, Trial

_MOST_ADDED_SECONDS = 2
_OWN_MESSAGE = "mlwrap: "


@dataclass(frozen=True)
class Past:
    name: str
    make: Callable[[], Input]
    # Each must stand in mlwrap's message, among its counters, or in `mlwrap explain`.
    says: tuple[str, ...] = ()

    def judge(self, mlwrap: Mlwrap, folder: Path) -> dict[str, str]:
        row = {"Input": self.name, "Cost": "", "gcc": "", "Status": "", "Fault": ""}
        given = self.make()
        with Trial(mlwrap, folder, given).opened() as trial:
            try:
                plain = trial.plain() if given.is_compile else None
                row["gcc"] = str(plain.usage) if plain else ""
                done = trial.wrapped()
            except Aborted as error:
                return row | {"Fault": str(error)}
            said = done.stderr
            if plain and self.says:
                counters = trial.counters()
                said += " ".join(counters) + (trial.explanation() if "misses" in counters else "")
        faults = _faults(done, plain) or [f"does not say `{words}`" for words in self.says
                                          if words not in said]
        return row | {"Cost": str(done.usage), "Status": str(done.status),
                      "Fault": ", ".join(faults)}


def _faults(done: Outcome, plain: Outcome | None) -> list[str]:
    if done.status not in ((plain.status,) if plain else (1, 2)):
        return ["crashed" if done.status > 128 else "wrong status"]
    lines = done.stderr.splitlines(keepends=True)
    compilers = "".join(line for line in lines if not line.startswith(_OWN_MESSAGE))
    added = done.usage.cpu_seconds - (plain.usage.cpu_seconds if plain else 0)
    verdicts = {"its messages are not gcc's": plain and compilers != plain.stderr,
                "slow": added > _MOST_ADDED_SECONDS}
    return [fault for fault, found in verdicts.items() if found]
