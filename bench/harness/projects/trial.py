"""Takes one project through a cold build, a warm one, and one after edits."""

import json
from pathlib import Path

from ..mlwrap import Mlwrap
from ..shell import BenchError, clean_environment, remove
from .subject import Subject
from .tree import Tree

_COLUMNS = ("Units", "Tuned", "Sliced", "Retries", "Warm hits", "Hits after edits",
            "Suite, cold", "Suite, edited")


class Trial:
    """Leaves the tree, mlwrap's state, and each step's output and statistics in `folder`."""

    def __init__(self, subject: Subject, source: Path, folder: Path, mlwrap: Mlwrap,
                 jobs: int) -> None:
        self.subject, self.mlwrap, self.state = subject, mlwrap, folder / "state"
        self.row = {"Project": subject.name, "Built with": subject.system,
                    **dict.fromkeys(_COLUMNS, "-")}
        self.faults: list[str] = []
        self._retries = 0
        self._failed_stage = ""  # the first in which a step of the project's own failed
        env = clean_environment() | {"JOBS": str(jobs), "MAKEFLAGS": f"-j{jobs}"}
        self._plain = Tree(subject, source, folder / "plain", folder / "logs", env | {"W": ""})
        self._tree = Tree(subject, source, folder / "tree", folder / "logs",
                          env | {"W": str(mlwrap.program), "MLWRAP_DIR": str(self.state)})

    def run(self) -> None:
        for path in (self.state, self._plain.path, self._tree.logs):
            remove(path)
        stage = "cold"
        try:
            objects = self._cold()
            stage = "warm"
            self._warm(objects)
            stage = "edited"
            self._edited()
        except BenchError as error:
            self._fail(stage, error)
        finally:
            self.mlwrap.stop_daemon(self.state)
        if self._failed_stage:
            self.faults.append(self._plain_verdict(edited=self._failed_stage == "edited"))

    def _cold(self) -> dict[str, str]:
        counts = self._build_anew("cold")
        self.row |= {"Units": str(counts["hits"] + counts["misses"]),
                     "Tuned": str(counts["tuned"]), "Sliced": str(counts["sliced"])}
        self._expect(counts["tuned"] > 0, "cold: no unit was tuned")
        objects = self._tree.digests()
        self._test("cold")
        return objects

    def _warm(self, cold: dict[str, str]) -> None:
        counts = self._build_anew("warm")
        self.row["Warm hits"] = str(counts["hits"])
        self._expect(counts["hits"] > 0
                     and counts["misses"] <= len(self.subject.unrepeatable_objects),
                     f"warm: {counts['hits']} hits and {counts['misses']} misses")
        differing = sorted({name for name, _ in cold.items() ^ self._tree.digests().items()})
        self._expect(not differing, f"warm: objects differ from cold's: {' '.join(differing)}")
        self._expect(not self._tree.shows_change("warm"), "warm: the edit shows before it is made")

    def _edited(self) -> None:
        self.subject.edit(self._tree.path)
        self._tree.run("edited-build", self.subject.build)
        counts = self._take_counts("edited-build")
        self.row["Hits after edits"] = f"{counts['hits']} of {counts['hits'] + counts['misses']}"
        self._expect(self._tree.shows_change("edited"), "edited: the result lacks the edit")
        self._test("edited")

    def _build_anew(self, stage: str) -> dict[str, int]:
        """Returns the counts of the build, without those of configure."""
        self._tree.renew()
        self._tree.run(f"{stage}-configure", self.subject.configure)
        self._take_counts(f"{stage}-configure")
        self._tree.run(f"{stage}-build", self.subject.build)
        return self._take_counts(f"{stage}-build")

    def _test(self, stage: str) -> None:
        """A suite that fails does not end the trial."""
        try:
            passed = self._tree.test(stage, edited=stage == "edited")
            self.row[f"Suite, {stage}"] = f"{passed} pass"
            self._expect(passed > 0, f"{stage}: the suite ran no test")
        except BenchError as error:
            self.row[f"Suite, {stage}"] = "fails"
            self._fail(stage, error)
        self._take_counts(f"{stage}-suite")

    def _take_counts(self, step: str) -> dict[str, int]:
        """Returns the counters, keeps them and their reasons beside the log, and zeroes them."""
        text = self.mlwrap.call(self.state, "stats", "--json")
        (self._tree.logs / f"{step}.json").write_text(text)
        self.mlwrap.call(self.state, "stats", "--zero")
        counts = {name: value for name, value in json.loads(text).items() if isinstance(value, int)}
        self._retries += counts["retries"]
        self.row["Retries"] = str(self._retries)
        return counts

    def _plain_verdict(self, edited: bool) -> str:
        try:
            self._plain.renew()
            self._plain.run("plain-configure", self.subject.configure)
            if edited:
                self.subject.edit(self._plain.path)
            self._plain.run("plain-build", self.subject.build)
            self._plain.test("plain", edited)
        except BenchError as error:
            return f"plain gcc fails too: {error}"
        return "plain gcc builds it and passes the suite"

    def _expect(self, holds: bool, fault: str) -> None:
        if not holds:
            self.faults.append(fault)

    def _fail(self, stage: str, error: BenchError) -> None:
        self.faults.append(f"{stage}: {error}")
        self._failed_stage = self._failed_stage or stage
