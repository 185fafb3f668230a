"""A copy of a project's source, and the build steps that run in it."""

import os
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..fetch import debian_source, install_packages
from ..shell import Env, bash, capture, remove, run_logged
from .subjects import Subject

CORES = len(os.sched_getaffinity(0))


@dataclass(frozen=True)
class Tree:
    subject: Subject
    path: Path
    launcher: Sequence[str]  # what stands before `gcc` in $CC
    env: Env

    @property
    def log(self) -> Path:
        return self.path.with_suffix(".log")

    def configure_afresh(self, work: Path) -> None:
        install_packages(("build-essential", "rsync", *self.subject.needs))
        source = debian_source(self.subject.package, work)
        remove(self.log)
        # Far quicker than removing and copying the kernel's 80,000 files each time.
        capture(["rsync", "-rlpt", "--delete", f"{source}/", self.path])
        self.run(self.subject.configure)

    def run(self, script: str, folder: Path | None = None, **variables: str) -> None:
        """Runs on all cores and without -g; atop the tree, unless `folder` is given."""
        settings = {"CC": shlex.join([*self.launcher, "gcc"]), "CFLAGS": "-O2",
                    "CXX": shlex.join([*self.launcher, "g++"]), "CXXFLAGS": "-O2",
                    "MAKEFLAGS": f"-j{CORES}"}
        run_logged(bash(script), folder or self.path, {**self.env, **settings, **variables},
                   self.log)
