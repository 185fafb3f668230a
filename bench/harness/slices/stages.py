"""The projects, and the edits that they are rebuilt after."""

import dataclasses
from dataclasses import dataclass

from ..cache.subjects import LINUX, SUBJECTS, Subject


@dataclass(frozen=True)
class Project:
    subject: Subject
    # Shell commands by the stage's name. Each edit comes on top of those before it.
    edits: dict[str, str]


_UNUSED = "sed -i '0,/^typedef/s//extern int added_but_unused(void);\\n&/'"

PROJECTS = {
    "linux": Project(
        dataclasses.replace(LINUX, configure='make CC="$CC" defconfig', make='make CC="$CC"'),
        {"unused": f"{_UNUSED} include/linux/types.h",
         "option": 'scripts/config --disable BSD_PROCESS_ACCT\nmake CC="$CC" olddefconfig',
         "field": "sed -i '/^struct inode {/a int added;' include/linux/fs.h"}),
    # Its makefiles follow no headers unless it is configured so.
    "postgresql": Project(
        dataclasses.replace(SUBJECTS["postgresql"],
                            configure='./configure --enable-depend CC="$CC"'),
        {"unused": f"{_UNUSED} src/include/c.h",
         "field": "sed -i '/^\\tRelFileNode rd_node;/a int added;' src/include/utils/rel.h"}),
}
