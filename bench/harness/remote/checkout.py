"""A small generated C project, whose one header comes in several variants."""

from pathlib import Path

from ..cache.units import Unit
from ..shell import clean_environment, remove

VARIANTS = 5

_UNITS = 10
# The variants are equally long, so only their content tells them apart. Each changes every object.
_HEADER = "#include <stddef.h>\n#define FACTOR 10%d\n"
_SOURCE = """#include "shared.h"

size_t hash_%d(const char *text) {
  size_t hash = 0;
  while (*text) hash = hash * FACTOR + (size_t)*text++;
  return hash;
}
"""


def write_checkout(folder: Path, variant: int) -> list[Unit]:
    remove(folder)
    folder.mkdir(parents=True)
    (folder / "shared.h").write_text(_HEADER % variant)
    env = clean_environment() | {"PWD": str(folder)}
    units = []
    for number in range(_UNITS):
        source = f"unit{number}.c"
        (folder / source).write_text(_SOURCE % number)
        units.append(Unit(source, ("gcc", "-O2", "-c", source, "-o", f"unit{number}.o"), env))
    return units
