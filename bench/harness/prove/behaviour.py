"""Judges whether a program does through mlwrap what its plain build does."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..shell import Argv, capture
from .compilers import PLAIN, Compiler
from .part import FAULT, SKIPPED, Verdict
from .process import Ending, run_program

_SAME_CODE = "Passed, with plain gcc's code"
_OTHER_CODE = "Passed, with other code"
OUTCOMES = (_OTHER_CODE, _SAME_CODE)

# Cheap modes may be much slower, so a variant gets this many times the plain build's limit.
_PATIENCE = 20


@dataclass(frozen=True)
class Program:
    source: Path
    options: Argv
    cpu_seconds: int
    helpers: Sequence[Path] = ()  # further sources, which plain gcc compiles

    def judge(self, variants: Sequence[Compiler], folder: Path) -> list[Verdict]:
        if self._compile(PLAIN, folder).status != 0:
            return _skip(variants, "does not compile")
        if self._link(PLAIN, folder).status != 0:
            return _skip(variants, "does not link")
        expected = self._run(PLAIN, folder)
        if expected.status != 0:
            return _skip(variants, "times out" if expected.timed_out else "fails")

        plain_code = _code(PLAIN, folder)
        faults = {plain_code: ""}
        verdicts = []
        for variant in variants:
            compiled = self._compile(variant, folder)
            if compiled.status != 0:
                verdicts.append(Verdict(variant.name, FAULT, f"the compile: {compiled}"))
                continue
            code = _code(variant, folder)
            if code not in faults:
                faults[code] = self._fault(variant, folder, expected)
            passed = _SAME_CODE if code == plain_code else _OTHER_CODE
            verdicts.append(Verdict(variant.name, FAULT if faults[code] else passed, faults[code]))
        return verdicts

    def _compile(self, compiler: Compiler, folder: Path) -> Ending:
        return compiler.call([*self.options, "-c", self.source, "-o", f"{compiler.name}.o"], folder)

    def _link(self, compiler: Compiler, folder: Path) -> Ending:
        return PLAIN.call([*self.options, f"{compiler.name}.o", *self.helpers, "-lm",
                           "-o", compiler.name], folder)

    def _run(self, compiler: Compiler, folder: Path) -> Ending:
        patience = 1 if compiler is PLAIN else _PATIENCE
        return run_program(folder / compiler.name, self.cpu_seconds * patience, PLAIN.env)

    def _fault(self, variant: Compiler, folder: Path, expected: Ending) -> str:
        linked = self._link(variant, folder)
        if linked.status != 0:
            return f"the link: {linked}"
        ran = self._run(variant, folder)
        # A program that prints an address does not even agree with itself.
        if ran == expected or (ran.status == 0 and self._run(PLAIN, folder) != expected):
            return ""
        return f"the run: {ran}\nwith plain gcc: {expected}"


def _code(compiler: Compiler, folder: Path) -> bytes:
    """The object without the line in which mlwrap names its policy."""
    capture(["objcopy", "--remove-section=.comment", f"{compiler.name}.o", "code.o"], cwd=folder)
    return (folder / "code.o").read_bytes()


def _skip(variants: Sequence[Compiler], reason: str) -> list[Verdict]:
    return [Verdict(variant.name, SKIPPED, f"the plain build {reason}") for variant in variants]
