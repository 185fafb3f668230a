"""scripts/train-model: searches each program of the corpus, and trains the shipped model."""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path

from .build import Builder
from .catalog import GROUPS
from .corpus import CORPUS
from .mlwrap import Mlwrap
from .search import search_all, search_folder, search_site
from .shell import exit_with, remove, say
from .workspace import CHECKOUT, absolute_path, add_location_options, positive_int

_LEARNER = "trees"


def main() -> int:
    options = _parse_arguments()
    mlwrap = Mlwrap(options.mlwrap)
    mlwrap.require()
    state = options.work / "training-state"
    model = options.output / "default_model.json"
    if options.goal != "run":
        training, held_out = _search_corpus(mlwrap, options, "compile")
        print(mlwrap.call(state, "train", *training, "--learner", _LEARNER, "-o", model), end="")
        (options.output / "gate.rows").write_text(_searched_rows(held_out))
        if options.evaluate:
            print("\n## Training programs\n\n" +
                  mlwrap.call(state, "train", "--evaluate", *training))
            print("## Held-out programs\n\n" +
                  mlwrap.call(state, "train", "--evaluate", "--model", model, *held_out), end="")
    training, held_out = _search_corpus(mlwrap, options, "run")
    extras = ("train", "--goal", "run", "--model", model)
    print(mlwrap.call(state, *extras, *training, "-o", model), end="")
    if options.evaluate:
        print("\n## Extras in held-out programs\n\n" +
              mlwrap.call(state, *extras, "--evaluate", *held_out), end="")
    say(f"The results are in {options.output}. scripts/build compiles them in.")
    return 0


def _search_corpus(mlwrap: Mlwrap, options: argparse.Namespace,
                   goal: str) -> tuple[list[Path], list[Path]]:
    """Gives the rows of the training programs, and those of the held-out ones."""
    if options.restart:
        for project in CORPUS:
            remove(search_folder(search_site(project, options.work), goal))
    rows = search_all(Builder(mlwrap), CORPUS, options.work, goal, options.jobs)
    return ([rows[project] for project in GROUPS["training"]],
            [rows[project] for project in GROUPS["held-out"]])


def _searched_rows(files: Sequence[Path]) -> str:
    """Each file's heading and its hot functions, which are all that run time is estimated from."""
    lines = (line for file in files for line in file.read_text().splitlines(keepends=True))
    return "".join(line for line in lines if {"mlwrap_rows", "best"} & json.loads(line).keys())


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="scripts/train-model",
        description="Runs `mlwrap tune` on the corpus, and trains the shipped model. "
                    "If it is stopped, it goes on where it was.")
    parser.add_argument("-o", "--output", type=absolute_path, metavar="FOLDER",
                        default=CHECKOUT / "predictor",
                        help="where default_model.json and gate.rows go (default: predictor)")
    parser.add_argument("--jobs", type=positive_int, default=2, metavar="N",
                        help="search so many programs at once (default: 2)")
    parser.add_argument("--goal", choices=("both", "run"), default="both",
                        help="with `run`, learn only the extras, and keep the rest of the model")
    parser.add_argument("--restart", action="store_true",
                        help="search again instead of reusing earlier rows")
    parser.add_argument("--evaluate", action="store_true",
                        help="also compare the learners, and judge the model on the held-out rows")
    add_location_options(parser)
    return parser.parse_args()


if __name__ == "__main__":
    exit_with(main)
