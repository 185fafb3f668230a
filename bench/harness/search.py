"""Runs `mlwrap tune` on a corpus program, for its training rows."""

import shlex
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .build import Builder
from .corpus import CORPUS
from .execute import workload_environment
from .fetch import debian_source, install_packages
from .project import Project
from .shell import BenchError, bash, remove, run_logged, say
from .site import Site
from .variants import Launcher, Variant

_SEARCHED = Variant("search", Launcher.MLWRAP)
_MOST_FUNCTIONS = 40
_BUDGET_SECONDS = 300


def search_site(project: Project, work: Path) -> Site:
    """Every other program is searched at -O3, so that one model learns both levels."""
    return Site(project, work, ("-O2", "-O3")[CORPUS.index(project) % 2])


def search_all(builder: Builder, projects: Sequence[Project], work: Path, goal: str,
               jobs: int) -> dict[Project, Path]:
    """Gives each program's rows."""
    work.mkdir(parents=True, exist_ok=True)
    install_packages(["valgrind", *(name for project in projects for name in project.needs)])
    for project in projects:
        debian_source(project.package, work)
    with ThreadPoolExecutor(jobs) as pool:
        found = pool.map(lambda one: rows_of(search_site(one, work), builder, goal), projects)
        return dict(zip(projects, found))


def search_folder(site: Site, goal: str) -> Path:
    return site.folder / f"search-{goal}"


def rows_of(site: Site, builder: Builder, goal: str) -> Path:
    """Searches, unless that was done before. A search that was stopped goes on where it was."""
    folder = search_folder(site, goal)
    rows = folder / "training.rows"
    if not rows.exists():
        # Timings mean nothing while other searches run, and the rows hold none.
        tune(site, builder, folder, "--goal", goal, "--pairs", "0")
        remove(site.tree)
    return rows


def tune(site: Site, builder: Builder, folder: Path, *options: str) -> None:
    """Runs `mlwrap tune` on a fresh tree."""
    project = site.project
    if not project.search:
        raise BenchError(f"{project.name} has no workload to search with")
    say(f"{project.name}: searching at {site.level}")
    with site.opened():
        install_packages(["valgrind"])
        log = site.new_log(folder.name)
        scratch = site.folder / "scratch"
        builder.configure(site, _SEARCHED, log)
        run = (f"rm -rf {shlex.quote(str(scratch))}; mkdir {shlex.quote(str(scratch))}; cd $_\n"
               f"COUNT=$MLWRAP_COUNT\n{project.search.script}")
        env = builder.environment(site, _SEARCHED, site.state("search"))
        run_logged(
            [builder.mlwrap.program, "tune", "--output", folder, "--name", project.name,
             "--functions", str(_MOST_FUNCTIONS), "--budget", str(_BUDGET_SECONDS), *options,
             "--run", shlex.join(bash(run)),
             "--build", shlex.join(bash(f"({project.make}\n)\n{project.finish}"))],
            site.tree, env | workload_environment(site, project.search) | {"PATH": env["PATH"]},
            log)
        remove(scratch)
