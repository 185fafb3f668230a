"""Parsers and text tools."""

from ..project import Role
from .recipes import CMAKE, driver, make_directly, program, repeated

TEXT = (
    program(
        "expat", Role.TRAINING, needs=("cmake",),
        configure=f"{CMAKE} -S expat -DEXPAT_SHARED_LIBS=OFF -DEXPAT_BUILD_TESTS=OFF "
                  "-DEXPAT_BUILD_EXAMPLES=OFF -DEXPAT_BUILD_DOCS=OFF",
        make="make -C out xmlwf",
        run=repeated('$COUNT "$TREE/out/xmlwf/xmlwf" -d . "$INPUTS/items.xml"') +
        "\ncat items.xml",
        search='$COUNT "$TREE/out/xmlwf/xmlwf" -d . $(yes "$INPUTS/items.xml" | head -n "$N")'
               "\ncat items.xml",
        sizes=(2, 1, 140)),
    program(
        "jq", Role.TRAINING, needs=("autoconf", "automake", "libtool"),
        prepare="autoreconf -i",
        configure="""
            ./configure --disable-shared --disable-maintainer-mode --disable-docs \\
              --disable-valgrind --without-oniguruma
            make src/builtin.inc src/version.h
            sed -n 's/^DEFS = //p' Makefile >definitions
        """,
        make=make_directly({"jq": "src/*.c"}, flags="$(file <definitions) -I.",
                           without="%/inject_errors.c"),
        run=repeated('$COUNT "$TREE/jq" -c -f "$WORKLOADS/report.jq" "$INPUTS/items.json"'),
        sizes=(1, 1, 30)),
    program(
        "tinyxml2", Role.TRAINING, make=make_directly({"libtinyxml2.a": "tinyxml2.cpp"}),
        finish=driver("tinyxml2.cpp", "-I.", "libtinyxml2.a"),
        run='$COUNT "$TREE/driver" "$INPUTS/items.xml" "$N"', sizes=(3, 1, 110)),
    program(
        "re2", Role.HELD_OUT, needs=("perl", "unicode-data"),
        # Debian's archive lacks the generated tables, and their generator would go to the web.
        prepare="""
            sed -i 's|^_UNICODE_DIR = .*|_UNICODE_DIR = "/usr/share/unicode"|' re2/unicode.py
            make REBUILD_TABLES=1 re2/{perl_groups,unicode_groups,unicode_casefold}.cc
        """,
        make="make obj/libre2.a",
        finish=driver("re2.cpp", "-I.", "obj/libre2.a -pthread"),
        run='$COUNT "$TREE/driver" "$INPUTS/text.txt" "$N"', sizes=(3, 2, 160)),
    program(
        "libyaml", Role.TRAINING,
        # One program passes on the parser's events, and the other loads whole documents.
        make=make_directly(
            {"reformat": "src/*.c tests/example-reformatter.c",
             "reload": "src/*.c tests/example-reformatter-alt.c"},
            flags="-Iinclude -DYAML_VERSION_STRING='\"0\"' -DYAML_VERSION_MAJOR=0 "
                  "-DYAML_VERSION_MINOR=0 -DYAML_VERSION_PATCH=0"),
        run=repeated("""
            $COUNT "$TREE/reformat" <"$INPUTS/jobs.yaml"
            $COUNT "$TREE/reload" <"$INPUTS/jobs.yaml"
        """), sizes=(1, 1, 48)),
    program(
        "pugixml", Role.HELD_OUT, make=make_directly({"libpugixml.a": "src/pugixml.cpp"}),
        finish=driver("pugixml.cpp", "-Isrc", "libpugixml.a"),
        run='$COUNT "$TREE/driver" "$INPUTS/items.xml" "$N"', sizes=(4, 3, 100)),
)
