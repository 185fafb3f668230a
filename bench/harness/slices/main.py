"""bench/slices: the command line, and the loop over a project's stages."""

import argparse
import signal
from collections.abc import Iterator

from ..cache.tools import Toolbox, toolbox
from ..cache.tree import Tree
from ..fetch import newest_ccache
from ..mlwrap import Mlwrap
from ..report import table
from ..shell import locked, say
from ..workspace import SHIMS, add_location_options, positive_int, require_known
from .stages import PROJECTS
from .turns import Turns


def main() -> int:
    options = _parse_arguments()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    mlwrap = Mlwrap(options.mlwrap)
    mlwrap.require()
    folder = options.work / "slices" / f"{options.project}-{options.policy}"
    folder.mkdir(parents=True, exist_ok=True)
    ccache = newest_ccache(options.work) if options.edits else None
    with locked(folder), toolbox(mlwrap, ccache, folder) as tools:
        rows = []
        for row in _measure(tools, options):
            say("  " + "; ".join(f"{title}: {text}" for title, text in row.items()))
            rows.append(row)
    print("\n".join(table([dict.fromkeys(rows[0], "") | row for row in rows])))
    return 0


def _measure(tools: Toolbox, options: argparse.Namespace) -> Iterator[dict[str, str]]:
    project = PROJECTS[options.project]
    mlwrap, ccache = tools.mlwrap("mlwrap", MLWRAP_POLICY=options.policy), tools.ccache()
    environment = {**mlwrap.environment(), **(ccache.settings if ccache else {}),
                   "TURNS_MLWRAP": mlwrap.launcher[0]}
    tree = Tree(project.subject, tools.folder / "tree", [str(SHIMS / "turns")], environment)
    tree.configure_afresh(options.work)
    turns = Turns(tree, mlwrap, ccache, options.every, tools.folder / "turns")
    yield {"Build": "cold"} | turns.make(with_gcc=True, check=options.check)
    for name in options.edits:
        tree.run(project.edits[name])
        yield {"Build": name} | turns.make(with_gcc=False, check=False)


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="bench/slices",
        description="Builds a whole project through mlwrap from an empty cache. A sample of its "
                    "units is also compiled by plain gcc, back to back, which gives the ratio.")
    parser.add_argument("project", choices=PROJECTS)
    parser.add_argument("--policy", default="balanced", choices=("full", "balanced", "fast"))
    parser.add_argument("--every", type=positive_int, default=10, metavar="N",
                        help="sample one unit in so many (default: %(default)s)")
    parser.add_argument("--edits", nargs="+", default=[], metavar="EDIT",
                        help="then make each edit to the headers and build again, beside ccache: "
                             "unused, field, or for linux option")
    parser.add_argument("--check", action="store_true",
                        help="compare the sample's tokens and objects with plain gcc's")
    add_location_options(parser)
    options = parser.parse_args()
    require_known(parser, "edit", options.edits, PROJECTS[options.project].edits)
    return options
