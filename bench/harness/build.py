"""Builds a project once, under one variant."""

import contextlib
import dataclasses
import json
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from .mlwrap import Activity, Mlwrap
from .shell import Cost, bash, clean_environment, remove, run_logged, run_timed
from .site import Site
from .variants import BASELINE, Launcher, Variant
from .workspace import SHIMS, WORKLOADS

# The programs are older than C23, in which `bool` is a keyword and `f()` takes no arguments.
C_DIALECT = "-std=gnu17"


@dataclass(frozen=True)
class Build:
    cost: Cost  # of `make`; the CPU time includes the daemon's
    activity: Activity | None


@dataclass(frozen=True)
class Builder:
    mlwrap: Mlwrap
    ccache: Path | None = None
    jobs: int = 1

    def build(self, site: Site, variant: Variant) -> Build:
        """Builds a fresh tree from an empty state, and keeps it."""
        project = site.project
        log = site.new_log(variant.name)
        self.configure(site, variant, log)
        state = self._emptied(site.state(variant.name))
        with self._session(site, variant, state) as env:
            cost = run_timed(bash(project.make), site.tree, env, log)
            activity = self.mlwrap.activity(state) if variant.wrapped else None
        if activity:
            cost = dataclasses.replace(
                cost, cpu_seconds=cost.cpu_seconds + activity.daemon_cpu_seconds)

        run_logged(bash(project.finish), site.tree,
                   clean_environment() | {"WORKLOADS": str(WORKLOADS)}, log)
        (site.tree / ".built-by").write_text(_recipe(site))
        site.keep_tree(variant)
        return Build(cost, activity)

    def configure(self, site: Site, variant: Variant, log: Path) -> None:
        """Leaves a fresh tree, ready for `make`."""
        site.start_tree()
        # configure has state of its own: its test programs must not warm a cache, start the
        # daemon early, count as units or be trained on.
        with self._session(site, variant, self._emptied(site.state("configure"))) as env:
            run_logged(bash(site.project.configure), site.tree, env, log)

    def ensure_baseline(self, site: Site) -> None:
        stamp = site.kept(BASELINE) / ".built-by"
        if not (stamp.exists() and stamp.read_text() == _recipe(site)):
            self.build(site, BASELINE)

    def launcher(self, variant: Variant) -> str:
        """What stands before `gcc` in $CC."""
        return {Launcher.NONE: "", Launcher.CCACHE: f"{self.ccache} ",
                Launcher.MLWRAP: f"{self.mlwrap.program} "}[variant.launcher]

    def environment(self, site: Site, variant: Variant, state: Path) -> dict[str, str]:
        launcher, flags = self.launcher(variant), site.flags(variant)
        settings = {
            "CC": f"{launcher}gcc", "CXX": f"{launcher}g++",
            "CFLAGS": f"{flags} {C_DIALECT}", "CXXFLAGS": flags,
            "MAKEFLAGS": f"-j{self.jobs}", "PATH": f"{SHIMS}:{os.environ['PATH']}",
            "CCACHE_DIR": state if variant.launcher is Launcher.CCACHE else None,
            "MLWRAP_DIR": state if variant.wrapped else None,
            "MLWRAP_PLUGINS": site.work / "compilers" / "state" / "plugins",
            "MLWRAP_POLICY": variant.policy,
            "MLWRAP_PROFILE": site.profile if variant.profiled else None,
            "MLWRAP_MODES": variant.modes,
            "MLWRAP_MODEL": variant.model or self._scaled_model(site, variant),
            "MLWRAP_SAMPLE": variant.sample,
        }
        return clean_environment() | {key: str(text) for key, text in settings.items() if text}

    def _scaled_model(self, site: Site, variant: Variant) -> Path | None:
        if variant.worth is None:
            return None
        file = site.folder / f"{variant.name}.model"
        self.mlwrap.call(site.state("export"), "model", "export", file, "shipped")
        model = json.loads(file.read_text())
        model["run_time_worth"] *= variant.worth
        file.write_text(json.dumps(model))
        return file

    @contextlib.contextmanager
    def _session(self, site: Site, variant: Variant, state: Path) -> Iterator[dict[str, str]]:
        """Yields the variant's environment, and afterwards stops the daemon that it started."""
        try:
            yield self.environment(site, variant, state)
        finally:
            if variant.wrapped:
                self.mlwrap.stop_daemon(state)

    @staticmethod
    def _emptied(state: Path) -> Path:
        remove(state)
        state.parent.mkdir(exist_ok=True)
        return state


def _recipe(site: Site) -> str:
    project = site.project
    return "\n".join((project.prepare, project.configure, project.make, project.finish))
