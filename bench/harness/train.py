"""scripts/train-model: logs a profiled compile of each training program, and fits the model."""

import argparse

from .build import Builder
from .catalog import GROUPS
from .execute import ensure_profile
from .mlwrap import Mlwrap
from .shell import exit_with, remove, say
from .site import Site
from .variants import Launcher, Variant
from .workspace import CHECKOUT, absolute_path, add_location_options, positive_int

# Every pass runs, so each one's cost is logged; the profile labels each function hot or cold.
_LOGGED = Variant("training", Launcher.MLWRAP, policy="full", profiled=True)


def main() -> int:
    options = _parse_arguments()
    mlwrap = Mlwrap(options.mlwrap)
    mlwrap.require()
    builder = Builder(mlwrap, jobs=options.jobs)

    state = options.work / "training-state"
    mlwrap.stop_daemon(state)
    remove(state)  # An earlier run's rows would be counted twice.
    projects = GROUPS["training"]
    for number, project in enumerate(projects, start=1):
        say(f"{project.name}: program {number} of {len(projects)}")
        site = Site(project, options.work)
        with site.opened():
            if options.new_profile:
                remove(site.profile)
            builder.ensure_baseline(site)
            ensure_profile(site, mlwrap)
            builder.build(site, _LOGGED, shared_state=state)

    try:
        print(mlwrap.call(state, "train", "-o", options.output), end="")
    finally:
        mlwrap.stop_daemon(state)
    say(f"Wrote {options.output}. The compile logs stay in MLWRAP_DIR={state}")
    return 0


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="scripts/train-model",
        description="Trains the default model on the benchmark's training programs.")
    parser.add_argument("-o", "--output", type=absolute_path, metavar="FILE",
                        default=CHECKOUT / "predictor" / "default_model.json",
                        help="where the model goes (default: predictor/default_model.json)")
    parser.add_argument("--jobs", type=positive_int, default=1, metavar="N",
                        help="make's parallelism (default: 1, for the steadiest pass timings)")
    parser.add_argument("--new-profile", action="store_true",
                        help="record the profiles again instead of reusing the last ones")
    add_location_options(parser)
    return parser.parse_args()


if __name__ == "__main__":
    exit_with(main)
