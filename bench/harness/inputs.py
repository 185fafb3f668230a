"""Generates the workloads' data from a fixed seed."""

import functools
import hashlib
import itertools
import json
import math
import random
import tempfile
from collections.abc import Callable
from pathlib import Path


def generated_inputs(work: Path, small: bool = False) -> Path:
    """Returns a folder that is named after this file's contents, so that edits take effect."""
    digest = hashlib.sha256(Path(__file__).read_bytes()).hexdigest()[:12]
    folder = work / "inputs" / (f"{digest}-small" if small else digest)
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        unfinished = Path(tempfile.mkdtemp(dir=folder.parent))
        for name, generate in _GENERATORS.items():
            (unfinished / name).write_bytes(generate(random.Random(name), small))
        unfinished.rename(folder)
    return folder


@functools.cache
def _vocabulary() -> tuple[list[str], list[float]]:
    """Made-up words with cumulative Zipf weights, which compress about as well as prose."""
    rng = random.Random(0)
    words = ["".join(rng.choices("eeettaaooiinnsshrrdlcumwfgypbvk", k=rng.randint(2, 10)))
             for _ in range(8000)]
    return words, list(itertools.accumulate(1 / rank for rank in range(1, len(words) + 1)))


def _phrase(rng: random.Random, length: int) -> str:
    words, weights = _vocabulary()
    return " ".join(rng.choices(words, cum_weights=weights, k=length))


def _text(rng: random.Random, small: bool) -> bytes:
    return "".join(
        f"{rng.randint(2000, 2030)}-{rng.randint(1, 12):02}-{rng.randint(1, 28):02} "
        f"{_phrase(rng, 1)}@{_phrase(rng, 1)}.example {rng.randrange(10000)} "
        f"{_phrase(rng, rng.randint(3, 14))}\n"
        for _ in range(2500 if small else 25000)).encode()


def _xml(rng: random.Random, small: bool) -> bytes:
    items = "".join(
        f'<item id="{number}" kind="{_phrase(rng, 1)}" price="{rng.randrange(10000)}">\n'
        f"  <name>{_phrase(rng, 2)}</name><!-- {_phrase(rng, 3)} -->\n"
        f"  <note>{_phrase(rng, 8)} &amp; caf\u00e9 &#{rng.randint(65, 90)};</note>\n</item>\n"
        for number in range(2000 if small else 20000))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<items>\n{items}</items>\n'.encode()


def _json(rng: random.Random, small: bool) -> bytes:
    return json.dumps([
        {"id": number, "kind": _phrase(rng, 1), "price": rng.randrange(100000) / 100,
         "tags": _phrase(rng, 4).split(), "note": {"text": _phrase(rng, 8), "seen": number % 3 > 0}}
        for number in range(600 if small else 6000)]).encode()


def _image(rng: random.Random, small: bool) -> bytes:
    width, height = (384, 288) if small else (1024, 768)
    pixels = bytes(
        int(120 + 100 * math.sin(x / (23 + 9 * channel)) * math.cos(y / 31) + 24 * rng.random())
        for y in range(height) for x in range(width) for channel in range(3))
    return f"P6\n{width} {height}\n255\n".encode() + pixels


def _transactions(rng: random.Random, small: bool) -> bytes:
    """pgbench's default transaction and four of its select-only ones, a statement a line."""
    lines = []
    for _ in range(40 if small else 400):
        account, teller = rng.randint(1, 10000), rng.randint(1, 10)
        delta = rng.randint(-5000, 5000)
        lines += [
            "BEGIN;",
            f"UPDATE accounts SET balance = balance + {delta} WHERE id = {account};",
            f"SELECT balance FROM accounts WHERE id = {account};",
            f"UPDATE tellers SET balance = balance + {delta} WHERE id = {teller};",
            f"UPDATE branches SET balance = balance + {delta} WHERE id = 1;",
            f"INSERT INTO history VALUES ({teller}, 1, {account}, {delta}, CURRENT_TIMESTAMP);",
            "END;",
            *(f"SELECT balance FROM accounts WHERE id = {rng.randint(1, 10000)};"
              for _ in range(4)),
        ]
    return "\n".join([*lines, "SELECT count(*), sum(delta) FROM history;", ""]).encode()


def _precision(_: random.Random, small: bool) -> bytes:
    return b"digits = 120\n" if small else b"digits = 400\n"


_GENERATORS: dict[str, Callable[[random.Random, bool], bytes]] = {
    "text.txt": _text,
    "items.xml": _xml,
    "items.json": _json,
    "image.ppm": _image,
    "transactions.sql": _transactions,
    "precision.bc": _precision,
}
