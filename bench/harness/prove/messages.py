"""Splits what GCC prints into messages, and finds those that another compile lacks."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

_HEADLINE = re.compile(r"\S.*?: (warning|error|fatal error|sorry, unimplemented): ")
_CONTEXT = re.compile(r"In file included from |In function |"
                      r"\S+: (In function |At top level)")
_OPTION = re.compile(r"\[(-W[^]=]+)[^]]*\]$")


@dataclass(frozen=True)
class Message:
    headline: str
    text: str  # with its context, quoted source and notes

    @property
    def is_warning(self) -> bool:
        kind = _HEADLINE.match(self.headline)
        return kind is not None and kind[1] == "warning"

    @property
    def option(self) -> str:
        found = _OPTION.search(self.headline)
        return found[1] if found else "no option"


def split(stderr: str) -> list[Message]:
    """The texts add up to `stderr`."""
    groups: list[list[str]] = []
    headlines: list[str] = []
    for line in stderr.splitlines(keepends=True):
        is_headline = _HEADLINE.match(line)
        if not groups or (headlines[-1] and (is_headline or _CONTEXT.match(line))):
            groups.append([])
            headlines.append("")
        groups[-1].append(line)
        if is_headline:
            headlines[-1] = line.rstrip()
    return [Message(headline, "".join(lines)) for headline, lines in zip(headlines, groups)]


def differences(expected: Sequence[Message],
                actual: Sequence[Message]) -> tuple[list[Message], list[Message]]:
    """Returns the absent messages, and those that were added, changed or moved."""
    absent: list[Message] = []
    added = []
    rest = list(expected)
    for message in actual:
        if message in rest:
            place = rest.index(message)
            absent += rest[:place]
            rest = rest[place + 1:]
        else:
            added.append(message)
    return absent + rest, added
