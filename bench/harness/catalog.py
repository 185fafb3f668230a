"""Finds projects by name."""

from collections.abc import Sequence

from .corpus import CORPUS
from .databases import POSTGRESQL, SQLITE
from .extras.programs import LOOP_PROGRAMS
from .project import Project, Role
from .shell import BenchError

PROJECTS = (SQLITE, POSTGRESQL, *CORPUS, *LOOP_PROGRAMS)
GROUPS = {
    "all": PROJECTS,
    "corpus": CORPUS,
    "loops": LOOP_PROGRAMS,
    "training": tuple(project for project in PROJECTS if project.role is Role.TRAINING),
    "held-out": tuple(project for project in PROJECTS if project.role is Role.HELD_OUT),
}


def find_projects(names: Sequence[str]) -> list[Project]:
    known = {project.name: (project,) for project in PROJECTS} | GROUPS
    for name in names:
        if name not in known:
            raise BenchError(f"unknown project {name!r}: choose from {', '.join(known)}")
    return list(dict.fromkeys(project for name in names for project in known[name]))
