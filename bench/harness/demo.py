"""scripts/demo: compiles SQLite plain and through mlwrap, and prints the times."""

import argparse

from .build import Builder
from .databases import SQLITE
from .execute import ensure_profile
from .mlwrap import Mlwrap
from .shell import BenchError, exit_with, remove
from .site import Site
from .variants import BASELINE, VARIANTS, Variant
from .workspace import add_location_options


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="scripts/demo", description="Compiles SQLite plain and through mlwrap.")
    add_location_options(parser)
    options = parser.parse_args()
    mlwrap = Mlwrap(options.mlwrap)
    mlwrap.require()
    builder = Builder(mlwrap)
    site = Site(SQLITE, options.work)

    with site.opened():
        print("Compiling SQLite (sqlite3.c) at -O2, each time from an empty state.\n")
        plain = _show_build("gcc", builder, site, BASELINE)
        _show_build("mlwrap gcc", builder, site, VARIANTS["model"], plain)
        print("\nA profile tells mlwrap which functions are hot and deserve every pass.",
              flush=True)
        try:
            remove(site.profile)
            ensure_profile(site, mlwrap)
        except BenchError as error:
            print(f"Skipping that part, because no profile could be recorded here: {error}")
        else:
            print()
            _show_build("mlwrap gcc, with the profile", builder, site, VARIANTS["profile"], plain)

    print(f'\nTry it on your own project:      make CC="{mlwrap.program} gcc"')
    print("See what it costs at run time:   bench/run sqlite")
    return 0


def _show_build(label: str, builder: Builder, site: Site, variant: Variant,
                plain_seconds: float | None = None) -> float:
    print(f"  {label:<30}", end="", flush=True)
    seconds = builder.build(site, variant).cost.wall_seconds
    verdict = f"   {plain_seconds / seconds:.1f}x the speed of gcc" if plain_seconds else ""
    print(f"{seconds:5.1f} s{verdict}", flush=True)
    return seconds


if __name__ == "__main__":
    exit_with(main)
