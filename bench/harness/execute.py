"""Runs a built project: to count its instructions, to profile it, or to test it."""

import contextlib
import dataclasses
import hashlib
import json
import os
import re
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from .fetch import install_packages
from .inputs import generated_inputs
from .mlwrap import Mlwrap
from .objects import object_digests
from .project import Workload
from .shell import BenchError, bash, capture, clean_environment, run_logged, say
from .site import Site
from .variants import BASELINE, Variant
from .workspace import WORKLOADS

_VALGRIND = ("valgrind --tool=cachegrind --cache-sim=no --vgdb=no "
             "--cachegrind-out-file=/dev/null --log-file=valgrind.%p.log")


@dataclass(frozen=True)
class Count:
    instructions: int
    output_digest: str


def count_instructions(site: Site, variant: Variant, workload: Workload) -> Count:
    """Runs the workload under Valgrind. The baseline's count is remembered between invocations."""
    if variant != BASELINE:
        return _count(site, variant, workload)
    memo = site.folder / "counts" / f"{_baseline_key(site, workload)}.json"
    if not memo.exists():
        count = _count(site, variant, workload)
        memo.parent.mkdir(exist_ok=True)
        memo.write_text(json.dumps(dataclasses.asdict(count)))
    return Count(**json.loads(memo.read_text()))


def time_in_pairs(site: Site, variant: Variant, count: int) -> list[tuple[float, float]]:
    """Wall times of the counted workloads: the baseline's, then the variant's, in either order."""
    def seconds(built: Variant) -> float:
        total = 0.0
        for workload in site.project.workloads:
            with scratch(site, built, workload) as (folder, env):
                start = time.perf_counter()
                capture(bash(f"exec >/dev/null\n{workload.script}"), folder, env)
                total += time.perf_counter() - start
        return total

    pairs = []
    for index in range(count):
        order = (variant, BASELINE) if index % 2 else (BASELINE, variant)
        times = {built: seconds(built) for built in order}
        pairs.append((times[BASELINE], times[variant]))
    return pairs


def ensure_profile(site: Site, mlwrap: Mlwrap) -> None:
    """Records the plain build's profile, unless there is one already."""
    if site.profile.exists():
        return
    install_packages(["linux-perf"])
    say(f"{site.project.name}: recording a profile")
    workload = site.project.profile
    state = site.state("record")
    state.parent.mkdir(exist_ok=True)
    unfinished = site.profile.with_suffix(".new")
    with scratch(site, BASELINE, workload) as (folder, env):
        try:
            run_logged([mlwrap.program, "profile", "record", "-o", unfinished, "--",
                        *bash(f"exec >/dev/null\n{workload.script}")],
                       folder, clean_environment() | env | {"MLWRAP_DIR": str(state)},
                       site.new_log("record"))
        finally:
            mlwrap.stop_daemon(state)
    unfinished.rename(site.profile)


def run_own_tests(site: Site, variant: Variant) -> None:
    check = Workload("check", site.project.check, size=1)
    with scratch(site, variant, check) as (folder, env):
        run_logged(bash(check.script), folder, env, site.new_log(f"check-{variant.name}"))


def workload_environment(site: Site, workload: Workload) -> dict[str, str]:
    """The script's whole environment, the same for every variant. $COUNT is empty."""
    return {"PATH": os.environ["PATH"], "LC_ALL": "C", "TZ": "UTC", "COUNT": "",
            "N": str(workload.size), "TREE": str(site.tree), "WORKLOADS": str(WORKLOADS),
            "INPUTS": str(generated_inputs(site.work, small=workload.small_inputs))}


@contextlib.contextmanager
def scratch(site: Site, variant: Variant,
            workload: Workload) -> Iterator[tuple[Path, dict[str, str]]]:
    """Points $TREE at the variant's build, and yields an empty folder and the environment."""
    site.select(variant)
    with tempfile.TemporaryDirectory(prefix="mlwrap-bench.") as folder:
        yield Path(folder), workload_environment(site, workload)


def _count(site: Site, variant: Variant, workload: Workload) -> Count:
    install_packages(["valgrind"])
    with scratch(site, variant, workload) as (folder, env):
        output = capture(bash(workload.script), folder, env | {"COUNT": _VALGRIND})
        logs = "".join(log.read_text() for log in folder.glob("valgrind.*.log"))
    totals = re.findall(r"I\s+refs:\s+([\d,]+)", logs)
    if not totals or not output:
        raise BenchError(f"workload {workload.name} gave no instruction count or no output")
    return Count(sum(int(total.replace(",", "")) for total in totals),
                 hashlib.sha256(output).hexdigest())


def _baseline_key(site: Site, workload: Workload) -> str:
    """Changes whenever the code that runs, or what it runs on, does."""
    scripts = [path.read_bytes() for path in sorted(WORKLOADS.iterdir()) if path.is_file()]
    facts = (workload, site.project.finish, scripts, generated_inputs(site.work).name,
             object_digests(site, BASELINE))
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]
