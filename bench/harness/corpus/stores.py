"""Key-value stores."""

from ..project import Role
from .recipes import CMAKE, driver, make_directly, program

STORES = (
    program(
        "lmdb", Role.TRAINING,
        make='make -C libraries/liblmdb CC="$CC" OPT="$CFLAGS" liblmdb.a mdb_dump mdb_load',
        finish=driver("lmdb.c", "-Ilibraries/liblmdb", "libraries/liblmdb/liblmdb.a -pthread"),
        run='$COUNT "$TREE/driver" "$N"', sizes=(3, 20, 800)),
    program(
        "leveldb", Role.TRAINING, needs=("cmake",),
        configure=f"{CMAKE} -DLEVELDB_BUILD_TESTS=OFF -DLEVELDB_BUILD_BENCHMARKS=OFF "
                  "-DHAVE_SNAPPY=0 -DHAVE_CRC32C=0 -DHAVE_TCMALLOC=0",
        make="make -C out leveldb",
        finish=driver("leveldb.cpp", "-fno-rtti -Iinclude -I.", "out/libleveldb.a -pthread"),
        run='$COUNT "$TREE/driver" "$N"', sizes=(1, 3, 110)),
    program(
        "gdbm", Role.TRAINING,
        configure="./configure --disable-shared --disable-nls --without-readline",
        make=make_directly({"libgdbm.a": "src/*.c"}, flags="-DHAVE_CONFIG_H -I. -Isrc",
                           without="src/debug.c"),
        finish=driver("gdbm.c", "-Isrc", "libgdbm.a"),
        run='$COUNT "$TREE/driver" "$N"', sizes=(3, 20, 150)),
    program(
        "qdbm", Role.HELD_OUT,
        make=make_directly({"libqdbm.a": "depot.c villa.c cabin.c myconf.c"},
                           flags="-fsigned-char -D_GNU_SOURCE -DNDEBUG -I."),
        finish=driver("qdbm.c", "-I.", "libqdbm.a"),
        run='$COUNT "$TREE/driver" "$N"', sizes=(3, 20, 100)),
)
