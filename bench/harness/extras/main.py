"""bench/extras: the command line."""

import argparse

from ..build import Builder
from ..catalog import find_projects
from ..mlwrap import Mlwrap
from ..search import search_all
from ..workspace import absolute_path, add_location_options, positive_int
from . import builds, features

_DEFAULT_PROJECTS = {"contest": "corpus", "learned": "held-out", "tuned": "loops",
                     "evaluator": "corpus", "cost": "held-out"}


def main() -> int:
    options = _parse_arguments()
    builder = Builder(Mlwrap(options.mlwrap))
    builder.mlwrap.require()
    projects = find_projects(options.projects or [_DEFAULT_PROJECTS[options.what]])
    if options.what == "tuned":
        return builds.tuned(builder, projects, options)
    rows = search_all(builder, projects, options.work, "run", jobs=2)
    state = options.work / "training-state"
    if options.what == "learned":
        return builds.learned(builder, rows, options)
    if options.what == "contest":
        print(builder.mlwrap.call(state, "train", "--goal", "run", "--evaluate", *rows.values()))
    elif options.what == "evaluator":
        features.time_evaluator(builder.mlwrap, state, list(rows.values()))
    else:
        features.cost_in_compiles(builder, rows, options.model, options.work)
    return 0


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="bench/extras",
        description="All but `tuned` first search the projects, unless that was done before.")
    parser.add_argument("what", choices=_DEFAULT_PROJECTS,
                        help="contest: cross-validate the learners; learned: build with the "
                             "model's choices for the hot functions; tuned: build with what "
                             "`mlwrap tune` finds; evaluator: time 10,000 features; cost: what "
                             "features add to a compile")
    parser.add_argument("projects", nargs="*", metavar="PROJECT", help="a project or group")
    parser.add_argument("--pairs", type=positive_int, default=30, metavar="N",
                        help="time N pairs of runs (default: 30)")
    parser.add_argument("--rounds", type=positive_int, default=1, metavar="N",
                        help="build each variant N times (default: 1)")
    parser.add_argument("--goal", choices=("run", "both"), default="run",
                        help="for `tuned`: with `both`, also search for cheap modes (default: run)")
    parser.add_argument("--model", type=absolute_path, metavar="FILE",
                        help="in place of the shipped model")
    add_location_options(parser)
    return parser.parse_args()
