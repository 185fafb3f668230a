"""bench/run: the command line, and the loop over projects."""

import argparse
import json
import sys

from . import report
from .build import Builder
from .catalog import GROUPS, PROJECTS, find_projects
from .compare import Comparison
from .fetch import newest_ccache, use_gcc
from .mlwrap import Mlwrap
from .shell import BenchError, remove, say
from .site import Site
from .variants import VARIANTS, Launcher, parse_variants
from .workspace import absolute_path, add_location_options, positive_int


def main() -> int:
    options = _parse_arguments()
    projects = find_projects(options.projects)
    comparison = _plan(options)
    if options.gcc:
        use_gcc(options.gcc, comparison.builder.mlwrap, options.work)
    records = []
    measured = []
    faulty = False
    for project in projects:
        site = Site(project, options.work, options.opt, options.debug_info, options.gcc)
        try:
            with site.opened():
                if options.new_profile:
                    remove(site.profile)
                results = comparison.measure(site)
        except BenchError as error:
            say(f"error: {project.name}: {error}")
            faulty = True
            continue
        faulty |= any(result.faults for result in results)
        print(report.markdown(site, results), flush=True)
        say(f"{project.name}: builds, logs and state are under {site.folder}\n")
        records.append(report.as_json(site, results))
        measured.append(results)
        if options.json:  # after each project, so that an interrupted run leaves something
            document = {"jobs": options.jobs, "projects": records}
            options.json.write_text(json.dumps(document, indent=2) + "\n")
    if len(measured) > 1:
        print(report.summary(measured))
    return int(faulty)


def _plan(options: argparse.Namespace) -> Comparison:
    variants = parse_variants(options.variants)
    mlwrap = Mlwrap(options.mlwrap)
    if any(variant.wrapped for variant in variants):
        mlwrap.require()
    if options.json and not options.json.parent.is_dir():
        raise BenchError(f"cannot write {options.json}: there is no such folder")
    wants_ccache = any(variant.launcher is Launcher.CCACHE for variant in variants)
    ccache = newest_ccache(options.work) if wants_ccache else None
    if not ccache:
        variants = [variant for variant in variants if variant.launcher is not Launcher.CCACHE]
    return Comparison(Builder(mlwrap, ccache, options.jobs), variants, options.rounds,
                      run_workloads=not options.no_run, check=options.check,
                      wall_pairs=options.wall)


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="bench/run",
        description="Builds real projects with plain gcc, ccache and mlwrap, each from an empty "
                    "state, and prints a table a project. Exits with 1 if it finds a fault.",
        epilog=f"Projects: {', '.join(project.name for project in PROJECTS)}. "
               f"Groups: {', '.join(GROUPS)}.")
    parser.add_argument("projects", nargs="*", metavar="PROJECT", default=["sqlite", "postgresql"],
                        help="a project or group (default: sqlite postgresql)")
    parser.add_argument("--variants", default=",".join(VARIANTS), metavar="A,B",
                        help=f"among {', '.join(VARIANTS)} (default: all these), modes:FOLDER, "
                             "and worth:FACTOR for the model with another run-time budget; "
                             "gcc is always built")
    parser.add_argument("--rounds", type=positive_int, default=1, metavar="N",
                        help="build each variant N times, and report medians (default: 1)")
    parser.add_argument("--opt", choices=("-O2", "-O3"), default="-O2",
                        help="the optimisation level (default: -O2)")
    parser.add_argument("--debug-info", action="store_true", help="compile with -g")
    parser.add_argument("--gcc", default="", choices=("11", "12", "13", "14", "15", "16"),
                        help="install this GCC, and use it in place of the one on PATH")
    parser.add_argument("--jobs", type=positive_int, default=1, metavar="N",
                        help="make's parallelism (default: 1)")
    parser.add_argument("--json", type=absolute_path, metavar="FILE",
                        help="also write every measurement here")
    parser.add_argument("--check", action="store_true",
                        help="for PostgreSQL under mlwrap, run `make check` and compare "
                             "configure's answers with plain gcc's")
    parser.add_argument("--wall", type=positive_int, default=0, metavar="N",
                        help="also time N pairs of runs of plain gcc's and each of mlwrap's builds")
    parser.add_argument("--no-run", action="store_true", help="do not count instructions")
    parser.add_argument("--new-profile", action="store_true",
                        help="record the profile again instead of reusing the last one")
    add_location_options(parser)
    return parser.parse_args(_with_opt_joined(sys.argv[1:]))


def _with_opt_joined(arguments: list[str]) -> list[str]:
    """Turns `--opt -O3` into `--opt=-O3`, since argparse would take `-O3` for an option."""
    words = iter(arguments)
    return [f"--opt={next(words, '')}" if word == "--opt" else word for word in words]
