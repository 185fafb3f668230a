"""bench/cache: the command line, and the loop over projects."""

import argparse
import signal
from collections.abc import Iterable
from dataclasses import dataclass, field

from ..fetch import newest_ccache
from ..mlwrap import Mlwrap
from ..report import table
from ..shell import BenchError, locked, say
from ..workspace import add_location_options, add_parts_option, positive_int, require_known
from . import builds, hits, misses, scale
from .subjects import LINUX, SUBJECTS, Subject
from .tools import Tool, Toolbox, toolbox
from .units import recorded_units, sample

_HEADINGS = {"hits": hits.HEADING, "misses": misses.HEADING, "builds": builds.HEADING,
             "scale": scale.HEADING}


@dataclass
class Section:
    heading: str
    rows: list[dict[str, str]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def add(self, subject: Subject, rows: Iterable[dict[str, str]]) -> None:
        """Also shows each row at once, so that an interrupted run leaves something."""
        for row in rows:
            self.rows.append({"Project": subject.name} | row)
            say("  " + "; ".join(f"{title}: {text}" for title, text in row.items() if text))

    def markdown(self) -> str:
        return "\n\n".join(filter(None, (self.heading, "\n".join(table(self.rows)),
                                         "\n".join(self.notes))))


def main() -> int:
    options = _parse_arguments()
    # Being stopped must not leave daemons, or a million files, behind.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    mlwrap = Mlwrap(options.mlwrap)
    mlwrap.require()
    options.work.mkdir(parents=True, exist_ok=True)
    ccache = newest_ccache(options.work) if {"hits", "misses"} & options.parts else None
    sections = {part: Section(heading) for part, heading in _HEADINGS.items()}
    faulty = False
    for subject, parts in _plan(options).items():
        folder = options.work / "cache" / subject.name
        folder.mkdir(parents=True, exist_ok=True)
        for measure, served in ((_measure_units, {"hits", "misses", "scale"}),
                                (_measure_builds, {"builds"})):
            if not parts & served:
                continue
            try:
                with locked(folder), toolbox(mlwrap, ccache, folder) as tools:
                    measure(subject, tools, {part: sections[part] for part in parts}, options)
            except BenchError as error:
                say(f"error: {subject.name}: {error}")
                faulty = True
    print("\n\n".join(section.markdown() for section in sections.values() if section.rows))
    return int(faulty)


def _plan(options: argparse.Namespace) -> dict[Subject, set[str]]:
    subjects = [SUBJECTS[name] for name in options.projects or SUBJECTS]
    plan = {subject: options.parts - {"scale"} for subject in subjects}
    plan[subjects[0]] = set(options.parts)
    if not options.projects:
        plan[LINUX].discard("builds")
    return plan


def _measure_units(subject: Subject, tools: Toolbox, sections: dict[str, Section],
                   options: argparse.Namespace) -> None:
    """The parts share their caches: the first to need a unit compiles it."""
    units = sample(recorded_units(subject, options.work, tools.folder), options.units)
    # Slices need the cache, and would hide what it costs.
    cached = tools.mlwrap("mlwrap", MLWRAP_SLICE="never")
    uncached = tools.mlwrap("off", MLWRAP_CACHE="off")
    contenders: dict[str, tuple[Tool, Tool]] = {"mlwrap": (uncached, cached)}
    if ccache := tools.ccache():
        contenders[f"ccache {ccache.version()}"] = (Tool(), ccache)

    if "misses" in sections:
        exact = tools.mlwrap("exact", MLWRAP_POLICY="exact", MLWRAP_SLICE="never")
        for name, (baseline, cache) in (contenders | {"mlwrap, exact": (Tool(), exact)}).items():
            say(f"{subject.name}: timing misses with {name}")
            sections["misses"].add(subject, misses.measure_misses(name, baseline, cache, units))
    if "hits" in sections:
        say(f"{subject.name}: timing hits")
        caches = {name: cache for name, (_, cache) in contenders.items()}
        sections["hits"].add(subject, hits.measure_hits(caches, units))
    if "scale" in sections:
        sections["scale"].add(subject, scale.measure_scale(tools, cached, units, options.entries))


def _measure_builds(subject: Subject, tools: Toolbox, sections: dict[str, Section],
                    options: argparse.Namespace) -> None:
    section = sections["builds"]
    section.add(subject, builds.measure_builds(subject, tools.mlwrap("builds"), options.work,
                                               tools.folder, section.notes))


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="bench/cache",
        description="Measures mlwrap's cache beside the newest ccache, and prints a table a part. "
                    "Exits with 1 if a step fails, or a timed call does not hit or miss as meant.",
        epilog="Only the first project is used for `scale`. For `builds`, linux must be named, "
               "since it takes longest.")
    parser.add_argument("projects", nargs="*", metavar="PROJECT",
                        help=f"among {', '.join(SUBJECTS)} (default: all)")
    add_parts_option(parser, _HEADINGS)
    parser.add_argument("--units", type=positive_int, default=60, metavar="N",
                        help="the size of each project's sample, for all parts but `builds` "
                             "(default: %(default)s)")
    parser.add_argument("--entries", type=positive_int, default=1_000_000, metavar="N",
                        help="the size of the large cache in `scale` (default: %(default)s)")
    add_location_options(parser)
    options = parser.parse_args()
    require_known(parser, "project", options.projects, SUBJECTS)
    require_known(parser, "part", options.parts, _HEADINGS)
    return options
