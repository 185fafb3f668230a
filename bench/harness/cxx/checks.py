"""Whether LevelDB is right and as fast when it is built with precompiled headers."""

import itertools
from collections.abc import Iterator
from pathlib import Path

from ..build import Builder
from ..cache.tools import MlwrapTool, Toolbox
from ..cache.tree import CORES
from ..execute import count_instructions, ensure_profile, run_own_tests
from ..project import Project, Role, Workload
from ..shell import BenchError, bash, run_logged, say
from ..site import Site
from ..variants import BASELINE, VARIANTS, Variant
from .editing import edit
from .race import counter_columns

HEADING = """## Checks

LevelDB, db_bench and the quicker tests with `-O2 -g`, edited and rebuilt until most compiles use a
precompiled header. The counts are the last build's. Instructions are against plain g++'s build."""

_MOST_BUILDS = 4
_TESTS = ("db/dbformat_test db/log_test db/recovery_test db/write_batch_test table/table_test "
          "util/cache_test util/coding_test")
# LevelDB's own CMake files would build GoogleTest, and the tests' helpers once for each test.
_MAKE = """make --no-builtin-rules -f - %s <<'END'
FLAGS = -std=c++11 -fno-exceptions -fno-rtti -DNDEBUG -DLEVELDB_PLATFORM_POSIX -I. -Iinclude
FLAGS += -DHAVE_FDATASYNC=1 -DHAVE_O_CLOEXEC=1
SOURCES = $(filter-out %%_test.cc %%_windows.cc db/leveldbutil.cc,\
 $(wildcard db/*.cc table/*.cc util/*.cc))
.SECONDARY:
%%.o: %%.cc; $(CXX) $(CXXFLAGS) $(FLAGS) -c $< -o $@
$(MAKECMDGOALS): %%: %%.o $(SOURCES:.cc=.o); g++ $^ -lgmock -lgtest -pthread -o $@
END"""
# The counted size fits the write buffer, since background compaction would make the count vary.
_DB_BENCH = ('$COUNT "$TREE/benchmarks/db_bench" --db=db --num="$N" '
             "--benchmarks=fillrandom,readrandom,compact,readrandom,readseq 2>/dev/null "
             "| grep -o '[0-9]* of [0-9]* found'")
_COUNTED = Workload("db_bench", _DB_BENCH, 20_000)
_PROJECT = Project(
    "leveldb-checks", "leveldb", Role.TRAINING, needs=("libgmock-dev", "libgtest-dev"),
    make=_MAKE % "benchmarks/db_bench", profile=Workload("db_bench", _DB_BENCH, 500_000),
    workloads=(_COUNTED,),
    check=f'for test in {_TESTS}; do TEST_TMPDIR="$PWD" "$TREE/$test"; done')


def measure_checks(tools: Toolbox, work: Path) -> Iterator[dict[str, str]]:
    site = Site(_PROJECT, work, debug_info=True)
    builder = Builder(tools.mlwrap_program, jobs=CORES)
    # The variants share a state, so that the second may need fewer builds.
    tool = tools.mlwrap("checks")
    edits = itertools.count(1)
    unused = []
    with site.opened():
        builder.ensure_baseline(site)
        ensure_profile(site, builder.mlwrap)
        plain = count_instructions(site, BASELINE, _COUNTED)
        for variant in (VARIANTS["model"], VARIANTS["profile"]):
            builds = _build_until_precompiled(builder, site, variant, tool, edits)
            run_own_tests(site, variant)
            ours = count_instructions(site, variant, _COUNTED)
            if ours.output_digest != plain.output_digest:
                raise BenchError(f"{variant.name}: db_bench found other keys than plain g++'s")
            yield {"Variant": variant.name, "Builds": str(builds),
                   "Compiles": str(tool.counts()["misses"]), **counter_columns(tool),
                   "Instructions": f"{ours.instructions / plain.instructions - 1:+.2%}",
                   "Tests": "passed"}
            if not _mostly_precompiled(tool):
                unused.append(variant.name)
    if unused:
        raise BenchError(f"most compiles used no precompiled header in: {', '.join(unused)}")


def _build_until_precompiled(builder: Builder, site: Site, variant: Variant, tool: MlwrapTool,
                             edits: Iterator[int]) -> int:
    """Keeps the tree, and returns the number of builds."""
    log = site.new_log(variant.name)
    site.start_tree()
    for builds in range(1, _MOST_BUILDS + 1):
        say(f"leveldb: {variant.name}: build {builds}")
        edit(site.tree.rglob("*.cc"), next(edits))
        tool.zero_counts()
        run_logged(bash(_MAKE % f"benchmarks/db_bench {_TESTS}"), site.tree,
                   builder.environment(site, variant, tool.state), log)
        if _mostly_precompiled(tool):
            break
    site.keep_tree(variant)
    return builds


def _mostly_precompiled(tool: MlwrapTool) -> bool:
    counts = tool.counts()
    return bool(counts.get("precompiled", 0) > counts["misses"] / 2)
