"""Unpacks GCC's tests, and reads the options that they ask for."""

import fnmatch
import re
import tempfile
from pathlib import Path

from ..fetch import install_packages
from ..shell import BenchError, capture, say

_ARCHIVES = Path("/usr/src/gcc-12")
_FOLDERS = ("gcc.c-torture/execute", "gcc.dg", "c-c++-common")
_DIRECTIVE = re.compile(r'\{\s*dg-(additional-)?options\s+(?:\{\s*)?"([^"]*)"'
                        r"(?:\s*\{\s*target\s(.*)\})?")
_TARGET = "x86_64-pc-linux-gnu"
_EFFECTIVE_TARGETS = {"c", "fpic", "int32plus", "lp64", "ptr32plus", "signal"}
# mlwrap passes a call with one of these through, which would prove nothing.
_DUMPS = ("-fdump-", "-fopt-info", "-save-temps", "--save-temps")

# The tests predate C23, and the errors that GCC 14 made of old warnings.
DIALECT = ("-std=gnu17", "-fpermissive")


def testsuite(work: Path) -> Path:
    tree = work / "gcc-testsuite"
    if tree.is_dir():
        return tree
    install_packages(["gcc-12-source", "xz-utils"])
    archive = next(_ARCHIVES.glob("gcc-12*.tar.xz"), None)
    if not archive:
        raise BenchError(f"gcc-12-source left no archive in {_ARCHIVES}")
    say("Unpacking GCC's tests")
    with tempfile.TemporaryDirectory(dir=work, prefix=".unpack.") as scratch:
        capture(["tar", "-xf", archive, "-C", scratch, "--no-same-owner", "--strip-components=2",
                 "--wildcards", *(f"*/gcc/testsuite/{folder}" for folder in _FOLDERS)])
        Path(scratch, "testsuite").rename(tree)
    return tree


def options_of(test: Path) -> list[str]:
    """The last `dg-options` that applies, then each `dg-additional-options` that does."""
    options: list[str] = []
    additions: list[str] = []
    for additional, words, selector in _DIRECTIVE.findall(test.read_text(errors="replace")):
        if selector and not _selects(selector):
            continue
        if additional:
            additions += words.split()
        else:
            options = words.split()
    return [word for word in options + additions if not word.startswith(_DUMPS)]


def _selects(selector: str) -> bool:
    """Reads only a list of alternatives. A wrong answer gives the oracle the same options."""
    if "!" in selector or "&&" in selector:
        return False
    return any(word in _EFFECTIVE_TARGETS or fnmatch.fnmatch(_TARGET, word)
               for word in re.findall(r"[^\s{}|]+", selector))
