"""Keeps verdicts on disk as they come, so that a run can be resumed."""

import dataclasses
import json
from pathlib import Path

from .part import Verdict


class Journal:
    def __init__(self, path: Path) -> None:
        self._path = path
        self.verdicts: dict[str, list[Verdict]] = {}
        for line in path.read_text().splitlines() if path.exists() else ():
            case, verdicts = json.loads(line)
            self.verdicts[case] = [Verdict(*fields) for fields in verdicts]

    def add(self, case: str, verdicts: list[Verdict]) -> None:
        with self._path.open("a") as file:
            file.write(json.dumps([case, list(map(dataclasses.astuple, verdicts))]) + "\n")
        self.verdicts[case] = verdicts
