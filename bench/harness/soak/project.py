"""A small generated project, and the changes that people make to one."""

import os
import random
import shutil
from collections.abc import Callable
from pathlib import Path

HEADERS = 4
_FLAGS = ("-O1", "-O2", "-O3", "-DEXTRA=1", "-DUNUSED", "-UEXTRA", "-fPIC", "-Wall", "-Inew")


class Project:
    """Each unit prints a number that depends on its source, two headers and the flags."""

    def __init__(self, folder: Path, dice: random.Random) -> None:
        self.folder, self.dice = folder, dice
        self.flags = ["-O2"]
        for number in range(HEADERS):
            self._write(f"include/h{number}.h", self._header(number))
        for number, suffix in enumerate(("c", "c", "c", "c", "cc", "cc")):
            self._write(f"src/u{number}.{suffix}", self._source(number))
        self._write("main.c", "int main(void) { return 0; }\n")
        self._branches = [self._snapshot()]

    def sources(self) -> list[str]:
        return sorted(f"src/{path.name}" for path in self.folder.glob("src/u*"))

    def command(self, source: str, folder: str) -> list[str]:
        output = f"{folder}/{Path(source).stem}"
        return ["g++" if source.endswith(".cc") else "gcc", *self.flags, "-Iinclude", "-MD", "-MT",
                "x.o", "-MF", f"{output}.d", "-c", source, "-o", f"{output}.o"]

    def change(self) -> str:
        """Makes one, and gives its name."""
        changes: list[Callable[[], None]] = [
            self.edit_header, self.edit_header, self._edit_source, self._edit_source,
            self._add_unused, self._edit_behind_old_time, self._shadow_header, self._link_header,
            self._rename_source, self._change_flags, self._switch_branch]
        change = self.dice.choice(changes)
        change()
        return change.__name__.lstrip("_")

    def edit_header(self) -> None:
        number = self.dice.randrange(HEADERS)
        self._write(f"include/h{number}.h", self._header(number))

    def _edit_source(self) -> None:
        source = self.dice.choice(self.sources())
        self._write(source, self._source(int(Path(source).stem[1])))

    def _add_unused(self) -> None:
        with self._some_header().open("a") as file:
            file.write(f"int unused{self.dice.randrange(9)}(void);\n")

    def _edit_behind_old_time(self) -> None:
        """The same size and inode, and the old time or one in the future."""
        path = self._some_header()
        old = path.stat()
        with path.open("r+") as file:
            file.write(self._header(int(path.stem[1])))
        os.utime(path, ns=(old.st_atime_ns, old.st_mtime_ns + self.dice.choice((0, 10**15))))

    def _shadow_header(self) -> None:
        number = self.dice.randrange(HEADERS)
        name = f"{self.dice.choice(('src', 'new'))}/h{number}.h"
        if (self.folder / name).exists():
            (self.folder / name).unlink()
        else:
            self._write(name, self._header(number))

    def _link_header(self) -> None:
        path = self._some_header()
        target = f"{path.stem}-{self.dice.randrange(2)}.txt"
        if not path.with_name(target).exists():
            self._write(f"include/{target}", self._header(int(path.stem[1])))
        path.unlink()
        path.symlink_to(target)

    def _rename_source(self) -> None:
        path = self.folder / self.dice.choice(self.sources())
        path.rename(path.with_stem(path.stem[:2] + self.dice.choice("abc")))

    def _change_flags(self) -> None:
        self.flags = ["-O2", *self.dice.sample(_FLAGS, self.dice.randrange(3))]

    def _switch_branch(self) -> None:
        wanted = self.dice.choice(self._branches)
        self._branches = [self._snapshot(), *self._branches[:3]]
        for part in ("src", "include", "new"):
            shutil.rmtree(self.folder / part, ignore_errors=True)
        for name, text in wanted.items():
            self._write(name, text)

    def _snapshot(self) -> dict[str, str]:
        return {str(path.relative_to(self.folder)): path.read_text()
                for part in ("src", "include", "new") for path in self.folder.glob(f"{part}/*")}

    def _some_header(self) -> Path:
        return self.folder / f"include/h{self.dice.randrange(HEADERS)}.h"

    def _write(self, name: str, text: str) -> None:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = self.folder / "draft"
        draft.write_text(text)
        draft.rename(path)

    def _header(self, number: int) -> str:
        """Few variants, all of one size, so that old results are often right again."""
        value, size = self.dice.randrange(1, 4), self.dice.randrange(1, 3)
        return (f"#ifndef H{number}\n#define H{number} {value}\n"
                f"struct s{number} {{ int v[{size}]; }};\n"
                f"static inline int f{number}(int x) {{ return x * H{number} + 1; }}\n#endif\n")

    def _source(self, number: int) -> str:
        one, other = number % HEADERS, (number + 1) % HEADERS
        return (f'#include <stddef.h>\n#include "h{one}.h"\n#include "h{other}.h"\n'
                '#ifdef __cplusplus\nextern "C"\n#endif\nint printf(const char*, ...);\n'
                "#ifndef EXTRA\n#define EXTRA 0\n#endif\n"
                f"volatile int turns{number} = {self.dice.randrange(3, 9)};\n"
                "__attribute__((constructor)) static void show(void) {\n"
                f"  int sum = EXTRA + sizeof(struct s{other});\n"
                f"  for (int i = 0; i < turns{number}; i++) sum += f{one}(i);\n"
                '  printf("%d\\n", sum);\n}\n')
