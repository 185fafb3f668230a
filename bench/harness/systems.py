"""bench/systems: each build system on a real project, with the package that `cpack` makes."""

import argparse
import json
import os
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

from .fetch import debian_source, install_packages
from .report import table
from .shell import BenchError, bash, capture, clean_environment, remove, run_timed
from .workspace import add_location_options


@dataclass(frozen=True)
class System:
    """Bash snippets. $W is `mlwrap` and $RUN is `mlwrap run --`, except in the plain build."""

    name: str
    package: str
    configure: str
    build: str
    check: str  # of the build through mlwrap


_CMAKE = "cmake -B out -DCMAKE_BUILD_TYPE=Release -DCMAKE_POLICY_VERSION_MINIMUM=3.5"
_XL_NOTES = "for o in src/*.o; do objcopy --dump-section .xl=/dev/stdout $o /dev/null | cat; done"
_LUA_WORKS = "src/lua -e 'assert((\"%d\"):format(6 * 7) == \"42\")'"

SYSTEMS = (
    System("make", "lua5.4", "", "$RUN make -C src lua", _LUA_WORKS),
    System("autotools", "xz-utils", 'CC="$W gcc" ./configure --disable-nls --disable-shared',
           "make", "src/xz/xz <README | src/xz/xz -d | cmp - README"),
    System("kbuild", "linux", "make allnoconfig prepare", "$RUN make kernel/",
           "make kernel/ | { ! grep ' CC '; }"),
    System("cmake-launcher", "leveldb",
           f"{_CMAKE} -DCMAKE_CXX_COMPILER_LAUNCHER=$W -DLEVELDB_BUILD_TESTS=OFF "
           "-DLEVELDB_BUILD_BENCHMARKS=OFF", "make -C out", "test -x out/leveldbutil"),
    System("cmake-toolchain", "libyaml",
           f"{_CMAKE} -G Ninja ${{W:+--toolchain $PREFIX/share/mlwrap/mlwrap.cmake}}",
           "ninja -C out", "ctest --test-dir out"),
    System("ninja", "expat", f"{_CMAKE} -G Ninja -S expat -DEXPAT_BUILD_TESTS=OFF",
           "$RUN ninja -C out", "echo '<a/>' | out/xmlwf/xmlwf"),
    System("meson", "lz4",
           'CC="$W gcc" meson setup out contrib/meson --buildtype release -Dprograms=true',
           "meson compile -C out",
           "export PATH=out/meson/programs:$PATH; lz4 <NEWS | lz4 -d | cmp - NEWS"),
    System("xl", "lua5.4", "",
           'MLWRAP_HMOD_OPTION=-qhmod= make -C src lua CC="$W xlc" CFLAGS="-O3 -qmakedep"',
           f"{_LUA_WORKS}; {_XL_NOTES} >notes; grep ' level 2$' notes; grep 'mode.hmod:' notes; "
           "test $(cat src/*.d | grep -c levels.h) = 0"),
)


def main() -> int:
    names = [system.name for system in SYSTEMS]
    parser = argparse.ArgumentParser(
        prog="bench/systems",
        description="Builds each project plainly, and twice through mlwrap's Debian package, "
                    "unpacked outside the checkout. Root runs them as `nobody`. It fails unless "
                    "the first build is tuned and the second hits. `xl` needs the tests built.")
    parser.add_argument("systems", nargs="*", metavar="SYSTEM", help=", ".join(names))
    add_location_options(parser)
    options = parser.parse_args()
    if unknown := set(options.systems) - set(names):
        raise BenchError(f"unknown: {', '.join(unknown)}; choose from {', '.join(names)}")
    install_packages(("bc", "bison", "dpkg-dev", "file", "flex", "libelf-dev", "meson", "time"))
    with tempfile.TemporaryDirectory(prefix="mlwrap-bench.") as name:
        scratch = Path(name)
        _install(options.mlwrap.parents[1], scratch)
        rows = [_measure(system, debian_source(system.package, options.work), scratch)
                for system in SYSTEMS if system.name in (options.systems or names)]
    print("\n".join(table(rows)))
    return 0


def _install(build: Path, scratch: Path) -> None:
    capture(["cpack", "--config", build / "CPackConfig.cmake", "-G", "DEB", "-B", scratch / "deb"])
    capture(["dpkg-deb", "--extract", next(scratch.glob("deb/*.deb")), scratch])
    if (build / "tests" / "xlc").exists():
        shutil.copy(build / "tests" / "xlc", scratch / "usr" / "bin")


def _measure(system: System, source: Path, scratch: Path) -> dict[str, str]:
    home, prefix = scratch / "home", scratch / "usr"
    as_root = os.geteuid() == 0
    user = "setpriv --reuid nobody --regid nogroup --clear-groups".split() if as_root else []
    env = clean_environment() | {"HOME": str(home), "PREFIX": str(prefix), "W": "", "RUN": "",
                                 "PATH": f"{prefix}/bin:{os.environ['PATH']}", "MAKEFLAGS": "-j2"}

    def shell(script: str) -> float:
        log = scratch / f"{system.name}.log"
        return run_timed([*user, *bash(script)], home / "tree", env, log).wall_seconds

    def build() -> tuple[float, dict[str, int]]:
        remove(home / "tree")
        home.mkdir(exist_ok=True)
        capture(["cp", "-a", source, home / "tree"])
        if as_root:
            capture(["chown", "-R", "nobody", scratch])
        shell(f"{system.configure}\nmlwrap stats --zero")
        seconds = shell(system.build)
        shell(f"mlwrap stats --json >../stats; mlwrap daemon stop\n{system.check * bool(env['W'])}")
        return seconds, json.loads((home / "stats").read_text())

    remove(home)
    plain, _ = build()
    env |= {"W": "mlwrap", "RUN": "mlwrap run --"}
    (cold, first), (warm, second) = build(), build()
    if first["tuned"] == 0 or second["misses"] > 0 or second["hits"] == 0:
        raise BenchError(f"{system.name}: the first build gave {first}, the second {second}")
    return {"System": system.name, "Project": system.package, "Units": str(second["hits"]),
            "Tuned": str(first["tuned"]), "Retries": str(first["retries"]),
            "Plain, s": f"{plain:.1f}", "Cold": f"{plain / cold:.2f}x",
            "Warm": f"{plain / warm:.1f}x"}
