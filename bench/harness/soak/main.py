"""bench/soak: the command line, the builds and their checks."""

import argparse
import collections
import json
import random
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any

from ..mlwrap import Mlwrap
from ..report import table
from ..shell import BenchError, capture, clean_environment, remove
from ..workspace import add_location_options, positive_int
from . import clock
from .advice import Advice
from .faults import Faults
from .project import Project

_LONGEST_COMPILE_SECONDS = 120
_LOST_HITS = "rounds after which hits did not come back"
_SHOWN_COUNTERS = ("hits", "slice_hits", "misses", "sliced", "precompiled", "tuned")


class Soak:
    def __init__(self, folder: Path, options: argparse.Namespace) -> None:
        self.options, self.dice = options, random.Random(options.seed)
        self.furthest_ns = 0
        self.mlwrap, self.state = Mlwrap(options.mlwrap), folder / "state"
        self.project = Project(folder / "project", self.dice)
        self.faults = Faults(self.state, random.Random(options.seed))
        self.counts: collections.Counter[str] = collections.Counter()
        self.env = clean_environment() | {
            "MLWRAP_DIR": str(self.state), "MLWRAP_REMOTE": f"file://{folder}/remote",
            "MLWRAP_SLICE": "always", "MLWRAP_PRECOMPILE": "always"}
        self.advice: Advice | None = None
        self.build_seconds = 1.0

    def add_advice(self) -> None:
        self.advice = Advice(self.state.parent, self.mlwrap, random.Random(self.options.seed))
        self.env |= self.advice.env

    def round(self) -> None:
        if self.advice:
            command, ending = self.advice.interrupt()
            self.counts.update([f"command: {command}", f"commands {ending}"])
        for _ in range(self.dice.randint(1, 3)):
            self.counts[f"change: {self.project.change()}"] += 1
        if self.options.clock and self.dice.random() < 0.5:
            self._jump("between builds")
        policy = self.dice.choice(("exact", "full", "full", "balanced"))
        # What a build makes of a file that changes under it is anyone's guess, but it must not
        # mislead the next.
        if self.dice.random() < 0.2:
            self._build(policy, meddling=True)
        self._build(policy, meddling=False)
        if self.options.clock and self.dice.random() < 0.5:
            # Files from the future are not stored, since a file server may be writing them now.
            clock.set_clock(max(self.furthest_ns, time.time_ns()))
            self.counts["rounds with hits checked"] += 1
            if not all(self._hits_again(source, policy) for source in self.project.sources()):
                self.counts[_LOST_HITS] += 1
        self._check(policy)

    def _jump(self, when: str) -> None:
        self.furthest_ns = max(self.furthest_ns, time.time_ns())
        self.counts.update([f"jump: {clock.jump(self.dice)}", f"jumps {when}"])

    def _hits_again(self, source: str, policy: str) -> bool:
        """A jump may cost a miss, and a file may need two seconds to settle."""
        for pause in (0, 3, 0):
            time.sleep(pause)
            before = self.stats()["hits"]
            self._compile(source, policy, "ours/again")
            if self.stats()["hits"] > before:
                return True
        return False

    def stats(self) -> dict[str, Any]:
        return dict(json.loads(self.mlwrap.call(self.state, "stats", "--json")))

    def _build(self, policy: str, meddling: bool) -> None:
        self._empty("ours")
        start = time.monotonic()
        with ThreadPoolExecutor(self.options.jobs) as pool:
            # With more jobs than sources, some compile the same at once.
            sources = self.project.sources()
            jobs = [pool.submit(self._compile, sources[number % len(sources)], policy,
                                "ours" if number < len(sources) else f"ours/{number}")
                    for number in range(max(len(sources), self.options.jobs))]
            time.sleep(self.dice.random() * 0.06)
            if meddling:
                self.project.edit_header()
                self.counts["change: during a build"] += 1
            if self.options.faults:
                self.counts[f"fault: {self.faults.strike()}"] += 1
            if self.options.clock:
                running = wait(jobs, self.dice.random() * self.build_seconds).not_done
                self._jump("during builds" if running else "between builds")
            for job in jobs:
                job.result()
        self.build_seconds = time.monotonic() - start
        if self.advice:
            self.advice.check(self.faults.state_deleted)

    def _compile(self, source: str, policy: str, folder: str) -> None:
        (self.project.folder / folder).mkdir(exist_ok=True)
        with subprocess.Popen([self.mlwrap.program, *self.project.command(source, folder)],
                              cwd=self.project.folder, env=self.env | {"MLWRAP_POLICY": policy},
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as wrapper:
            self.faults.wrappers.add(wrapper.pid)
            try:
                messages, _ = wrapper.communicate(timeout=_LONGEST_COMPILE_SECONDS)
            except subprocess.TimeoutExpired as error:
                wrapper.kill()
                raise BenchError(f"{source} hangs") from error
            finally:
                self.faults.wrappers.discard(wrapper.pid)
        if wrapper.returncode != 0 and wrapper.pid in self.faults.killed:
            self._compile(source, policy, folder)
        elif wrapper.returncode != 0 or messages:
            raise BenchError(f"{source} ends with {wrapper.returncode}: {messages.decode()}")

    def _check(self, policy: str) -> None:
        folder = self.project.folder
        self._empty("plain")
        with ThreadPoolExecutor(self.options.jobs) as pool:
            list(pool.map(lambda source: capture(self.project.command(source, "plain"), folder,
                                                 clean_environment()), self.project.sources()))
        for ours in folder.glob("ours/**/*.d" if policy == "balanced" else "ours/**/*.[do]"):
            if ours.read_bytes() != (folder / "plain" / ours.name).read_bytes():
                raise BenchError(f"under {policy}, {ours} is not plain gcc's")
        if policy == "balanced" and self._output("ours") != self._output("plain"):
            raise BenchError("the program prints something else")
        self.counts["objects checked"] += len(self.project.sources())

    def _output(self, side: str) -> bytes:
        folder = self.project.folder
        capture(["gcc", "main.c", *sorted(folder.glob(f"{side}/*.o")), "-o", "program"], folder)
        return capture([folder / "program"])

    def _empty(self, name: str) -> None:
        remove(self.project.folder / name)
        (self.project.folder / name).mkdir()


def main() -> int:
    options = _parse_arguments()
    Mlwrap(options.mlwrap).require()
    if options.clock and not clock.in_guest():
        return clock.run_in_guest([sys.executable, *sys.argv],
                                  (options.rounds + 2) * _LONGEST_COMPILE_SECONDS)
    folder = Path(tempfile.mkdtemp(prefix="mlwrap-soak.")).resolve()
    soak = Soak(folder, options)
    try:
        if options.faults:
            soak.add_advice()
        for number in range(options.rounds):
            try:
                soak.round()
            except BenchError as error:
                raise BenchError(f"round {number}, kept in {folder}: {error}") from error
        stats = soak.stats()
    finally:
        soak.mlwrap.stop_daemon(soak.state)
    # Faults take the counters with them.
    soak.counts.update({} if options.faults else {name: stats[name] for name in _SHOWN_COUNTERS})
    print("\n".join(table([{"What": name, "Count": str(count)}
                           for name, count in sorted(soak.counts.items())])))
    if _LOST_HITS in soak.counts:
        raise BenchError(f"hits did not come back; unstored: {stats['unstored_reasons']}; "
                         f"kept in {folder}")
    remove(folder)
    return 0


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="bench/soak",
        description="Changes a small project at random, builds it in parallel, and checks each "
                    "object against a fresh compile. Exits with 1 at the first difference.")
    parser.add_argument("--rounds", type=positive_int, default=1000, metavar="N",
                        help="builds to check (default: %(default)s)")
    parser.add_argument("--seed", type=positive_int, default=1, metavar="N",
                        help="decides the changes and the faults (default: 1)")
    parser.add_argument("--jobs", type=positive_int, default=4, metavar="N",
                        help="compiles at once (default: %(default)s)")
    trouble = parser.add_mutually_exclusive_group()
    trouble.add_argument("--faults", action="store_true",
                         help="also kill or stop a process, or damage the state, in each build, "
                              "and kill the commands that write profiles, pins and models")
    trouble.add_argument("--clock", action="store_true",
                         help="run in User-mode Linux, and make that guest's clock jump")
    add_location_options(parser)
    return parser.parse_args()
