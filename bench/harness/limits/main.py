"""bench/limits: the command line, and the loop over cases."""

import argparse
import re
import signal
from collections.abc import Sequence

from ..mlwrap import Mlwrap
from ..report import table
from ..shell import BenchError, locked, remove, say
from ..workspace import add_location_options, add_parts_option, require_known
from . import capped, past_cases, scale_cases
from .past import Past
from .scale import Scale

_PARTS: dict[str, Sequence[Scale | Past]] = {"scale": scale_cases.CASES, "past": past_cases.CASES}


def main() -> int:
    options = _parse_arguments()
    # Being stopped must leave no daemon behind.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    mlwrap = Mlwrap(options.mlwrap)
    mlwrap.require()
    home = options.work / "limits"
    home.mkdir(parents=True, exist_ok=True)
    chosen = {part: [case for case in cases if options.only in case.name]
              for part, cases in _PARTS.items() if part in options.parts}
    if not any(chosen.values()):
        raise BenchError(f"no case has {options.only!r} in its name")
    faults = 0
    with locked(home):
        for part, cases in chosen.items():
            rows = []
            for case in cases:
                folder = home / part / re.sub(r"\W+", "-", case.name).strip("-")
                rows.append(case.judge(mlwrap, folder))
                say(" | ".join(filter(None, rows[-1].values())))
                if rows[-1]["Fault"]:
                    faults += 1
                else:
                    remove(folder)
            if rows:
                print(f"## {part}", "", *table(rows), "", sep="\n", flush=True)
    print(f"Faults: {faults}." + (f" Their inputs are in {home}." if faults else ""))
    return int(faults > 0)


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="bench/limits",
        description="`scale` compares the cost of an input with that of one ten times as large. "
                    "For a compile, that is a miss and a hit, and a second miss if it is to be "
                    "sliced; gcc's figure is for as many compiles. `past` tries an input past "
                    f"each limit. A command is killed at {capped.CPU_SECONDS} s of CPU time or "
                    f"{capped.MEMORY_MB} MB, the daemon's included. Exits with 1 on a fault.")
    add_location_options(parser)
    add_parts_option(parser, _PARTS)
    parser.add_argument("--only", default="", metavar="TEXT",
                        help="run the cases that have this in their name")
    options = parser.parse_args()
    require_known(parser, "part", options.parts, _PARTS)
    return options
