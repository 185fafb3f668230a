"""Builds one project under several variants in alternation, then examines each build."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from .build import Builder
from .execute import count_instructions, ensure_profile, run_own_tests, time_in_pairs
from .objects import differing_answers, differing_objects, extra_undefined_symbols
from .results import Result
from .shell import BenchError, say
from .site import Site
from .variants import BASELINE, Variant


@dataclass(frozen=True)
class Comparison:
    builder: Builder
    variants: Sequence[Variant]  # the baseline first
    rounds: int
    run_workloads: bool
    check: bool
    wall_pairs: int = 0

    def measure(self, site: Site) -> list[Result]:
        """Returns a result a variant. Trouble with one of them is its fault, and stops no other."""
        results = {variant: Result(variant.name) for variant in self.variants}
        for index in range(self.rounds):
            # Back and forth, so that no variant always runs at the same distance from the baseline.
            for variant in reversed(self.variants) if index % 2 else self.variants:
                if not results[variant].faults:
                    with _noting_faults(variant, results[variant]):
                        self._build(site, variant, results[variant])
        for variant, result in results.items():
            if result.faults:
                continue
            if variant.wrapped:
                _compare_objects(site, variant, result)
            if self.run_workloads:
                _run_workloads(site, variant, result)
            if variant.wrapped and result.instructions:
                result.wall_pairs = time_in_pairs(site, variant, self.wall_pairs)
            if self.check and variant.wrapped and site.project.check:
                self._check(site, variant, result)
        return list(results.values())

    def _build(self, site: Site, variant: Variant, result: Result) -> None:
        if variant.profiled:
            ensure_profile(site, self.builder.mlwrap)
        build = self.builder.build(site, variant)
        result.builds.append(build)
        say(f"{site.project.name}: round {len(result.builds)} of {self.rounds}: "
            f"{variant.name} took {build.cost.cpu_seconds:.1f} s of CPU")

    def _check(self, site: Site, variant: Variant, result: Result) -> None:
        say(f"{site.project.name}: running the project's tests on {variant.name}")
        earlier_faults = len(result.faults)
        for name in differing_answers(site, variant, self.builder.launcher(variant)):
            result.faults.append(f"configure's answers differ from plain gcc's in {name}")
        with _noting_faults(variant, result):
            run_own_tests(site, variant)
        result.check_passed = len(result.faults) == earlier_faults


def _compare_objects(site: Site, variant: Variant, result: Result) -> None:
    result.extra_symbols = extra_undefined_symbols(site, variant)
    result.faults += [f"extra undefined symbol in {entry}" for entry in result.extra_symbols]
    if variant.policy == "exact":
        result.differing_objects = differing_objects(site, variant)
        result.faults += [f"{name} differs from plain gcc's" for name in result.differing_objects]


def _run_workloads(site: Site, variant: Variant, result: Result) -> None:
    say(f"{site.project.name}: counting the instructions of {variant.name}")
    for workload in site.project.workloads:
        with _noting_faults(variant, result):
            plain = count_instructions(site, BASELINE, workload)
            ours = count_instructions(site, variant, workload)
            if ours.output_digest != plain.output_digest:
                raise BenchError(f"workload {workload.name} printed something else "
                                 "than with plain gcc")
            result.instructions[workload.name] = ours.instructions


@contextlib.contextmanager
def _noting_faults(variant: Variant, result: Result) -> Iterator[None]:
    try:
        yield
    except BenchError as error:
        if variant == BASELINE:
            raise  # Without it there is nothing to compare with.
        say(f"{variant.name}: {str(error).splitlines()[0]}")
        result.faults.append(str(error))
