"""The hit rates of whole builds: after `make clean`, and in a second worktree."""

import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from ..shell import BenchError, say
from ..workspace import WORKLOADS
from .subjects import Subject
from .tools import MlwrapTool, describe_counts
from .tree import Tree

HEADING = """## Hit rates

Each project's own build through mlwrap, without `-g`, starting from an empty cache."""


def measure_builds(subject: Subject, tool: MlwrapTool, work: Path, folder: Path,
                   notes: list[str]) -> Iterator[dict[str, str]]:
    """Yields a row a build, and adds a line to `notes` for each unit that should have hit."""
    first, second = (Tree(subject, folder / name, tool.launcher, tool.environment())
                     for name in ("first", "second-worktree"))
    first.configure_afresh(work)
    yield _build("first", first, tool, None)

    first.run(subject.clean)
    rebuilt = _build("after `make clean`", first, tool, notes)
    yield rebuilt | {"Check": _check(first)}

    second.configure_afresh(work)
    yield _build("second worktree", second, tool, notes)


def _build(label: str, tree: Tree, tool: MlwrapTool, notes: list[str] | None) -> dict[str, str]:
    say(f"{tree.subject.name}: building ({label})")
    tool.zero_counts()
    start = time.time()
    tree.run(tree.subject.make)
    seconds = time.time() - start
    counts = tool.counts()
    compiles = counts["hits"] + counts["misses"]
    if not compiles:
        raise BenchError(f"mlwrap saw no compile: {describe_counts(counts)}")
    if notes is not None and counts["misses"]:
        notes += [f"- {tree.subject.name}, {label}: {miss}" for miss in _misses(tree, tool, start)]
    return {"Build": label, "Compiles": str(compiles), "Hits": str(counts["hits"]),
            "Hit rate": f"{counts['hits'] / compiles:.1%}", "Wall s": f"{seconds:.0f}",
            "Passed through": describe_counts(counts["bypass_reasons"]), "Check": ""}


def _misses(tree: Tree, tool: MlwrapTool, since: float) -> Iterator[str]:
    # Objects are asked about rather than sources, since some sources are compiled several times.
    for path in sorted(tree.path.rglob("*.[os]")):
        if path.lstat().st_mtime < since:
            continue
        try:
            record = tool.ask("explain", path)
        except BenchError:  # another program wrote it
            continue
        if not record["hit"]:
            causes = "; ".join(f"{cause['reason']} {cause['detail']}".strip()
                               for cause in (record["miss"], record["unstored"]) if cause)
            source = record["source"].removeprefix(f"{tree.path.resolve()}/")
            yield f"`{source}` to `{path.name}`: {causes}"


def _check(tree: Tree) -> str:
    """Raises if the project's own tests fail."""
    if not tree.subject.check:
        return ""
    say(f"{tree.subject.name}: running its own tests")
    with tempfile.TemporaryDirectory(prefix="mlwrap-bench.") as scratch:
        tree.run(tree.subject.check, Path(scratch), TREE=str(tree.path), WORKLOADS=str(WORKLOADS))
    return "passed"
