"""The projects. None is in the model's corpus or in another benchmark."""

from .subject import MARK, Change, Subject

_COMPILERS = 'CC="${W:+$W }gcc" CXX="${W:+$W }g++"'
_OPENSSL_TEST = "HARNESS_JOBS=$JOBS make test TESTS="
_CTEST = "ctest --test-dir out -j$JOBS --output-on-failure"
_CTEST_PASSED = r"Test +#\d+: .* Passed "
_AUTOMAKE_PASSED = r"^PASS: "


def _cmake(options: str) -> str:
    return ("cmake -B out -DCMAKE_POLICY_VERSION_MINIMUM=3.5 -DCMAKE_C_COMPILER_LAUNCHER=$W "
            f"-DCMAKE_CXX_COMPILER_LAUNCHER=$W {options}")


def _print_result(library: str, function: str, arguments: str) -> str:
    """A command that prints the string which a function of a shared library returns."""
    return (f"python3 -c 'import ctypes; call = ctypes.CDLL(\"{library}\").{function}; "
            f"call.restype = ctypes.c_char_p; print(call({arguments}))'")


SUBJECTS = (
    Subject(
        "openssl", "openssl", "Perl, Make",
        # With shared libraries, most units would compile twice.
        configure=f"{_COMPILERS} ./Configure no-shared no-afalgeng",
        build="make",
        # test_cmp_http looks up a host on the internet.
        suite=f"{_OPENSSL_TEST}-test_cmp_http",
        suite_after_edits=f"{_OPENSSL_TEST}'test_bn test_evp test_x509 test_sslapi'",
        passed=r"\.t \.+ ok$",
        header="include/openssl/types.h",
        change=Change("crypto/info.c", "return DSO_EXTENSION;", f'return "{MARK}";',
                      "apps/openssl info -dsoext"),
        unrepeatable_objects=("libcrypto-lib-cversion.o", "libcrypto-lib-info.o")),
    # Hand-written assembly, which goes through m4.
    Subject(
        "nettle", "nettle", "Autoconf",
        configure=f"{_COMPILERS} CFLAGS='-g -O2 -std=gnu17' ./configure --disable-shared "
                  "--disable-documentation --disable-openssl --disable-public-key",
        build="make", suite="make check", passed=_AUTOMAKE_PASSED,
        header="nettle-types.h",
        change=Change("tools/nettle-hash.c", "Usage: nettle-hash", MARK,
                      "tools/nettle-hash --help"),
        needs=("m4",)),
    # Gnulib generates headers that stand in front of the system's.
    Subject(
        "libtasn1", "libtasn1-6", "Automake",
        configure=f"{_COMPILERS} ./configure --disable-static --disable-doc "
                  "--disable-valgrind-tests",
        build="make", suite="make check", passed=_AUTOMAKE_PASSED,
        header="lib/int.h",
        change=Change("lib/errors.c", "  return NULL;", f'  return error == 999 ? "{MARK}" : NULL;',
                      _print_result("lib/.libs/libtasn1.so", "asn1_strerror", "999"))),
    # The edited file is the template of eight sources.
    Subject(
        "libmd", "libmd", "Automake",
        configure=f"{_COMPILERS} ./configure",
        build="make", suite="make check", passed=_AUTOMAKE_PASSED,
        header="config.h",
        change=Change("src/helper.c", "O_RDONLY)) < 0)\n\t\treturn (NULL);",
                      f'O_RDONLY)) < 0)\n\t\treturn strdup("{MARK}");',
                      _print_result("src/.libs/libmd.so", "MD5File", 'b"absent", None'))),
    Subject(
        "jansson", "jansson", "CMake, Make",
        configure=_cmake("-DCMAKE_BUILD_TYPE=RelWithDebInfo -DJANSSON_BUILD_DOCS=OFF"),
        build="make -C out", suite=_CTEST, passed=_CTEST_PASSED,
        header="src/jansson_private.h",
        change=Change("src/load.c", "\"'[' or '{' expected\"",
                      f"lex->token == TOKEN_FALSE ? \"{MARK}\" : \"'[' or '{{' expected\"",
                      "echo false | out/bin/simple_parse")),
    Subject(
        "cmark", "cmark", "CMake, Ninja",
        configure=_cmake("-G Ninja -DCMAKE_BUILD_TYPE=Release"),
        build="ninja -C out -j$JOBS", suite=_CTEST, passed=_CTEST_PASSED,
        header="src/buffer.h",
        change=Change("src/xml.c", "paren", MARK, "echo '1) a' | out/src/cmark --to xml"),
        needs=("ninja-build",)),
    # Intrinsics, chosen at run time.
    Subject(
        "libdeflate", "libdeflate", "mlwrap run, Make",
        configure="",
        build="${W:+$W run --} make all test_programs",
        # The script stops at the first program that fails.
        suite="sh -x scripts/check.sh", passed=r"^\+ \./(benchmark|test_)",
        header="common_defs.h",
        change=Change("programs/gzip.c", "gzip compression program", MARK, "./gzip -V"),
        needs=("zlib1g-dev",)),
    # Programs of its own generate its tables and a header.
    Subject(
        "fribidi", "fribidi", "Meson",
        configure=f"{_COMPILERS} meson setup out --buildtype release -Ddocs=false",
        build="ninja -C out -j$JOBS",
        suite="meson test -C out --num-processes $JOBS --timeout-multiplier 10",
        passed=r"^ *\d+/\d+ .* OK ",
        header="lib/fribidi-types.h",
        change=Change("lib/fribidi.c", "Configure options", MARK, "out/bin/fribidi --version"),
        needs=("meson",)),
    Subject(
        "double-conversion", "double-conversion", "CMake, Ninja (C++)",
        configure=_cmake("-G Ninja -DCMAKE_BUILD_TYPE=Release -DBUILD_TESTING=ON"),
        build="ninja -C out -j$JOBS", suite=_CTEST, passed=_CTEST_PASSED,
        header="double-conversion/utils.h",
        change=Change("test/cctest/cctest.cc", "Ran %i tests", f"{MARK} %i",
                      "out/test/cctest/cctest test-diy-fp"),
        needs=("ninja-build",)),
    Subject(
        "gperf", "gperf", "Autoconf (C++)",
        configure=f"{_COMPILERS} CFLAGS='-g -O2 -std=gnu17' ./configure",
        # Make stops at the first comparison that fails.
        build="make", suite="make -j1 check", passed=r"^diff ",
        header="src/keyword.h",
        change=Change("src/options.cc", "Written by %s", f"{MARK} %s", "src/gperf --version")),
)
