"""Whether two objects have the same code and data."""

import re
from pathlib import Path

from ..shell import capture

# As in `key.12`, which GCC numbers through the whole unit.
_LABEL_NUMBER = re.compile(rb"(?<=[A-Za-z_0-9])\.\d+\b")


def same_code_and_data(one: Path, other: Path) -> bool:
    return one.read_bytes() == other.read_bytes() or _contents(one) == _contents(other)


def _contents(path: Path) -> list[bytes]:
    """Each section's bytes and relocations, and the symbols in any order."""
    sections = capture(["objdump", "--full-contents", "--reloc", path]).splitlines()[2:]
    symbols = capture(["objdump", "--syms", path]).splitlines()[2:]
    return ([_LABEL_NUMBER.sub(b"", line) for line in sections]
            + sorted(_LABEL_NUMBER.sub(b"", line) for line in symbols))
