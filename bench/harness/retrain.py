"""bench/retrain: builds a project, retrains on the log, and builds it with both models."""

import argparse
import dataclasses

from . import report
from .build import Builder
from .catalog import find_projects
from .compare import Comparison
from .execute import ensure_profile
from .mlwrap import Mlwrap
from .shell import say
from .site import Site
from .variants import BASELINE, VARIANTS
from .workspace import add_location_options, positive_int


def main() -> int:
    options = _parse_arguments()
    mlwrap = Mlwrap(options.mlwrap)
    mlwrap.require()
    builder = Builder(mlwrap, jobs=options.jobs)
    faulty = False
    for project in find_projects(options.projects):
        site = Site(project, options.work)
        shipped = VARIANTS["model"]
        retrained = dataclasses.replace(shipped, name="retrained", model=site.folder / "own.model")
        teaching = dataclasses.replace(shipped, name="teaching", sample=options.sample,
                                       profiled=options.profile)
        state = site.state(teaching.name)
        with site.opened():
            if options.profile:
                builder.ensure_baseline(site)
                ensure_profile(site, mlwrap)
            say(f"{project.name}: building, to fill the log")
            builder.build(site, teaching)
            try:
                print(mlwrap.call(state, "train"))
                mlwrap.call(state, "model", "export", str(retrained.model))
            finally:
                mlwrap.stop_daemon(state)
            results = Comparison(builder, [BASELINE, shipped, retrained], options.rounds,
                                 run_workloads=True, check=False).measure(site)
        print(report.markdown(site, results), flush=True)
        faulty |= any(result.faults for result in results)
    return int(faulty)


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="bench/retrain",
        description="Builds a project through mlwrap, retrains on the log as the daemon would, "
                    "and compares the model that is then current with the shipped one.")
    parser.add_argument("projects", nargs="*", metavar="PROJECT", default=["sqlite"],
                        help="a project or group of bench/run (default: sqlite)")
    parser.add_argument("--sample", type=positive_int, default=4, metavar="N",
                        help="label one function in N (default: 4, which is what about 18 builds "
                             "of changing code label at the usual rate)")
    parser.add_argument("--profile", action="store_true",
                        help="give the first build a profile; the later ones have none")
    parser.add_argument("--rounds", type=positive_int, default=3, metavar="N",
                        help="build with each model N times, and report medians (default: 3)")
    parser.add_argument("--jobs", type=positive_int, default=1, metavar="N",
                        help="make's parallelism (default: 1)")
    add_location_options(parser)
    return parser.parse_args()
