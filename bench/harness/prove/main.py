"""bench/prove: the command line, and the loop over parts."""

import argparse
import contextlib
import os
import signal

from ..mlwrap import Mlwrap
from ..shell import locked, remove, say
from ..workspace import add_location_options, add_parts_option, positive_int, require_known
from . import csmith, diagnostics, summary, torture
from .compilers import variant
from .journal import Journal
from .part import Part, Selection
from .runner import judge_all

_PARTS = {part.name: part for part in (torture.PART, diagnostics.PART, csmith.PART)}


def main() -> int:
    options = _parse_arguments()
    # Being stopped must still print the counts, and leave no daemon behind.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    mlwrap = Mlwrap(options.mlwrap)
    mlwrap.require()
    sound = [_prove(part, mlwrap, options) for name, part in _PARTS.items()
             if name in options.parts]
    return int(not all(sound))


def _prove(part: Part, mlwrap: Mlwrap, options: argparse.Namespace) -> bool:
    """Prints the part's counts, also when it is interrupted."""
    home = options.work / "prove" / part.name
    home.mkdir(parents=True, exist_ok=True)
    folder = home / f"seed-{options.seed}"
    states = {name: folder / "state" / name for name in part.variants}
    with locked(home), contextlib.ExitStack() as daemons:
        cases = part.cases(Selection(options.work, options.count, options.seed))
        if not options.resume:
            remove(folder)
        for state in states.values():
            state.mkdir(parents=True, exist_ok=True)
            daemons.callback(mlwrap.stop_daemon, state)
        variants = [variant(name, mlwrap, state, options.seed) for name, state in states.items()]
        journal = Journal(folder / "journal")
        say(f"{part.name}: judging {len(cases)} cases; faulty ones stay in {folder / 'cases'}")
        try:
            judge_all(cases, variants, journal, folder / "cases", options.jobs)
        finally:
            for state in states.values():
                mlwrap.call(state, "daemon", "start")
            activities = {name: mlwrap.activity(state) for name, state in states.items()}
            planned = len({case.name for case in cases}.union(journal.verdicts))
            print(summary.markdown(part, planned, journal.verdicts, activities), flush=True)
    return not summary.faults(journal.verdicts, activities)


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="bench/prove",
        description="Checks mlwrap against GCC's tests and Csmith's programs, with plain gcc as "
                    "the oracle, and prints a table a part. Exits with 1 on any fault.")
    add_parts_option(parser, _PARTS)
    parser.add_argument("--count", type=positive_int, metavar="N",
                        help="the size of each part's sample (default: all of GCC's tests, and "
                             f"{csmith.DEFAULT_COUNT} programs)")
    parser.add_argument("--seed", type=positive_int, default=1, metavar="N",
                        help="decides the samples, programs and random modes (default: 1)")
    parser.add_argument("--jobs", type=positive_int, default=os.cpu_count() or 1, metavar="N",
                        help="cases to judge at once (default: %(default)s)")
    parser.add_argument("--resume", action="store_true",
                        help="keep the verdicts of the last run with this seed, and judge the rest")
    add_location_options(parser)
    options = parser.parse_args()
    require_known(parser, "part", options.parts, _PARTS)
    return options
