"""bench/cxx: the command line, and the loop over projects and parts."""

import argparse
import signal

from ..cache.main import Section
from ..cache.tools import toolbox
from ..cache.units import recorded_units, sample
from ..fetch import install_packages
from ..mlwrap import Mlwrap
from ..remote.main import step
from ..workspace import add_location_options, add_parts_option, positive_int, require_known
from . import checks, edits, lto, rebuilds
from .subjects import SAMPLE_SIZES, SUBJECTS

_HEADINGS = {"rebuilds": rebuilds.HEADING, "edits": edits.HEADING, "checks": checks.HEADING,
             "lto": lto.HEADING}
_ON_A_SAMPLE = {"rebuilds": rebuilds.measure_rebuilds, "edits": edits.measure_edits}
_ON_A_WHOLE_BUILD = {"checks": checks.measure_checks, "lto": lto.measure_lto}


def main() -> int:
    options = _parse_arguments()
    # Being stopped must not leave daemons or edited sources behind.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    mlwrap = Mlwrap(options.mlwrap)
    mlwrap.require()
    install_packages(["time"])
    sections = {part: Section(heading) for part, heading in _HEADINGS.items()}
    faults: list[str] = []
    for name in options.projects or SUBJECTS:
        subject, folder = SUBJECTS[name], options.work / "cxx" / name
        for part in filter(options.parts.__contains__, _ON_A_SAMPLE):
            with step(f"{name}: {part}", folder, faults), toolbox(mlwrap, None, folder) as tools:
                units = sample(recorded_units(subject, options.work, folder),
                               options.units or SAMPLE_SIZES[subject])
                sections[part].add(subject, _ON_A_SAMPLE[part](tools, units))
    for part in filter(options.parts.__contains__, _ON_A_WHOLE_BUILD):
        folder = options.work / "cxx" / part
        with step(part, folder, faults), toolbox(mlwrap, None, folder) as tools:
            sections[part].rows.extend(_ON_A_WHOLE_BUILD[part](tools, options.work))
    print("\n\n".join(section.markdown() for section in sections.values() if section.rows))
    return int(bool(faults))


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="bench/cxx",
        description="Measures mlwrap on edited C++ and on link-time optimisation, against plain "
                    "GCC, and prints a table a part. Exits with 1 if a step fails, a result is "
                    "wrong, a timed compile hits, or `checks` gets too few precompiled headers.",
        epilog="Whichever projects are named, `checks` builds LevelDB and `lto` builds SQLite.")
    parser.add_argument("projects", nargs="*", metavar="PROJECT",
                        help=f"among {', '.join(SUBJECTS)} (default: all)")
    add_parts_option(parser, _HEADINGS)
    sizes = ", ".join(f"{size} for {subject.name}" for subject, size in SAMPLE_SIZES.items())
    parser.add_argument("--units", type=positive_int, metavar="N",
                        help=f"the size of each project's sample (default: {sizes})")
    add_location_options(parser)
    options = parser.parse_args()
    require_known(parser, "project", options.projects, SUBJECTS)
    require_known(parser, "part", options.parts, _HEADINGS)
    return options
