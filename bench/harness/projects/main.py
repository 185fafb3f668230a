"""bench/projects: the command line, and the table."""

import argparse
import os
import signal

from ..fetch import debian_source, install_packages
from ..mlwrap import Mlwrap
from ..report import table
from ..shell import locked
from ..workspace import add_location_options, positive_int, require_known
from .subject import Subject
from .subjects import SUBJECTS
from .trial import Trial


def main() -> int:
    options = _parse_arguments()
    # Being stopped must leave no daemon behind.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    Mlwrap(options.mlwrap).require()
    subjects = [subject for subject in SUBJECTS
                if not options.projects or subject.name in options.projects]
    install_packages(package for subject in subjects for package in subject.needs)
    trials = [_try(subject, options) for subject in subjects]
    print("\n".join(table([trial.row for trial in trials])))
    faults = [f"- {trial.subject.name}, " + fault.replace("\n", "\n      ")
              for trial in trials for fault in trial.faults]
    if faults:
        print("", "Faults:", *faults, sep="\n")
    return int(bool(faults))


def _try(subject: Subject, options: argparse.Namespace) -> Trial:
    folder = options.work / "projects" / subject.name
    folder.mkdir(parents=True, exist_ok=True)
    with locked(folder):
        trial = Trial(subject, debian_source(subject.package, options.work), folder,
                      Mlwrap(options.mlwrap), options.jobs)
        trial.run()
    return trial


def _parse_arguments() -> argparse.Namespace:
    names = [subject.name for subject in SUBJECTS]
    parser = argparse.ArgumentParser(
        prog="bench/projects",
        description="Builds each project through mlwrap from an empty cache, again in a fresh "
                    "copy, and again after edits, and runs its own suite on the first and the "
                    "last. What fails is tried with plain gcc. Exits with 1 on any fault.")
    parser.add_argument("projects", nargs="*", metavar="PROJECT",
                        help=f"among {', '.join(names)} (default: all)")
    parser.add_argument("--jobs", type=positive_int, default=os.cpu_count() or 1, metavar="N",
                        help="compiles or tests to run at once (default: %(default)s)")
    add_location_options(parser)
    options = parser.parse_args()
    require_known(parser, "project", options.projects, names)
    return options
