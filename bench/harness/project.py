"""How a benchmarked project is described."""

import enum
from dataclasses import dataclass


class Role(enum.Enum):
    HEADLINE = "headline"  # gives the published figures, and is never trained on
    TRAINING = "training"
    HELD_OUT = "held out"


@dataclass(frozen=True)
class Workload:
    """A Bash snippet that runs the built program in an empty scratch folder.

    It sees $TREE (the build), $INPUTS (generated data), $WORKLOADS (bench/workloads) and $N (its
    size). Instructions are counted for each command that it prefixes with $COUNT. Its stdout must
    depend on nothing but the program's results, since it is compared between builds.
    """

    name: str
    script: str
    size: int
    small_inputs: bool = False  # $INPUTS then holds the same files at about a tenth of the size


@dataclass(frozen=True)
class Project:
    """A Debian source package and the Bash snippets that build it, each run atop the tree.

    `configure` and `make` see the variant's $CC, $CXX, $CFLAGS and $CXXFLAGS. Only `make` is timed.

    With a `search` workload, `make` and `finish` must be incremental: run again after an object was
    deleted, they recompile that object alone and link the program anew.
    """

    name: str
    package: str
    role: Role
    make: str
    profile: Workload  # at least 3 s of CPU time
    workloads: tuple[Workload, ...]  # a few seconds each under Valgrind
    needs: tuple[str, ...] = ()  # Debian packages
    prepare: str = ""  # run once, for all variants: generates sources
    configure: str = ""
    finish: str = ""  # builds the workload's driver with plain gcc, or installs
    check: str = ""  # the project's own tests; runs like a workload
    configure_answers: tuple[str, ...] = ()  # files that must not depend on the wrapper
    # Patterns for objects that embed $CC or the time of day, and so differ whoever compiles them.
    unrepeatable_objects: tuple[str, ...] = ()
    search: Workload | None = None  # about a second under Valgrind, for `mlwrap tune` to repeat
