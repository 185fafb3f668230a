"""scripts/train-model: searches each program of the corpus, and trains the shipped model."""

import argparse
import json
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .build import Builder
from .catalog import GROUPS
from .corpus import CORPUS
from .fetch import debian_source, install_packages
from .mlwrap import Mlwrap
from .search import rows_of, search_site
from .shell import exit_with, remove, say
from .workspace import CHECKOUT, absolute_path, add_location_options, positive_int

_LEARNER = "trees"


def main() -> int:
    options = _parse_arguments()
    mlwrap = Mlwrap(options.mlwrap)
    mlwrap.require()
    rows = _search_corpus(mlwrap, options)
    training = [rows[project.name] for project in GROUPS["training"]]
    held_out = [rows[project.name] for project in GROUPS["held-out"]]

    state = options.work / "training-state"
    model = options.output / "default_model.json"
    print(mlwrap.call(state, "train", *training, "--learner", _LEARNER, "-o", model), end="")
    (options.output / "gate.rows").write_text(_searched_rows(held_out))
    say(f"Wrote {model} and gate.rows beside it. scripts/build compiles them in.")
    if options.evaluate:
        print("\n## Training programs\n\n" + mlwrap.call(state, "train", "--evaluate", *training))
        print("## Held-out programs\n\n" +
              mlwrap.call(state, "train", "--evaluate", "--model", model, *held_out), end="")
    return 0


def _search_corpus(mlwrap: Mlwrap, options: argparse.Namespace) -> dict[str, Path]:
    """Gives each program's rows."""
    options.work.mkdir(parents=True, exist_ok=True)
    install_packages(["valgrind", *(name for project in CORPUS for name in project.needs)])
    sites = [search_site(project, options.work) for project in CORPUS]
    for site in sites:
        debian_source(site.project.package, options.work)
        if options.restart:
            remove(site.folder / "search")
    with ThreadPoolExecutor(options.jobs) as pool:
        found = pool.map(lambda site: rows_of(site, Builder(mlwrap)), sites)
        return dict(zip((project.name for project in CORPUS), found))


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
    parser.add_argument("--restart", action="store_true",
                        help="search again instead of reusing earlier rows")
    parser.add_argument("--evaluate", action="store_true",
                        help="also compare the learners, and judge the model on the held-out rows")
    add_location_options(parser)
    return parser.parse_args()


if __name__ == "__main__":
    exit_with(main)
