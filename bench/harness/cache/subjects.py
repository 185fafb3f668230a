"""The projects that the cache is measured on."""

import dataclasses
from dataclasses import dataclass

from ..catalog import find_projects


@dataclass(frozen=True)
class Subject:
    """The fields mean what they do in a `Project`."""

    name: str
    package: str
    needs: tuple[str, ...]
    configure: str
    make: str
    clean: str = "make clean"
    check: str = ""


def _from_catalog(name: str) -> Subject:
    [project] = find_projects([name])
    return Subject(name, project.package, project.needs, project.configure, project.make,
                   check=project.check)


# `prepare` compiles sources to learn structure offsets, so it must precede a recording's stubs.
LINUX = Subject("linux", "linux", ("bc", "bison", "flex", "libelf-dev", "libssl-dev"),
                configure='make CC="$CC" defconfig\nmake CC="$CC" prepare',
                make='make CC="$CC" kernel/ mm/',
                # `make clean` stumbles over the drivers that Debian removes from the source.
                clean="find kernel mm -name '*.o' -delete")

# A release build, as users make it. With assertions on, each object would name its checkout.
_LEVELDB = _from_catalog("leveldb")
LEVELDB = dataclasses.replace(_LEVELDB, clean="make -C out clean",
                              configure=f"{_LEVELDB.configure} -DCMAKE_BUILD_TYPE=Release")

SUBJECTS = {subject.name: subject for subject in (_from_catalog("postgresql"), LINUX, LEVELDB)}
