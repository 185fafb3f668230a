"""Faults that strike a build at random moments."""

import contextlib
import os
import random
import shutil
import signal
import time
from collections.abc import Callable
from pathlib import Path


class Faults:
    """It touches only the state folder, its daemon, and the compiles in `wrappers`."""

    def __init__(self, state: Path, dice: random.Random) -> None:
        self.state, self.dice = state, dice
        self.wrappers: set[int] = set()
        self.killed: set[int] = set()
        self.state_deleted = False

    def strike(self) -> str:
        self.state_deleted = False
        faults: list[Callable[[], None]] = [
            self._kill_daemon, self._stop_daemon, self._kill_compile, self._stop_compile,
            self._damage_state, self._damage_state, self._delete_state]
        fault = self.dice.choice(faults)
        # Its victim may have gone meanwhile.
        with contextlib.suppress(OSError, IndexError):
            fault()
            return fault.__name__.lstrip("_")
        return "no victim"

    def _kill_daemon(self) -> None:
        os.kill(self._daemon(), signal.SIGKILL)

    def _stop_daemon(self) -> None:
        self._pause(self._daemon(), self.dice.choice([0.05] * 9 + [2.2]))

    def _kill_compile(self) -> None:
        wrapper = self.dice.choice(sorted(self.wrappers))
        self.killed.add(wrapper)
        os.kill(self.dice.choice(_family(wrapper)), signal.SIGKILL)

    def _stop_compile(self) -> None:
        self._pause(self.dice.choice(_family(self.dice.choice(sorted(self.wrappers)))), 0.1)

    def _damage_state(self) -> None:
        """Drafts are spared, since those are a compiler's own outputs."""
        kind = self.dice.choice(("cache-1/*/*", "cache-1/*/*", "*-1"))
        path = self.dice.choice(sorted(filter(Path.is_file, self.state.glob(kind))))
        with path.open("r+b") as file:
            file.seek(self.dice.randrange(path.stat().st_size + 1))
            file.write(self.dice.randbytes(16))

    def _delete_state(self) -> None:
        self.state_deleted = True
        shutil.rmtree(self.state)

    def _daemon(self) -> int:
        def is_ours(arguments: Path) -> bool:
            with contextlib.suppress(OSError):
                return arguments.read_bytes().startswith(b"mlwrapd\0%b\0" % bytes(self.state))
            return False

        return int(list(filter(is_ours, Path("/proc").glob("[0-9]*/cmdline")))[0].parent.name)

    @staticmethod
    def _pause(process: int, seconds: float) -> None:
        os.kill(process, signal.SIGSTOP)
        time.sleep(seconds)
        os.kill(process, signal.SIGCONT)


def _family(process: int) -> list[int]:
    children = Path(f"/proc/{process}/task/{process}/children").read_text().split()
    return [process, *(relative for child in children for relative in _family(int(child)))]
