"""Numeric code and solvers."""

from ..project import Role
from .recipes import program, repeated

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
)
