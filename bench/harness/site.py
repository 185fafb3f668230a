"""The folder in which one project is built with one set of flags.

    runs/PROJECT/prepared/           the source, plus what `prepare` generated
    runs/PROJECT/O2/tree             where every variant is built; afterwards, a link to a kept tree
    runs/PROJECT/O2/kept/VARIANT/    each variant's last finished build
    runs/PROJECT/O2/state/VARIANT/   its MLWRAP_DIR or CCACHE_DIR
    runs/PROJECT/O2/logs/, counts/, profile

All variants are built at one path because objects embed it, and `exact` is compared byte for byte.
"""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from .fetch import debian_source, install_packages
from .project import Project
from .shell import bash, capture, clean_environment, locked, remove, run_logged
from .variants import Variant
from .workspace import WORKLOADS


@dataclass(frozen=True)
class Site:
    project: Project
    work: Path
    level: str = "-O2"
    debug_info: bool = False
    gcc: str = ""  # its version, unless it is the default

    @property
    def prepared(self) -> Path:
        return self.work / "runs" / self.project.name / "prepared"

    @property
    def folder(self) -> Path:
        parts = (self.level[1:], "g" * self.debug_info, self.gcc and f"gcc{self.gcc}")
        return self.prepared.with_name("-".join(filter(None, parts)))

    @property
    def tree(self) -> Path:
        return self.folder / "tree"

    @property
    def profile(self) -> Path:
        return self.folder / "profile"

    def flags(self, variant: Variant) -> str:
        return (variant.level or self.level) + (" -g" if self.debug_info else "")

    def kept(self, variant: Variant) -> Path:
        return self.folder / "kept" / variant.name

    def state(self, name: str) -> Path:
        return self.folder / "state" / name

    def new_log(self, name: str) -> Path:
        log = self.folder / "logs" / f"{name}.log"
        remove(log)
        return log

    def start_tree(self) -> None:
        remove(self.tree)
        capture(["cp", "-a", self.prepared, self.tree])

    def keep_tree(self, variant: Variant) -> None:
        kept = self.kept(variant)
        remove(kept)
        kept.parent.mkdir(exist_ok=True)
        self.tree.rename(kept)
        self.select(variant)

    def select(self, variant: Variant) -> None:
        """Makes a kept tree reachable at the path where it was built."""
        remove(self.tree)
        self.tree.symlink_to(self.kept(variant))

    @contextlib.contextmanager
    def opened(self) -> Iterator[None]:
        """Fetches and prepares the project, and keeps other runs away from its folders."""
        self.folder.mkdir(parents=True, exist_ok=True)
        with locked(self.prepared.parent):
            install_packages(("build-essential", "time", *self.project.needs))
            self._prepare()
            yield

    def _prepare(self) -> None:
        stamp = self.prepared / ".prepared-by"
        if stamp.exists() and stamp.read_text() == self.project.prepare:
            return
        source = debian_source(self.project.package, self.work)
        remove(self.prepared)
        capture(["cp", "-a", "--no-preserve=ownership", source, self.prepared])
        run_logged(bash(self.project.prepare), self.prepared,
                   clean_environment() | {"WORKLOADS": str(WORKLOADS)}, self.new_log("prepare"))
        stamp.write_text(self.project.prepare)
