"""Draws legal modes at random."""

import random
import re
from dataclasses import dataclass
from pathlib import Path

from ..mlwrap import Mlwrap
from ..shell import BenchError

# Extras leave the columns of the built-in modes empty, and so do not match.
_PROPERTY = re.compile(r"^(\S+) +0-(\d+) +\d+ ", re.MULTILINE)
_PHASES = ("ccp", "pre", "dce", "forwprop", "copyprop", "mergephi")
_EXTRA_CHANCE = 0.25


@dataclass(frozen=True)
class RandomModes:
    highest: dict[str, int]
    seed: int

    @staticmethod
    def of(mlwrap: Mlwrap, state: Path, seed: int) -> "RandomModes":
        rows = _PROPERTY.findall(mlwrap.call(state, "config", "--properties"))
        if not rows:
            raise BenchError("`mlwrap config --properties` lists no property")
        return RandomModes({name: int(top) for name, top in rows}, seed)

    def hmod(self, case: str) -> str:
        """Depends only on the seed and the case."""
        dice = random.Random(f"{self.seed} {case}")
        # Drawing each value evenly would never come near `bare` or `full`.
        lowered = dice.random()
        lines = [f"{name}={dice.randrange(top)}" for name, top in self.highest.items()
                 if dice.random() < lowered]
        order = dice.sample(_PHASES, dice.randint(1, len(_PHASES)))
        extras = (f"UNROLL.FACTOR={dice.randint(0, 16)}", f"PHASES.ORDER={','.join(order)}",
                  "LOOPS.LEVEL=3")
        lines += [extra for extra in extras if dice.random() < _EXTRA_CHANCE]
        return "".join(f"{line}\n" for line in lines)
