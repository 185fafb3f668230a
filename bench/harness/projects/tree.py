"""A copy of a project, and the steps that run in it."""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path

from ..objects import objects_in
from ..shell import Env, bash, capture, remove, run_logged, say
from .subject import MARK, Subject

_HUNG_SECONDS = 3600


@dataclass(frozen=True)
class Tree:
    """A step that fails raises BenchError."""

    subject: Subject
    source: Path
    path: Path
    logs: Path
    env: Env

    def renew(self) -> None:
        remove(self.path)
        capture(["cp", "-a", self.source, self.path])

    def run(self, step: str, script: str) -> str:
        """Returns the output, which is also kept in the step's log."""
        say(f"{self.subject.name}: {step}")
        log = self.logs / f"{step}.log"
        run_logged(["timeout", "--foreground", str(_HUNG_SECONDS), *bash(script)],
                   self.path, self.env, log)
        return log.read_text(errors="replace")

    def test(self, stage: str, edited: bool) -> int:
        """Returns how many tests passed."""
        script = (edited and self.subject.suite_after_edits) or self.subject.suite
        output = self.run(f"{stage}-suite", script)
        return len(re.findall(self.subject.passed, output, re.MULTILINE))

    def shows_change(self, stage: str) -> bool:
        return MARK in self.run(f"{stage}-witness", self.subject.change.witness)

    def digests(self) -> dict[str, str]:
        """Maps each object that can be expected to repeat to a hash of its bytes."""
        return {name: hashlib.sha256((self.path / name).read_bytes()).hexdigest()
                for name in objects_in(self.path)
                if not any(map(Path(name).match, self.subject.unrepeatable_objects))}
