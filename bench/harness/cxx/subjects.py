"""The C++ projects, each as a release build with debug information."""

from ..cache.subjects import Subject

# The build type brings `-O2 -g -DNDEBUG`.
CMAKE = ("CFLAGS= CXXFLAGS= cmake -B out -DCMAKE_BUILD_TYPE=RelWithDebInfo "
         "-DCMAKE_POLICY_VERSION_MINIMUM=3.5")

LEVELDB = Subject(
    "leveldb", "leveldb", ("cmake",),
    configure=f"{CMAKE} -DLEVELDB_BUILD_TESTS=OFF -DLEVELDB_BUILD_BENCHMARKS=OFF "
              "-DHAVE_SNAPPY=0 -DHAVE_CRC32C=0 -DHAVE_TCMALLOC=0",
    make="make -C out leveldb")

# It counts on other standard headers to include <cstdint>, and newer compilers warn about it.
ROCKSDB = Subject(
    "rocksdb", "rocksdb", ("cmake",),
    configure=f"{CMAKE} -DCMAKE_CXX_FLAGS='-include cstdint' -DFAIL_ON_WARNINGS=OFF -DPORTABLE=ON "
              "-DCCACHE_FOUND=OFF -DROCKSDB_BUILD_SHARED=OFF -DWITH_GFLAGS=OFF -DWITH_LIBURING=OFF "
              "-DWITH_TESTS=OFF -DWITH_TOOLS=OFF -DWITH_CORE_TOOLS=OFF -DWITH_TRACE_TOOLS=OFF "
              "-DWITH_BENCHMARK_TOOLS=OFF",
    make="make -C out rocksdb")

XAPIAN = Subject(
    "xapian", "xapian-core", ("uuid-dev", "zlib1g-dev"),
    configure="./configure --disable-shared --disable-documentation CXXFLAGS='-O2 -g'",
    make="make libxapian.la")

SUBJECTS = {subject.name: subject for subject in (LEVELDB, ROCKSDB, XAPIAN)}
SAMPLE_SIZES = {LEVELDB: 16, ROCKSDB: 6, XAPIAN: 16}
