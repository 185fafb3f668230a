"""Plain gcc, and the variants of mlwrap that must agree with it."""

from dataclasses import dataclass, field
from pathlib import Path

from ..mlwrap import Mlwrap
from ..shell import Argv, clean_environment
from .modes import RandomModes
from .process import Ending, attempt

# `balanced` is what a user gets by default. Few of these units would be sliced unasked.
_SETTINGS = {
    "fast": {"MLWRAP_POLICY": "fast", "MLWRAP_SLICE": "always"},
    "balanced": {"MLWRAP_POLICY": "balanced"},
    "random": {"MLWRAP_POLICY": "balanced"},
}


@dataclass(frozen=True)
class Compiler:
    name: str = "plain"
    command: Argv = ("gcc",)
    env: dict[str, str] = field(default_factory=clean_environment)
    modes: RandomModes | None = None

    def call(self, args: Argv, folder: Path) -> Ending:
        """A random mode is drawn by the folder's name, and left in its `modes`."""
        env = self.env
        if self.modes:
            modes = folder / "modes"
            modes.mkdir(exist_ok=True)
            (modes / "default.hmod").write_text(self.modes.hmod(folder.name))
            env = env | {"MLWRAP_MODES": str(modes)}
        return attempt([*self.command, *args], folder, env)


PLAIN = Compiler()


def variant(name: str, mlwrap: Mlwrap, state: Path, seed: int) -> Compiler:
    # A model that retrained itself on the way would make a fault depend on the cases before it.
    mlwrap.call(state, "model", "freeze")
    return Compiler(name, (mlwrap.program, "gcc"),
                    clean_environment() | _SETTINGS[name] | {"MLWRAP_DIR": str(state)},
                    RandomModes.of(mlwrap, state, seed) if name == "random" else None)
