"""The two headline projects."""

from .project import Project, Role, Workload


def _speedtest(test_set: str, size: int) -> Workload:
    command = f'"$TREE/speedtest1" --memdb --testset {test_set} --size "$N"'
    # Hashing the results is the driver's work and would dilute the count, so it gets its own run.
    return Workload(test_set, f"$COUNT {command} >/dev/null\n"
                              f"{command} --verify | grep 'Verification Hash'", size)


SQLITE = Project(
    name="sqlite", package="sqlite3", role=Role.HEADLINE, needs=("tcl",),
    prepare="""
        mkdir generated
        (cd generated && ../configure --disable-tcl && make sqlite3.c)
        mv generated/sqlite3.[ch] test/speedtest1.c .
        find . -mindepth 1 -maxdepth 1 -type d -exec rm -r {} +
        gcc -O2 -DSQLITE_ENABLE_RTREE -I. -c speedtest1.c -o speedtest1.driver
    """,
    make="$CC $CFLAGS -DSQLITE_ENABLE_RTREE -c sqlite3.c",
    finish="gcc speedtest1.driver sqlite3.o -lm -o speedtest1",
    profile=Workload("main", '"$TREE/speedtest1" --memdb --size "$N"', 250),
    workloads=(_speedtest("main", 10), _speedtest("cte", 10), _speedtest("orm", 10),
               _speedtest("fp", 20), _speedtest("rtree", 10)),
)

POSTGRESQL = Project(
    name="postgresql", package="postgresql-15", role=Role.HEADLINE,
    needs=("bison", "flex", "perl", "libreadline-dev", "zlib1g-dev"),
    configure='./configure CC="$CC"',
    make="make",
    finish='make install CC=gcc DESTDIR="$PWD/installed"',
    profile=Workload("pgbench", '"$WORKLOADS/postgresql.sh" pgbench', 24000),
    workloads=(Workload("transactions", '"$WORKLOADS/postgresql.sh" single', 1),),
    check='"$WORKLOADS/postgresql.sh" check',
    configure_answers=("src/include/pg_config.h", "src/Makefile.global"),
    unrepeatable_objects=("src/common/config_info*.o",),
)
