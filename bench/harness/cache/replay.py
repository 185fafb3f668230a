"""Runs recorded compile commands through the tools."""

import contextlib
import itertools
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from ..shell import capture
from ..spawn import Timing, time_call
from .tools import Tool
from .tree import CORES
from .units import Unit

# A daemon stores results and commits its index after the call has returned.
_SETTLE_SECONDS = 1.0


def run_untimed(tool: Tool, units: Sequence[Unit]) -> None:
    def run(unit: Unit) -> None:
        unit.clean()
        capture([*tool.launcher, *unit.argv], unit.folder, {**unit.env, **tool.settings})

    with ThreadPoolExecutor(CORES) as pool:
        list(pool.map(run, units))


def time_in_turns(tools: Sequence[Tool], units: Sequence[Unit], outcome: str,
                  rounds: int = 1) -> list[list[Timing]]:
    """Gives each tool's timings, which pair up by position. All calls must end in `outcome`.

    Every unit goes through all tools back to back, in an order that is reversed each time. A call's
    CPU time includes all that the tool's daemon uses until that tool's next call.
    """
    for tool in tools:
        tool.start_daemon()
        tool.zero_counts()
    time.sleep(_SETTLE_SECONDS)
    calls: dict[Tool, list[Timing]] = {tool: [] for tool in tools}
    daemon_ms: dict[Tool, list[float]] = {tool: [] for tool in tools}
    for lap in range(rounds):
        for turn, unit in enumerate(units, start=lap):
            for tool in reversed(tools) if turn % 2 else tools:
                daemon_ms[tool].append(tool.daemon_cpu_ms())
                calls[tool].append(_time_unit(tool, unit))
        if lap in (0, rounds - 1):  # early too, since rounds of unexpected misses take long
            for tool in tools:
                tool.require(outcome, len(calls[tool]))
    time.sleep(_SETTLE_SECONDS)
    for tool in tools:
        daemon_ms[tool].append(tool.daemon_cpu_ms())
    return [[Timing(call.wall_ms, call.cpu_ms + after - before)
             for call, (before, after) in zip(calls[tool], itertools.pairwise(daemon_ms[tool]))]
            for tool in tools]


def _time_unit(tool: Tool, unit: Unit) -> Timing:
    unit.clean()
    with contextlib.chdir(unit.folder):
        return time_call([*tool.launcher, *unit.argv], {**unit.env, **tool.settings})
