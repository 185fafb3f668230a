"""A profile, pins, settings and models, and the commands that are killed as they write them."""

import contextlib
import fcntl
import json
import os
import random
import re
import shutil
import signal
import subprocess
import time
from pathlib import Path

from ..mlwrap import Mlwrap
from ..shell import BenchError, capture, clean_environment, remove

_MODELS = "state/models-1"
_FOLDERS = (_MODELS, "advice", "advice/mlwrap", "advice/exported", "advice/pins")
_COMMANDS = ("model import", "model import", "model rollback", "model freeze", "model export",
             "profile import", "explain --export", "config")
_EVENTS = {"create": fcntl.DN_CREATE, "write": fcntl.DN_MODIFY, "rename": fcntl.DN_RENAME}
_LONGEST_COMMAND_SECONDS = 120


class Advice:
    """Each command first runs to its end on a copy, which tells what its files are to become."""

    def __init__(self, folder: Path, mlwrap: Mlwrap, dice: random.Random) -> None:
        self.folder, self.twin, self.mlwrap, self.dice = folder, folder / "twin", mlwrap, dice
        self.env = {"MLWRAP_PROFILE": f"{folder}/advice/app.profile",
                    "MLWRAP_MODES": f"{folder}/advice/pins", "XDG_CONFIG_HOME": f"{folder}/advice"}
        self._known: dict[str, bytes] = {}
        (folder / "advice/mlwrap").mkdir(parents=True)
        mlwrap.call(folder / "state", "model", "export", folder / "given.model")
        self._model = json.loads((folder / "given.model").read_text())
        for name in ("profile import", "config", "model export", "explain --export"):
            self._run(folder, self._prepare(name))
        (folder / "advice/exported").rename(folder / "advice/pins")
        self._import_models()

    def check(self, state_deleted: bool) -> None:
        """A build changes nothing, whatever strikes it."""
        files = _files(self.folder)
        for name in self._known.keys() | files.keys():
            excused = state_deleted and name.startswith(_MODELS)
            if files.get(name) != self._known.get(name) and not excused:
                raise BenchError(f"{name} changed during a build")
        if state_deleted:
            self._import_models()

    def interrupt(self) -> tuple[str, str]:
        """Gives the command, and how it ended."""
        name = self.dice.choice(_COMMANDS)
        if name == "model rollback" and not self._can_roll_back():
            name = "model import"
        words = self._prepare(name)
        remove(self.twin)
        for part in (_MODELS, "advice"):
            shutil.copytree(self.folder / part, self.twin / part)
        start = time.monotonic()
        self._run(self.twin, words)
        seconds = time.monotonic() - start
        old, new = self._known, _files(self.twin)
        # Only the last eight are kept.
        models = self._listed(self.folder) & self._listed(self.twin)
        ending = self._run_and_kill(words, seconds)

        files = _files(self.folder)
        for path in old.keys() | new.keys() | files.keys():
            if files.get(path) not in (old.get(path), new.get(path)):
                raise BenchError(f"after `{name}` was {ending}, {path} is neither old nor new")
        if lost := models - self._listed(self.folder):
            raise BenchError(f"after `{name}` was {ending}, models are lost: {sorted(lost)}")
        if ending == "finished" and files != new:
            raise BenchError(f"`{name}` finished, but left old files")
        if "advice/exported/modes.json" in files:
            if files != new:
                raise BenchError(f"after `{name}` was {ending}, modes.json lacks its modes")
            remove(self.folder / "advice/pins")
            (self.folder / "advice/exported").rename(self.folder / "advice/pins")
        remove(self.folder / "advice/exported")
        self._known = _files(self.folder)
        return name, ending

    def _import_models(self) -> None:
        remove(self.folder / _MODELS)
        for _ in range(2):
            self._run(self.folder, self._prepare("model import"))
        self._known = _files(self.folder)

    def _prepare(self, name: str) -> list[str]:
        """Writes the command's input, and gives its words."""
        given, dice = self.folder / "given", self.dice
        match name:
            case "model rollback":
                return ["model", "rollback"]
            case "model import":
                given.write_text(json.dumps(self._model | {"run_time_worth": dice.uniform(1, 99)}))
                return ["model", "import", str(given)]
            case "model freeze":
                return dice.choice((["model", "freeze"], ["model", "freeze", "--off"]))
            case "model export":
                return ["model", "export", "app.model"]
            case "profile import":
                given.write_text(f"{dice.choice(('show', 'main'))}\nf{dice.randrange(99)}\n")
                return ["profile", "import", "-o", "app.profile", str(given)]
            case "config":
                return ["config", f"{dice.choice(('sample', 'idle_seconds'))}="
                                  f"{dice.randrange(300, 999)}"]
        # It pins the C units, and leaves the C++ ones to the profile and the model.
        source = given.with_suffix(".c")
        source.write_text(f"int show(int x) {{ return x * {dice.randrange(10**9)}; }}\n")
        self.mlwrap.call(self.folder / "state", "gcc", "-O2", "-c", source, "-o", f"{given}.o")
        return ["explain", str(source), "--export", "exported"]

    def _environment(self, root: Path, words: list[str]) -> dict[str, str]:
        # The copy has no log.
        state = (self.folder if words[0] == "explain" else root) / "state"
        return clean_environment() | {"MLWRAP_DIR": str(state), "XDG_CONFIG_HOME": f"{root}/advice"}

    def _run(self, root: Path, words: list[str]) -> bytes:
        argv = ["timeout", str(_LONGEST_COMMAND_SECONDS), str(self.mlwrap.program), *words]
        return capture(argv, root / "advice", self._environment(root, words))

    def _listed(self, root: Path) -> set[str]:
        listing = json.loads(self._run(root, ["model", "list", "--json"]))
        return {model["id"] for model in listing["models"]}

    def _can_roll_back(self) -> bool:
        listing = json.loads(self._run(self.folder, ["model", "list", "--json"]))
        return bool(listing["current"] != listing["models"][0]["id"])

    def _run_and_kill(self, words: list[str], seconds: float) -> str:
        """A random moment seldom falls within a write, so most kills are sent by the kernel."""
        event = self.dice.choice([*_EVENTS, "random"])
        (self.folder / "advice/exported").mkdir()
        with contextlib.ExitStack() as stack:
            command = stack.enter_context(subprocess.Popen(
                ["sh", "-c", 'read -r _; exec "$@"', "sh", self.mlwrap.program, *words],
                cwd=self.folder / "advice", env=self._environment(self.folder, words),
                stdin=subprocess.PIPE, stdout=subprocess.DEVNULL))
            stack.callback(command.kill)
            for part in _FOLDERS if event in _EVENTS else ():
                watch = os.open(self.folder / part, os.O_RDONLY)
                stack.callback(os.close, watch)
                fcntl.fcntl(watch, fcntl.F_SETOWN, command.pid)
                fcntl.fcntl(watch, fcntl.F_SETSIG, signal.SIGKILL)
                fcntl.fcntl(watch, fcntl.F_NOTIFY, _EVENTS[event])
            try:
                command.communicate(timeout=_LONGEST_COMMAND_SECONDS if event in _EVENTS
                                    else self.dice.random() * seconds)
            except subprocess.TimeoutExpired as error:
                if event in _EVENTS:
                    raise BenchError(f"{words} hangs") from error
        if command.returncode not in (0, -signal.SIGKILL):
            raise BenchError(f"{words} ends with {command.returncode}")
        return f"killed at {event}" if command.returncode else "finished"


def _files(root: Path) -> dict[str, bytes]:
    """Without drafts, the lock, and the times in the models' index."""
    return {str(path.relative_to(root)): re.sub(rb'"unix_us": \d+', b"", path.read_bytes())
            for part in _FOLDERS for path in root.glob(f"{part}/[!.]*")
            if path.is_file() and path.name != "lock"}
