"""What is known of one project, and the edits that are made to it."""

from dataclasses import dataclass
from pathlib import Path

from ..shell import BenchError

MARK = "edited-by-bench"


@dataclass(frozen=True)
class Change:
    """An edit that changes what the project's code does."""

    source: str
    old: str  # occurs once
    new: str  # holds MARK
    witness: str  # a bash snippet that prints MARK once the edit is built, and not before


@dataclass(frozen=True)
class Subject:
    """The steps are bash snippets. $W is mlwrap, or empty in a plain build, and $JOBS a number."""

    name: str
    package: str
    system: str
    configure: str
    build: str
    suite: str
    passed: str  # a pattern that the suite's output matches once for each test that passes
    header: str  # one that most units include
    change: Change
    suite_after_edits: str = ""  # where the whole suite takes too long to run twice
    unrepeatable_objects: tuple[str, ...] = ()  # they hold the time of the build
    needs: tuple[str, ...] = ()  # Debian packages

    def edit(self, tree: Path) -> None:
        """Adds an unused declaration inside the header's guard, and makes the change."""
        header, source = tree / self.header, tree / self.change.source
        before, endif, after = header.read_bytes().rpartition(b"\n#endif")
        header.write_bytes(before + b"\nextern int unused_by_any_unit;" + endif + after)
        text, old = source.read_bytes(), self.change.old.encode()
        if not endif or text.count(old) != 1:
            raise BenchError(f"the edits do not fit this release of {self.name}")
        source.write_bytes(text.replace(old, self.change.new.encode()))
