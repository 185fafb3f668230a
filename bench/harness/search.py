"""Runs `mlwrap tune` on a corpus program, for its training rows."""

import shlex
from pathlib import Path

from .build import Builder
from .corpus import CORPUS
from .execute import workload_environment
from .fetch import install_packages
from .project import Project
from .shell import BenchError, bash, remove, run_logged, say
from .site import Site
from .variants import Launcher, Variant

_SEARCHED = Variant("search", Launcher.MLWRAP)
_MOST_FUNCTIONS = 40


def search_site(project: Project, work: Path) -> Site:
    """Every other program is searched at -O3, so that one model learns both levels."""
    return Site(project, work, ("-O2", "-O3")[CORPUS.index(project) % 2])


def rows_of(site: Site, builder: Builder) -> Path:
    """Searches, unless that was done before. A search that was stopped goes on where it was."""
    project = site.project
    folder = site.folder / "search"
    rows = folder / "training.rows"
    if rows.exists():
        return rows
    if not project.search:
        raise BenchError(f"{project.name} has no workload to search with")
    say(f"{project.name}: searching at {site.level}")
    with site.opened():
        install_packages(["valgrind"])
        log = site.new_log("search")
        scratch = site.folder / "scratch"
        builder.configure(site, _SEARCHED, log)
        run = (f"rm -rf {shlex.quote(str(scratch))}; mkdir {shlex.quote(str(scratch))}; cd $_\n"
               f"COUNT=$MLWRAP_COUNT\n{project.search.script}")
        env = builder.environment(site, _SEARCHED, site.state("search"))
        run_logged(
            [builder.mlwrap.program, "tune", "--output", folder, "--name", project.name,
             "--functions", str(_MOST_FUNCTIONS), "--run", shlex.join(bash(run)),
             "--build", shlex.join(bash(f"({project.make}\n)\n{project.finish}"))],
            site.tree, env | workload_environment(site, project.search) | {"PATH": env["PATH"]},
            log)
        for leftover in (scratch, site.tree):
            remove(leftover)
    return rows
