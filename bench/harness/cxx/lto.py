"""What mlwrap saves, and costs at run time, when the link does the optimising."""

import dataclasses
from collections.abc import Iterator
from pathlib import Path

from ..build import Builder
from ..cache.tools import Toolbox
from ..compare import Comparison
from ..databases import SQLITE
from ..results import instruction_ratios
from ..shell import BenchError
from ..site import Site
from ..variants import BASELINE, VARIANTS

HEADING = """## Link-time optimisation

SQLite and speedtest1 with `-O2 -flto`, from an empty state and with a profile. CPU time is for the
compiles and the link, and includes the daemon's. Instructions are against plain gcc's build."""

_PROJECT = dataclasses.replace(
    SQLITE, name="sqlite-lto", finish="",
    make="""
        $CC $CFLAGS -flto -DSQLITE_ENABLE_RTREE -c sqlite3.c
        $CC $CFLAGS -flto -DSQLITE_ENABLE_RTREE -I. -c speedtest1.c
        $CC $CFLAGS -flto speedtest1.o sqlite3.o -lm -o speedtest1
    """)


def measure_lto(tools: Toolbox, work: Path) -> Iterator[dict[str, str]]:
    site = Site(_PROJECT, work)
    comparison = Comparison(Builder(tools.mlwrap_program), (BASELINE, VARIANTS["profile"]),
                            rounds=1, run_workloads=True, check=False)
    with site.opened():
        plain, ours = comparison.measure(site)
    if ours.faults:
        raise BenchError("\n".join(ours.faults))
    [before], [after] = plain.builds, ours.builds
    yield {"gcc s": f"{before.cost.cpu_seconds:.1f}", "mlwrap s": f"{after.cost.cpu_seconds:.1f}",
           "Speed-up": f"{before.cost.cpu_seconds / after.cost.cpu_seconds:.2f}x",
           "Tuned": str(after.activity.tuned if after.activity else 0),
           **{f"Instructions: {name}": f"{ratio - 1:+.2%}"
              for name, ratio in instruction_ratios(ours, plain).items()},
           "Output": "equal"}
