"""Numeric code and solvers."""

from ..project import Role
from .recipes import driver, make_directly, program, repeated

NUMERIC = (
    program(
        "bc", Role.TRAINING, needs=("ed", "flex", "bison"), configure="./configure",
        # libmath.h comes from a first bc, and so would be made again whenever an object changes.
        make="""
            make -C lib
            test -e bc/libmath.h || make -C bc libmath.h
            make -C bc --old-file=libmath.h bc
            make -C dc
        """,
        run=repeated('$COUNT "$TREE/bc/bc" -lq "$INPUTS/precision.bc" "$WORKLOADS/series.bc"'),
        sizes=(1, 1, 15)),
    program(
        "libtommath", Role.TRAINING,
        make=make_directly({"libtommath.a": "bn_*.c"}, without="bn_deprecated.c"),
        finish=driver("libtommath.c", "-I.", "libtommath.a"),
        run='$COUNT "$TREE/driver" "$N"', sizes=(1, 8, 340)),
    program(
        "cminpack", Role.TRAINING,
        # The files that end in an underscore repeat the others with Fortran's calling convention.
        make=make_directly({"libcminpack.a": "*.c"}, flags="-I.", without="%_.c"),
        finish=driver("cminpack.c", "-I.", "libcminpack.a -lm"),
        run='$COUNT "$TREE/driver" "$N"', sizes=(6, 50, 3000)),
    program(
        "picosat", Role.TRAINING,
        # Its own config.h would record $CC, and so differ between variants.
        prepare="""printf '#define PICOSAT_%s ""\\n' CC CFLAGS VERSION >config.h""",
        make=make_directly({"picosat": "picosat.c app.c main.c version.c"}, flags="-DNDEBUG"),
        # The status is 10 for a satisfiable formula, and 20 for an unsatisfiable one.
        run=repeated('$COUNT "$TREE/picosat" "$INPUTS/formula.cnf" || (($? == 10 || $? == 20))'),
        sizes=(1, 1, 24)),
    program(
        "qhull", Role.HELD_OUT,
        make=make_directly({"qhull": "src/libqhull_r/*.c src/qhull/unix_r.c"}, flags="-Isrc"),
        # A convex hull's facets and areas, then a Delaunay triangulation.
        run=repeated("""
            $COUNT "$TREE/qhull" n Fa <"$INPUTS/points.txt"
            $COUNT "$TREE/qhull" d Qt Qbb i <"$INPUTS/points.txt"
        """), sizes=(1, 1, 18)),
)
