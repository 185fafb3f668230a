"""Key-value stores."""

from ..project import Role
from .recipes import CMAKE, driver, program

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
)
