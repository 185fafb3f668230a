"""Compares the objects of one pass over the units with those of another."""

from collections.abc import Sequence

from ..cache.units import Unit
from ..shell import BenchError


def read_objects(units: Sequence[Unit]) -> list[bytes]:
    return [unit.object.read_bytes() for unit in units]


def wrong_objects(units: Sequence[Unit], expected: Sequence[bytes]) -> list[str]:
    return [str(unit.object) for unit, actual, right in zip(units, read_objects(units), expected)
            if actual != right]


def require_none(wrong: Sequence[str]) -> None:
    if wrong:
        raise BenchError(f"{len(wrong)} objects are wrong, among them {', '.join(wrong[:3])}")
