"""Interpreters and compilers."""

from ..project import Role
from .recipes import MAKE_C, program, repeated

LANGUAGES = (
    program(
        "lua", Role.TRAINING, package="lua5.4",
        # Lua seeds its string hash from the clock; `sizeof(L)` is a constant.
        make='make -C src lua CC="$CC" CFLAGS="$CFLAGS -DLUA_USE_POSIX -Dluai_makeseed=sizeof"',
        run='$COUNT "$TREE/src/lua" "$WORKLOADS/mix.lua" "$N"', sizes=(1, 5, 500)),
    program(
        "mujs", Role.TRAINING,
        prepare="make astnames.h opnames.h",
        # An empty LDFLAGS keeps the program from being stripped.
        make=f"{MAKE_C} LDFLAGS= HAVE_READLINE=no build/release/mujs",
        run='$COUNT "$TREE/build/release/mujs" "$WORKLOADS/mix.js" "$N"', sizes=(1, 3, 320)),
    program(
        "mawk", Role.TRAINING, configure="./configure", make="make mawk",
        run=repeated('$COUNT "$TREE/mawk" -f "$WORKLOADS/report.awk" "$INPUTS/text.txt"'),
        sizes=(1, 1, 90)),
    program(
        "jimtcl", Role.HELD_OUT, needs=("tcl",),
        # CCACHE=none: its configure would otherwise put any ccache it finds before the compiler.
        configure="./configure CCACHE=none --disable-docs", make="make jimsh",
        run='$COUNT "$TREE/jimsh" "$WORKLOADS/mix.tcl" "$N"', sizes=(1, 5, 350)),
    program(
        "tcc", Role.TRAINING, configure="./configure",
        make=f"{MAKE_C} LDFLAGS= ONE_SOURCE=no tcc",
        run=repeated('$COUNT "$TREE/tcc" -nostdinc -c -o program.o - <"$INPUTS/program.c"') +
        "\ncat program.o", sizes=(1, 1, 22)),
    program(
        "dash", Role.TRAINING, configure="./configure",
        # The generators that run during the build are no part of the program.
        make="make -C src CC_FOR_BUILD=gcc",
        run='$COUNT "$TREE/src/dash" "$WORKLOADS/mix.sh" "$N"', sizes=(4, 25, 1600)),
)
