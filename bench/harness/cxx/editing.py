"""Small edits to sources."""

import contextlib
import os
import time
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

# mlwrap distrusts a file that has only just been written.
_AGE_SECONDS = 2
# The declaration is for projects that build with -Wmissing-declarations.
_FUNCTION = """
unsigned {name}(const char* text);
unsigned {name}(const char* text) {{
  unsigned hash = {number};
  while (*text) hash = hash * 31 + static_cast<unsigned char>(*text++);
  return hash;
}}
"""


def edit(sources: Iterable[Path], number: int) -> None:
    """Appends a function to each. Its name depends on `number` and the path, so that all link."""
    for source in sources:
        name = f"edit_{number}_{zlib.crc32(bytes(source)):x}"
        with source.open("a") as text:
            text.write(_FUNCTION.format(name=name, number=number))
    time.sleep(_AGE_SECONDS)


@contextlib.contextmanager
def restoring(sources: Iterable[Path]) -> Iterator[None]:
    """Afterwards puts back their contents and times."""
    originals = [(source, source.read_bytes(), source.stat()) for source in sources]
    try:
        yield
    finally:
        for source, content, status in originals:
            source.write_bytes(content)
            os.utime(source, ns=(status.st_atime_ns, status.st_mtime_ns))
