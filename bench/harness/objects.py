"""Compares a variant's finished tree with the baseline's."""

import hashlib
from pathlib import Path

from .shell import capture
from .site import Site
from .variants import BASELINE, Variant

# GCC may call these at any level, and requires them even of a freestanding environment.
_ALWAYS_PRESENT = frozenset({"memcpy", "memmove", "memset", "memcmp"})


def object_digests(site: Site, variant: Variant) -> dict[str, str]:
    """Maps each object that can be expected to repeat to a hash of its bytes."""
    tree = site.kept(variant)
    return {name: hashlib.sha256((tree / name).read_bytes()).hexdigest()
            for name in objects_in(tree)
            if not any(map(Path(name).match, site.project.unrepeatable_objects))}


def differing_objects(site: Site, variant: Variant) -> list[str]:
    plain, ours = object_digests(site, BASELINE), object_digests(site, variant)
    return sorted(name for name in plain.keys() | ours.keys() if plain.get(name) != ours.get(name))


def extra_undefined_symbols(site: Site, variant: Variant) -> list[str]:
    """Lists `object: symbol` for each reference that plain gcc's object does without.

    Each is a call that the optimiser would have removed, and could be a failed link elsewhere.
    """
    return sorted(_undefined(site.kept(variant)) - _undefined(site.kept(BASELINE)))


def differing_answers(site: Site, variant: Variant, launcher: str) -> list[str]:
    """Lists the files in which configure concluded something else than with plain gcc."""
    return [name for name in site.project.configure_answers
            if (site.kept(variant) / name).read_text().replace(launcher, "")
            != (site.kept(BASELINE) / name).read_text()]


def code_bytes(site: Site, variant: Variant) -> int:
    tree = site.kept(variant)
    lines = capture(["size", "-A", *objects_in(tree)], cwd=tree).decode().splitlines()
    return sum(int(line.split()[1]) for line in lines if line.startswith(".text"))


def objects_in(tree: Path) -> list[str]:
    return sorted(str(path.relative_to(tree)) for path in tree.rglob("*.o") if path.is_file())


def _undefined(tree: Path) -> set[str]:
    listing = capture(["nm", "--undefined-only", "--print-file-name", "--portability",
                       *objects_in(tree)], cwd=tree)
    entries = (line.split()[:2] for line in listing.decode().splitlines())
    return {f"{name} {symbol}" for name, symbol in entries if symbol not in _ALWAYS_PRESENT}
