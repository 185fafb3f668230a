"""Generates the workloads' data from a fixed seed."""

import functools
import hashlib
import io
import itertools
import json
import math
import random
import struct
import tempfile
import wave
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


def _sound(rng: random.Random, small: bool) -> bytes:
    """Stereo syllables: harmonics of a changing pitch that swell and fade, over noise."""
    rate, syllable = 16000, 4000
    samples = []
    for _ in range(5 if small else 50):
        step = 2 * math.pi * rng.uniform(90, 260) / rate
        harmonics = [(rank * step, rng.uniform(0, 6000) / rank) for rank in range(1, 6)]
        for time in range(syllable):
            voice = math.sin(math.pi * time / syllable) * sum(
                level * math.sin(speed * time) for speed, level in harmonics)
            samples += [int(gain * voice + 200 * rng.random()) for gain in (1, 0.7)]
    data = io.BytesIO()
    with wave.open(data, "wb") as sound:
        sound.setparams((2, 2, rate, 0, "NONE", ""))
        sound.writeframes(struct.pack(f"{len(samples)}h", *samples))
    return data.getvalue()


def _yaml(rng: random.Random, small: bool) -> bytes:
    """A stream of documents, with block and flow collections and each style of scalar."""
    return "".join(
        f"---\ndefaults: &defaults {{retries: {rng.randrange(9)}, owner: {_phrase(rng, 1)}}}\n"
        "jobs:\n" + "".join(
            f"  - name: {_phrase(rng, 2)}  # {_phrase(rng, 3)}\n    settings: *defaults\n"
            f"    tags: [{_phrase(rng, 1)}, '{_phrase(rng, 2)}', {rng.randrange(10000)}]\n"
            f'    title: "{_phrase(rng, 4)}\\tcaf\u00e9"\n'
            f"    script: {rng.choice('|>')}\n      {_phrase(rng, 7)}\n      {_phrase(rng, 5)}\n"
            for _ in range(10))
        for _ in range(40 if small else 400)).encode()


def _cnf(rng: random.Random, small: bool) -> bytes:
    """Random 3-SAT at the ratio of clauses to variables where it is hardest."""
    variables = 150 if small else 200
    clauses = [" ".join(str(variable * rng.choice((1, -1)))
                        for variable in rng.sample(range(1, variables + 1), 3)) + " 0\n"
               for _ in range(int(4.26 * variables))]
    return f"p cnf {variables} {len(clauses)}\n{''.join(clauses)}".encode()


def _points(rng: random.Random, small: bool) -> bytes:
    """Points in a cube, in Qhull's format."""
    count = 600 if small else 6000
    rows = (" ".join(f"{rng.uniform(-1, 1):.6f}" for _ in range(3)) + "\n" for _ in range(count))
    return f"3\n{count}\n{''.join(rows)}".encode()


def _c_expression(rng: random.Random, depth: int) -> str:
    if depth == 0:
        return rng.choice(("count", "total", "node->key", "node->slots[i & 7]",
                           "(int)node->weight", str(rng.randrange(1000))))
    left, right = (_c_expression(rng, rng.randrange(depth)) for _ in range(2))
    operator = rng.choice(("+", "-", "*", "&", "^", "<", "==", "&&", "MAX"))
    return f"MAX({left}, {right})" if operator == "MAX" else f"({left} {operator} {right})"


def _c_source(rng: random.Random, small: bool) -> bytes:
    """Functions that need no headers. They are compiled but never run."""
    statements = ("total += {0};", "if ({0}) total = {1}; else node = node->next;",
                  "for (i = 0; i < count; i++) node->slots[i & 7] = {0};",
                  "while (node && {0}) node = node->next;", "node->weight *= 0.5 + {0};",
                  "switch ({0}) {{ case 1: total++; break; case 7: return {1}; default: i--; }}",
                  'total -= report("{2}", {0}, {1});')
    parts = ["#define MAX(a, b) ((a) > (b) ? (a) : (b))\n"
             "typedef struct node { struct node *next; int key, slots[8]; double weight; } Node;\n"
             "int report(const char *format, ...);\n"]
    for number in range(300 if small else 3000):
        body = "\n  ".join(
            statement.format(_c_expression(rng, 3), _c_expression(rng, 2), _phrase(rng, 3))
            for statement in rng.choices(statements, k=8))
        parts.append(f"/* {_phrase(rng, 8)} */\nint step{number}(Node *node, int count) {{\n"
                     f"  int i = 0, total = 0;\n  {body}\n"
                     f"  return total + step{rng.randint(0, number)}(node, count - 1);\n}}\n")
    return "".join(parts).encode()


_GENERATORS: dict[str, Callable[[random.Random, bool], bytes]] = {
    "text.txt": _text,
    "items.xml": _xml,
    "items.json": _json,
    "image.ppm": _image,
    "transactions.sql": _transactions,
    "precision.bc": _precision,
    "sound.wav": _sound,
    "jobs.yaml": _yaml,
    "formula.cnf": _cnf,
    "points.txt": _points,
    "program.c": _c_source,
}
