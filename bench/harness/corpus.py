"""The programs that the default model is trained on, and those held out to judge it.

The split was fixed before any result. Moving a program after seeing one spoils the held-out set.
"""

from .project import Project, Role, Workload


def _program(name: str, role: Role, *, make: str, run: str, sizes: tuple[int, int],
             package: str = "", needs: tuple[str, ...] = (), prepare: str = "",
             configure: str = "", finish: str = "") -> Project:
    """`sizes` holds the workload's $N under Valgrind, then for the profile."""
    counted, profiled = (Workload("workload", run, size) for size in sizes)
    return Project(name, package or name, role, make, profiled, (counted,), needs, prepare,
                   configure, finish)


def _repeated(script: str) -> str:
    return f'for _ in $(seq "$N"); do\n{script}\ndone'


def _round_trip(program: str, *settings: str) -> str:
    return _repeated("\n".join(
        f'$COUNT "$TREE/{program}" {setting} -c <"$INPUTS/text.txt" >packed\n'
        f'$COUNT "$TREE/{program}" -d -c <packed | cat packed -' for setting in settings))


# With no build type CMake adds no -O flag of its own, and it reads $CC and $CFLAGS itself.
_CMAKE = "cmake -B out -DCMAKE_BUILD_TYPE=None"
_MAKE_C = 'make CC="$CC" CFLAGS="$CFLAGS"'

CORPUS = (
    # Key-value stores
    _program(
        "lmdb", Role.TRAINING,
        make='make -C libraries/liblmdb CC="$CC" OPT="$CFLAGS" liblmdb.a mdb_dump mdb_load',
        finish='gcc -O2 -Ilibraries/liblmdb "$WORKLOADS/lmdb.c" libraries/liblmdb/liblmdb.a '
               "-pthread -o driver",
        run='$COUNT "$TREE/driver" "$N"', sizes=(20, 800)),
    _program(
        "leveldb", Role.TRAINING, needs=("cmake",),
        configure=f"{_CMAKE} -DLEVELDB_BUILD_TESTS=OFF -DLEVELDB_BUILD_BENCHMARKS=OFF "
                  "-DHAVE_SNAPPY=0 -DHAVE_CRC32C=0 -DHAVE_TCMALLOC=0",
        make="make -C out leveldb",
        finish='g++ -O2 -fno-rtti -Iinclude -I. "$WORKLOADS/leveldb.cpp" out/libleveldb.a '
               "-pthread -o driver",
        run='$COUNT "$TREE/driver" "$N"', sizes=(3, 110)),

    # Interpreters
    _program(
        "lua", Role.TRAINING, package="lua5.4",
        # Lua seeds its string hash from the clock; `sizeof(L)` is a constant.
        make='make -C src lua CC="$CC" CFLAGS="$CFLAGS -DLUA_USE_POSIX -Dluai_makeseed=sizeof"',
        run='$COUNT "$TREE/src/lua" "$WORKLOADS/mix.lua" "$N"', sizes=(5, 500)),
    _program(
        "mujs", Role.TRAINING,
        prepare="make astnames.h opnames.h",
        # An empty LDFLAGS keeps the program from being stripped.
        make=f"{_MAKE_C} LDFLAGS= HAVE_READLINE=no build/release/mujs",
        run='$COUNT "$TREE/build/release/mujs" "$WORKLOADS/mix.js" "$N"', sizes=(3, 320)),
    _program(
        "mawk", Role.TRAINING, configure="./configure", make="make mawk",
        run=_repeated('$COUNT "$TREE/mawk" -f "$WORKLOADS/report.awk" "$INPUTS/text.txt"'),
        sizes=(1, 90)),
    _program(
        "jimtcl", Role.HELD_OUT, needs=("tcl",),
        # CCACHE=none: its configure would otherwise put any ccache it finds before the compiler.
        configure="./configure CCACHE=none --disable-docs", make="make jimsh",
        run='$COUNT "$TREE/jimsh" "$WORKLOADS/mix.tcl" "$N"', sizes=(5, 350)),

    # Codecs and compressors
    _program(
        "zlib", Role.TRAINING, configure="./configure --static", make="make minigzip",
        run=_round_trip("minigzip", "-1", "-9"), sizes=(1, 15)),
    _program(
        "bzip2", Role.TRAINING, make=f"{_MAKE_C} bzip2",
        run=_round_trip("bzip2", "-9"), sizes=(1, 15)),
    _program(
        "xz", Role.TRAINING, package="xz-utils",
        configure="./configure --disable-shared --disable-nls --disable-threads --disable-doc "
                  "--disable-sandbox --disable-xzdec --disable-lzmadec --disable-lzmainfo",
        make="make -C src",
        run=_round_trip("src/xz/xz", "-1", "-4"), sizes=(1, 4)),
    _program(
        "lz4", Role.HELD_OUT, make=f"{_MAKE_C} -C programs lz4",
        run=_round_trip("programs/lz4", "-1", "-9"), sizes=(1, 40)),
    _program(
        "libjpeg-turbo", Role.TRAINING, needs=("cmake",),
        configure=f"{_CMAKE} -DWITH_SIMD=OFF -DENABLE_SHARED=OFF -DWITH_TURBOJPEG=OFF -DBUILD=0",
        make="make -C out cjpeg-static djpeg-static",
        run=_repeated("""
            for options in '-quality 85' '-progressive -dct float'; do
              $COUNT "$TREE/out/cjpeg-static" $options "$INPUTS/image.ppm" >image.jpg
              $COUNT "$TREE/out/djpeg-static" image.jpg
            done"""),
        sizes=(1, 90)),

    # Parsers and text tools
    _program(
        "expat", Role.TRAINING, needs=("cmake",),
        configure=f"{_CMAKE} -S expat -DEXPAT_SHARED_LIBS=OFF -DEXPAT_BUILD_TESTS=OFF "
                  "-DEXPAT_BUILD_EXAMPLES=OFF -DEXPAT_BUILD_DOCS=OFF",
        make="make -C out xmlwf",
        run=_repeated('$COUNT "$TREE/out/xmlwf/xmlwf" -d . "$INPUTS/items.xml"') +
        "\ncat items.xml", sizes=(1, 140)),
    _program(
        "jq", Role.TRAINING, needs=("autoconf", "automake", "libtool"),
        prepare="autoreconf -i",
        configure="./configure --disable-shared --disable-maintainer-mode --disable-docs "
                  "--disable-valgrind --without-oniguruma",
        make="make",
        run=_repeated('$COUNT "$TREE/jq" -c -f "$WORKLOADS/report.jq" "$INPUTS/items.json"'),
        sizes=(1, 30)),
    _program(
        "tinyxml2", Role.TRAINING, make="$CXX $CXXFLAGS -c tinyxml2.cpp",
        finish='g++ -O2 -I. "$WORKLOADS/tinyxml2.cpp" tinyxml2.o -o driver',
        run='$COUNT "$TREE/driver" "$INPUTS/items.xml" "$N"', sizes=(1, 110)),
    _program(
        "re2", Role.HELD_OUT, needs=("perl", "unicode-data"),
        # Debian's archive lacks the generated tables, and their generator would go to the web.
        prepare="""
            sed -i 's|^_UNICODE_DIR = .*|_UNICODE_DIR = "/usr/share/unicode"|' re2/unicode.py
            make REBUILD_TABLES=1 re2/{perl_groups,unicode_groups,unicode_casefold}.cc
        """,
        make="make obj/libre2.a",
        finish='g++ -O2 -I. "$WORKLOADS/re2.cpp" obj/libre2.a -pthread -o driver',
        run='$COUNT "$TREE/driver" "$INPUTS/text.txt" "$N"', sizes=(2, 160)),

    # Numeric code
    _program(
        "bc", Role.TRAINING, needs=("ed", "flex", "bison"),
        configure="./configure", make="make -C lib && make -C bc && make -C dc",
        run=_repeated('$COUNT "$TREE/bc/bc" -lq "$WORKLOADS/series.bc"'), sizes=(1, 15)),
)
