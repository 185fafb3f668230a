"""Where things live: the checkout, and the work folder outside it."""

import argparse
import os
from collections.abc import Collection, Iterable
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
WORKLOADS = CHECKOUT / "bench" / "workloads"
SHIMS = CHECKOUT / "bench" / "shims"


def absolute_path(text: str) -> Path:
    return Path(text).expanduser().absolute()


def add_location_options(parser: argparse.ArgumentParser) -> None:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    parser.add_argument("--mlwrap", type=absolute_path, metavar="PATH",
                        default=CHECKOUT / "build" / "bin" / "mlwrap",
                        help="the program to measure (default: build/bin/mlwrap)")
    parser.add_argument("--work", type=absolute_path, metavar="FOLDER",
                        default=cache / "mlwrap-bench",
                        help="holds sources, builds and profiles (default: %(default)s)")


def add_parts_option(parser: argparse.ArgumentParser, parts: Collection[str]) -> None:
    parser.add_argument("--parts", type=lambda text: set(text.split(",")), metavar="A,B",
                        default=set(parts), help=f"among {', '.join(parts)} (default: all)")


def positive_int(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive whole number")
    return int(text)


def require_known(parser: argparse.ArgumentParser, kind: str, chosen: Iterable[str],
                  known: Collection[str]) -> None:
    for name in set(chosen).difference(known):
        parser.error(f"unknown {kind} {name!r}: choose from {', '.join(known)}")
