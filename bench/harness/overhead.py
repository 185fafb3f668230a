"""bench/overhead: the latency of a call that the wrapper only passes through."""

import argparse
import statistics
import tempfile
from pathlib import Path

from .fetch import newest_ccache
from .mlwrap import Mlwrap
from .report import table
from .shell import Env, clean_environment
from .spawn import time_call
from .workspace import add_location_options, positive_int

_WARM_UP_ROUNDS = 10


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="bench/overhead",
        description="Times `gcc --version` plain, through mlwrap and through ccache, in turns.")
    parser.add_argument("--runs", type=positive_int, default=500, metavar="N",
                        help="calls of each command (default: %(default)s)")
    add_location_options(parser)
    options = parser.parse_args()
    mlwrap = Mlwrap(options.mlwrap)
    mlwrap.require()
    launchers: dict[str, list[str]] = {"gcc": [], "mlwrap gcc": [str(mlwrap.program)]}
    if ccache := newest_ccache(options.work):
        launchers["ccache gcc"] = [str(ccache)]

    with tempfile.TemporaryDirectory(prefix="mlwrap-bench.") as scratch:
        state = Path(scratch, "mlwrap")
        env = clean_environment() | {"MLWRAP_DIR": str(state), "CCACHE_DIR": f"{scratch}/ccache"}
        try:
            medians = _median_milliseconds(launchers, env, options.runs)
        finally:
            mlwrap.stop_daemon(state)

    print("\n".join(table([
        {"Command": f"`{name} --version`", "Median ms": f"{median:.2f}",
         "Added ms": "" if name == "gcc" else f"{median - medians['gcc']:+.2f}"}
        for name, median in medians.items()])))
    return 0


def _median_milliseconds(launchers: dict[str, list[str]], env: Env, runs: int) -> dict[str, float]:
    samples: dict[str, list[float]] = {name: [] for name in launchers}
    for _ in range(_WARM_UP_ROUNDS + runs):
        for name, launcher in launchers.items():
            samples[name].append(time_call([*launcher, "gcc", "--version"], env).wall_ms)
    return {name: statistics.median(times[_WARM_UP_ROUNDS:]) for name, times in samples.items()}
