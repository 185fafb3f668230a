"""bench/remote: the command line, and the loop over projects and parts."""

import argparse
import contextlib
import signal
from collections.abc import Iterator
from pathlib import Path

from ..cache.main import Section
from ..cache.subjects import SUBJECTS
from ..cache.tools import toolbox
from ..cache.units import recorded_units, sample
from ..fetch import install_packages, newest_ccache
from ..mlwrap import Mlwrap
from ..shell import BenchError, locked, say
from ..workspace import add_location_options, add_parts_option, positive_int, require_known
from . import clients, distcc, hits, outage

_PROJECTS = ("postgresql", "linux")
_HEADINGS = {"hits": hits.HEADING, "outage": outage.HEADING, "distcc": distcc.HEADING,
             "clients": clients.HEADING}
_PACKAGES = {"hits": ("nginx-light", "redis-server"), "outage": ("redis-server",),
             "distcc": ("distcc",), "clients": ("redis-server",)}
_ON_A_SAMPLE = {"hits": hits.measure_hits, "outage": outage.measure_outage,
                "distcc": distcc.measure_distcc}


def main() -> int:
    options = _parse_arguments()
    # Being stopped must not leave servers or daemons behind.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    mlwrap = Mlwrap(options.mlwrap)
    mlwrap.require()
    install_packages(package for part in options.parts for package in _PACKAGES[part])
    options.work.mkdir(parents=True, exist_ok=True)
    ccache = newest_ccache(options.work) if "hits" in options.parts else None
    sections = {part: Section(heading) for part, heading in _HEADINGS.items()
                if part in options.parts}
    faults: list[str] = []
    for name in options.projects or _PROJECTS:
        subject = SUBJECTS[name]
        # The units write into the tree that bench/cache records, so they need its lock.
        recording = options.work / "cache" / name
        for part in filter(options.parts.__contains__, _ON_A_SAMPLE):
            with (step(f"{name}: {part}", recording, faults),
                  toolbox(mlwrap, ccache, options.work / "remote" / name) as tools):
                units = sample(recorded_units(subject, options.work, recording), options.units)
                sections[part].add(subject, _ON_A_SAMPLE[part](tools, units))
    if "clients" in sections:
        folder = options.work / "remote" / "clients"
        with step("clients", folder, faults), toolbox(mlwrap, None, folder) as tools:
            sections["clients"].rows.extend(clients.measure_clients(tools, options.clients))
    print("\n\n".join(section.markdown() for section in sections.values() if section.rows))
    return int(bool(faults))


@contextlib.contextmanager
def step(title: str, folder: Path, faults: list[str]) -> Iterator[None]:
    """Locks `folder`. A fault ends only this step, and the rows that came before it stay."""
    say(title)
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with locked(folder):
            yield
    except BenchError as error:
        say(f"error: {title}: {error}")
        faults.append(title)


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="bench/remote",
        description="Measures mlwrap's remote cache and its use of distcc, against servers that it "
                    "starts on loopback, and prints a table a part. Exits with 1 if a step fails, "
                    "an object is wrong, or a call does not hit or reach a worker as meant.",
        epilog="`clients` uses a generated project. While `distcc` runs, any local user can run "
               "commands through its workers.")
    parser.add_argument("projects", nargs="*", metavar="PROJECT",
                        help=f"among {', '.join(_PROJECTS)} (default: all)")
    add_parts_option(parser, _HEADINGS)
    parser.add_argument("--units", type=positive_int, default=60, metavar="N",
                        help="the size of each project's sample (default: %(default)s)")
    parser.add_argument("--clients", type=positive_int, default=200, metavar="N",
                        help="how many share the server in `clients` (default: %(default)s)")
    add_location_options(parser)
    options = parser.parse_args()
    require_known(parser, "project", options.projects, _PROJECTS)
    require_known(parser, "part", options.parts, _HEADINGS)
    return options
