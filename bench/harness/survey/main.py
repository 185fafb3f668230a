"""bench/survey: the command line, and the timing."""

import argparse
import contextlib
import shlex
import statistics
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from ..cache.tools import MlwrapTool, Tool, Toolbox, toolbox
from ..fetch import debian_source, newest_ccache
from ..mlwrap import Mlwrap
from ..report import table
from ..shell import bash, capture, remove, say
from ..spawn import Timing, time_call
from ..workspace import absolute_path, add_location_options, add_parts_option, require_known
from .builds import BUILDS, Build

_COMMAND_RUNS = 9


def main() -> int:
    options = _parse_arguments()
    mlwrap = Mlwrap(options.mlwrap)
    mlwrap.require()
    folder = options.work / "survey"
    folder.mkdir(parents=True, exist_ok=True)
    if options.commands:
        state, unit = options.commands
        rows = list(_time_commands(MlwrapTool(mlwrap, state), unit, folder))
    else:
        with toolbox(mlwrap, newest_ccache(options.work), folder) as tools:
            rows = [_time_build(build, tools, options.work)
                    for name, build in BUILDS.items() if name in options.parts]
    print("\n".join(table(rows)))
    return 0


def _time_build(build: Build, tools: Toolbox, work: Path) -> dict[str, str]:
    prepared = tools.folder / "prepared"
    remove(prepared)
    capture(["cp", "-a", debian_source(build.package, work), prepared] if build.package
            else ["mkdir", prepared])
    capture(bash(build.prepare), prepared)
    times: dict[str, list[Timing]] = defaultdict(list)
    for lap in range(build.rounds):
        plain, ours, ccache = Tool(), tools.mlwrap("mlwrap"), tools.ccache()
        turns = [("gcc", plain), ("mlwrap", ours), ("ccache", ccache)][::-1 if lap % 2 else 1]
        for name, tool in (*turns, ("mlwrap, warm", ours), ("ccache, warm", ccache)):
            if tool:
                times[name].append(_time_once(build, tool, prepared))
    gcc = times.pop("gcc")
    row = {"Build": build.name, "gcc, ms": f"{statistics.median(t.wall_ms for t in gcc):.0f}"}
    for name, series in times.items():
        wall = statistics.median(base.wall_ms / own.wall_ms for base, own in zip(gcc, series))
        cpu = statistics.median(base.cpu_ms / own.cpu_ms for base, own in zip(gcc, series))
        row[name] = f"{wall:.2f}x / {cpu:.2f}x"
    say("  " + "; ".join(row.values()))
    return row


def _time_once(build: Build, tool: Tool, prepared: Path) -> Timing:
    """mlwrap starts with no daemon, and all of the daemon's CPU time is counted."""
    tree = prepared.with_name("tree")
    remove(tree)
    capture(["cp", "-a", prepared, tree])
    compilers = {"CC": shlex.join([*tool.launcher, "gcc"]),
                 "CXX": shlex.join([*tool.launcher, "g++"])}
    with contextlib.chdir(tree):
        timing = time_call(bash(build.timed), {**tool.environment(), **compilers})
    if not isinstance(tool, MlwrapTool):
        return timing
    tool.start_daemon()
    daemon_ms = tool.daemon_cpu_ms()
    tool.stop_daemon()
    return Timing(timing.wall_ms, timing.cpu_ms + daemon_ms)


def _time_commands(tool: MlwrapTool, unit: Path, folder: Path) -> Iterator[dict[str, str]]:
    tool.start_daemon()
    say(f"The cache: {tool.ask('cache', 'show')}")
    for words in (["stats"], ["explain", str(unit)], ["cache", "show"], ["config"], ["doctor"],
                  ["model", "list"], ["report", "--all", "-o", f"{folder}/page.html"]):
        times = [time_call([*tool.launcher, *words], tool.environment()).wall_ms
                 for _ in range(_COMMAND_RUNS)]
        yield {"Command": words[0], "Median ms": f"{statistics.median(times):.1f}"}
    tool.stop_daemon()


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="bench/survey",
        description="Times each build with plain gcc, mlwrap and ccache in turns, from an empty "
                    "state and again warm. A cell has the median speed against gcc: by the wall, "
                    "and by CPU time with the daemon's.")
    add_parts_option(parser, BUILDS)
    parser.add_argument("--commands", nargs=2, type=absolute_path, metavar=("STATE", "SOURCE"),
                        help="instead, time mlwrap's commands on the state that a build has left")
    add_location_options(parser)
    options = parser.parse_args()
    require_known(parser, "part", options.parts, BUILDS)
    return options
