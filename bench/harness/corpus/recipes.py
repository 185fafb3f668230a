"""The pieces from which the corpus's build and run scripts are put together."""

from collections.abc import Mapping

from ..project import Project, Role, Workload

# With no build type CMake adds no -O flag of its own, and it reads $CC and $CFLAGS itself.
# Some programs ask for a version that CMake no longer imitates.
CMAKE = "cmake -B out -DCMAKE_BUILD_TYPE=None -DCMAKE_POLICY_VERSION_MINIMUM=3.5"
MAKE_C = 'make CC="$CC" CFLAGS="$CFLAGS"'


def program(name: str, role: Role, *, make: str, run: str, sizes: tuple[int, int, int],
            search: str = "", package: str = "", needs: tuple[str, ...] = (), prepare: str = "",
            configure: str = "", finish: str = "") -> Project:
    """`sizes` holds the workload's $N for the search, for counting, and for the profile.

    `search` stands in for `run` in the search, where it can do the same in fewer processes.
    """
    searched, counted, profiled = sizes
    return Project(name, package or name, role, make, Workload("workload", run, profiled),
                   (Workload("workload", run, counted),), needs, prepare, configure, finish,
                   search=Workload("search", search or run, searched, small_inputs=True))


def repeated(script: str) -> str:
    return f'for _ in $(seq "$N"); do\n{script}\ndone'


def make_directly(targets: Mapping[str, str], flags: str = "", without: str = "") -> str:
    """Builds each program or `.a` archive from the sources that its patterns match.

    This replaces build systems that add -O flags, or that do not notice a deleted object, as
    libtool's rules do not. `without` holds make's patterns for sources to leave out.
    """
    lines = [f"all: {' '.join(targets)}",
             f"%.o: %.c; $(CC) $(CFLAGS) {flags} -c $< -o $@",
             f"%.o: %.cpp; $(CXX) $(CXXFLAGS) {flags} -c $< -o $@"]
    for target, patterns in targets.items():
        sources = f"$(filter-out {without},$(sort $(wildcard {patterns})))"
        link = "rm -f $@ && ar rcs $@ $^" if target.endswith(".a") else "$(CC) $^ -lm -o $@"
        lines.append(f"{target}: $(addsuffix .o,$(basename {sources})); {link}")
    return "\n".join(["make --no-builtin-rules -f - <<'END'", *lines, "END"])


def driver(source: str, flags: str, libraries: str) -> str:
    """Links `driver` from a file in bench/workloads, which plain gcc compiles only once."""
    compiler = "g++" if source.endswith(".cpp") else "gcc"
    path = f'"$WORKLOADS/{source}"'
    return (f"test driver.o -nt {path} || {compiler} -O2 {flags} -c {path} -o driver.o\n"
            f"{compiler} driver.o {libraries} -o driver")
