"""bench/report: a real build's timeline, repeated under other names until it is very long."""

import argparse
import itertools
import json
import tempfile
from pathlib import Path

from .fetch import install_packages
from .mlwrap import Mlwrap
from .report import table
from .shell import capture, clean_environment, run_timed
from .workspace import CHECKOUT, absolute_path, add_location_options, positive_int

# docs/formats/timeline.md has the layout.
_MARK = bytes(range(0xFF, 0xF4, -1))


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="bench/report", description="Times making a report, and using it in Chromium.")
    parser.add_argument("state", type=absolute_path, metavar="FOLDER",
                        help="the state of one build, as `bench/run` leaves it")
    parser.add_argument("--units", type=positive_int, default=30_000, metavar="N",
                        help="default: %(default)s")
    add_location_options(parser)
    options = parser.parse_args()
    Mlwrap(options.mlwrap).require()
    install_packages(("chromium", "chromium-driver", "python3-selenium", "time"))
    with tempfile.TemporaryDirectory(prefix="mlwrap-bench.") as name:
        scratch = Path(name)
        timeline = (options.state / "timeline-1").read_bytes()
        (scratch / "timeline-1").write_bytes(_repeated(timeline, options.units))
        cost = run_timed([options.mlwrap, "report", "--all", "-o", "page.html"], scratch,
                         clean_environment() | {"MLWRAP_DIR": name}, scratch / "log")
        page = scratch / "page.html"
        shown = json.loads(capture(
            ["/usr/bin/python3", CHECKOUT / "tests" / "report" / "browse.py", page, "a"]))
        print("\n".join(table([
            {"Units": shown["text"]["figures"].split()[1], "Made in, s": f"{cost.wall_seconds:.1f}",
             "Peak MB": str(cost.peak_rss_kb >> 10), "Page, MB": str(page.stat().st_size >> 20)}
            | {f"{step}, s": str(seconds) for step, seconds in shown["seconds"].items()}])))
    return 0


def _repeated(timeline: bytes, units: int) -> bytes:
    records = [_take_number(record) for record in timeline.split(_MARK)[1:]]
    span = max(records)[0] - min(records)[0] + 1
    copies = (_MARK + _number(start + copy * span) + rest.replace(b"/tree/", b"/%04d/" % copy, 2)
              for copy in itertools.count() for start, rest in records)
    return b"".join(itertools.islice(copies, units))


def _take_number(record: bytes) -> tuple[int, bytes]:
    size = next(place for place, byte in enumerate(record) if byte < 0x80) + 1
    return sum((byte & 0x7F) << (7 * i) for i, byte in enumerate(record[:size])), record[size:]


def _number(value: int) -> bytes:
    return bytes([value]) if value < 0x80 else bytes([value & 0x7F | 0x80]) + _number(value >> 7)
