"""The mlwrap subcommands that the benchmarks rely on."""

import json
import os
from dataclasses import dataclass
from pathlib import Path

from .shell import BenchError, capture, clean_environment


@dataclass(frozen=True)
class Activity:
    """mlwrap's own account of a build."""

    hits: int
    misses: int
    bypasses: int
    retries: int
    tuned: int
    sliced: int
    daemon_cpu_seconds: float
    daemon_peak_rss_kb: int

    @property
    def units(self) -> int:
        return self.hits + self.misses


@dataclass(frozen=True)
class Mlwrap:
    program: Path

    def require(self) -> None:
        if not (self.program.is_file() and os.access(self.program, os.X_OK)):
            raise BenchError(f"there is no program at {self.program}: "
                             "run scripts/build, or pass --mlwrap PATH")

    def call(self, state: Path, *args: str | Path) -> str:
        env = clean_environment() | {"MLWRAP_DIR": str(state)}
        return capture([self.program, *args], env=env).decode()

    def activity(self, state: Path) -> Activity:
        # The daemon is asked first, so that it is not charged for answering `stats`.
        daemon = json.loads(self.call(state, "daemon", "status", "--json"))
        stats = json.loads(self.call(state, "stats", "--json"))
        if not daemon["running"] and stats["hits"] + stats["misses"] > 0:
            raise BenchError("the daemon did not last the build, so its CPU time is unknown")
        return Activity(stats["hits"], stats["misses"], stats["bypasses"], stats["retries"],
                        stats["tuned"], stats["sliced"],
                        daemon.get("cpu_seconds", 0.0), daemon.get("peak_rss_kb", 0))

    def stop_daemon(self, state: Path) -> None:
        if state.exists():
            self.call(state, "daemon", "stop")
