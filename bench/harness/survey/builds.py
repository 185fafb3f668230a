"""The builds that are surveyed."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Build:
    """Bash snippets. `timed` finds the compilers in $CC and $CXX."""

    name: str
    timed: str
    package: str = ""  # whose source the folder starts with
    prepare: str = ""
    rounds: int = 3


def _make(flags: str, jobs: int) -> str:
    return f'make -s -j{jobs} CC="$CC" CFLAGS="{flags}" $(ls *.c | sed "s/c$/o/")'


_LIBYAML = "mv src/*.[ch] include/yaml.h .; sed -i '/HAVE_CONFIG_H/,+2d' *.h; rm api.c"

BUILDS = {build.name: build for build in (
    Build("autoconf", "./configure --disable-nls", "xz-utils"),
    Build("cmake", "cmake -S expat -B out -DCMAKE_POLICY_VERSION_MINIMUM=3.5", "expat"),
    Build("one-line-files", _make("-O2", 1),
          prepare='for n in {1..100}; do echo "int f$n(int x) { return x + $n; }" >$n.c; done'),
    Build("first-call", "$CC -O2 -c a.c", rounds=11,
          prepare=r"""printf '#include <stdio.h>\nint main() { puts("a"); }\n' >a.c"""),
    Build("debug-c", _make("-O0 -g", 2), "lua5.4", "mv src/*.[ch] .; rm Makefile"),
    Build("debug-cxx", "for f in util/{arena,bloom,cache,coding,env,logging}.cc; do "
                       "$CXX -O0 -g -DLEVELDB_PLATFORM_POSIX -I. -Iinclude -c $f; done", "leveldb"),
    Build("huge-table", "$CC -O2 -c a.c",
          prepare="(echo 'const int table[] = {'; seq -s, 1000000; echo '};') >a.c"),
    Build("many-functions", "$CC -O2 -c a.c",
          prepare='for n in {1..1000}; do echo "int f$n(int* v) { return v[$n] ? f$n(v + 1) * $n '
                  ': *v; }"; done >a.c'),
    Build("one-job", _make("-O2", 1), "libyaml", _LIBYAML),
    Build("64-jobs", _make("-O2", 64), "lua5.4", "mv src/*.[ch] .; rm Makefile"),
)}
