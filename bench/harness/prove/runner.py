"""Judges cases in parallel."""

import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from ..shell import remove, say
from .compilers import Compiler
from .journal import Journal
from .part import FAULT, Case, Verdict

_PROGRESS_EVERY = 100


def judge_all(cases: Sequence[Case], variants: Sequence[Compiler], journal: Journal, folder: Path,
              jobs: int) -> None:
    """Leaves out what the journal has. The files of a case stay in `folder` if it has a fault."""
    pending = [case for case in cases if case.name not in journal.verdicts]
    pool = ThreadPoolExecutor(jobs)
    try:
        futures = {pool.submit(_judge, case, variants, folder): case for case in pending}
        # Only this thread records, so a case whose processes an interrupt killed is no fault.
        for done, future in enumerate(as_completed(futures), len(cases) - len(pending) + 1):
            journal.add(futures[future].name, future.result())
            if done % _PROGRESS_EVERY == 0:
                say(f"  {done} of {len(cases)}")
    finally:
        pool.shutdown(cancel_futures=True)


def _judge(case: Case, variants: Sequence[Compiler], parent: Path) -> list[Verdict]:
    folder = parent / re.sub(r"[/ ]", "_", case.name)
    remove(folder)
    folder.mkdir(parents=True)
    verdicts = case.judge(variants, folder)
    if all(verdict.outcome != FAULT for verdict in verdicts):
        remove(folder)
    return verdicts
