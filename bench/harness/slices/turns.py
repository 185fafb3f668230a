"""One `make` through the `turns` shim, and what its log says."""

import operator
import time
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from ..cache.tools import CacheTool, MlwrapTool, describe_counts
from ..cache.tree import Tree
from ..shell import BenchError, remove
from ..spawn import Timing
from .objects import same_code_and_data


@dataclass(frozen=True)
class Turns:
    tree: Tree
    mlwrap: MlwrapTool
    ccache: CacheTool | None
    every: int
    folder: Path

    def make(self, with_gcc: bool, check: bool) -> dict[str, str]:
        """With `check`, tokens and objects are compared too; the latter needs `with_gcc`."""
        remove(self.folder)
        self.folder.mkdir()
        rivals = {"gcc": ""} if with_gcc else {}
        if self.ccache:
            rivals["ccache"] = self.ccache.launcher[0]
            self.ccache.zero_counts()
        self.mlwrap.start_daemon()
        self.mlwrap.zero_counts()
        daemon_ms, start = self.mlwrap.daemon_cpu_ms(), time.time()
        self.tree.run(self.tree.subject.make, TURNS_TO=str(self.folder),
                      TURNS_EVERY=str(self.every), TURNS_CHECK="yes" if check else "",
                      TURNS_RIVALS=" ".join(f"{name}={path}" for name, path in rivals.items()))
        seconds, daemon_ms = time.time() - start, self.mlwrap.daemon_cpu_ms() - daemon_ms
        counts, log = self.mlwrap.counts(), self._log()
        ours = log["mlwrap"]
        if not ours:
            raise BenchError(f"make compiled nothing; see {self.tree.log}")
        row = {"Make s": f"{seconds:.0f}", "C units": str(len(ours)),
               "Hits by slice": str(counts["slice_hits"]), "Compiled": str(counts["misses"]),
               "As slices": str(counts["sliced"]),
               "Retries": describe_counts(counts["retry_reasons"]) or "0"}
        for name in rivals:
            row[f"Against {name}"] = _speed(log[name], ours, daemon_ms / len(ours))
        if self.ccache:
            row["ccache compiled"] = f"{self.ccache.counts()['misses']} of {len(log['ccache'])}"
        return row | (self._checks() if check else {})

    def _log(self) -> dict[str, dict[str, Timing]]:
        log: dict[str, dict[str, Timing]] = defaultdict(dict)
        lines = (self.folder / "log").read_text().splitlines()
        for name, unit, wall, user, system in map(str.split, lines):
            log[name][unit] = Timing(float(wall) * 1000, (float(user) + float(system)) * 1000)
        return log

    def _checks(self) -> dict[str, str]:
        plain = sorted(self.folder.glob("gcc.*.o"))
        same = sum(same_code_and_data(path, path.with_name(f"mlwrap{path.name[3:]}"))
                   for path in plain)
        checks = (self.folder / "checks").read_text()
        return {"Same code and data": f"{same} of {len(plain)}",
                "Same tokens": f"{checks.count('tokens are GCC')} of {len(plain)}",
                "Not sliceable": str(checks.count("cannot be sliced"))}


def _speed(theirs: dict[str, Timing], ours: dict[str, Timing], daemon_ms: float) -> str:
    """Over the units that both compiled. `daemon_ms` is the daemon's CPU time for each."""
    if not theirs:
        return ""

    def ratio(field: str, extra: float) -> float:
        of = operator.attrgetter(field)
        return float(sum(map(of, theirs.values())) / sum(of(ours[unit]) + extra for unit in theirs))

    return (f"{ratio('cpu_ms', daemon_ms):.2f}x CPU, {ratio('wall_ms', 0):.2f}x wall "
            f"({len(theirs)} units)")
