"""Codecs and compressors."""

from ..project import Role
from .recipes import CMAKE, MAKE_C, driver, make_directly, program, repeated


def _round_trip(command: str, *settings: str) -> str:
    return repeated("\n".join(
        f'$COUNT "$TREE/{command}" {setting} -c <"$INPUTS/text.txt" >packed\n'
        f'$COUNT "$TREE/{command}" -d -c <packed | cat packed -' for setting in settings))


def _joined_round_trip(command: str, *settings: str) -> str:
    """Unpacks all the settings' streams in one process. $N is the text's length in KiB."""
    return "\n".join([
        'head -c "$N"K "$INPUTS/text.txt" >text',
        *(f'$COUNT "$TREE/{command}" {setting} -c <text >>packed' for setting in settings),
        f'$COUNT "$TREE/{command}" -d -c <packed | cat packed -'])


CODECS = (
    program(
        "zlib", Role.TRAINING, configure="./configure --static", make="make minigzip",
        run=_round_trip("minigzip", "-1", "-9"), search=_joined_round_trip("minigzip", "-1", "-9"),
        sizes=(200, 1, 15)),
    program(
        "bzip2", Role.TRAINING, make=f"{MAKE_C} bzip2",
        run=_round_trip("bzip2", "-9"), sizes=(1, 1, 15)),
    program(
        "xz", Role.TRAINING, package="xz-utils",
        configure="./configure --disable-shared --disable-nls --disable-threads --disable-doc "
                  "--disable-sandbox --disable-xzdec --disable-lzmadec --disable-lzmainfo",
        make=make_directly(
            {"src/xz/xz": "src/xz/*.c src/common/*.c src/liblzma/*/*.c"},
            flags="-fvisibility=hidden -DHAVE_CONFIG_H -I. -Isrc/common "
                  "$(addprefix -I,$(wildcard src/liblzma/*/))",
            without="%_tablegen.c %_small.c %_mt.c %/outqueue.c %_cputhreads.c %_cpucores.c"),
        run=_round_trip("src/xz/xz", "-1", "-4"),
        search=_joined_round_trip("src/xz/xz", "-1", "-4"), sizes=(60, 1, 4)),
    program(
        "lz4", Role.HELD_OUT, make=f"{MAKE_C} -C programs lz4",
        run=_round_trip("programs/lz4", "-1", "-9"),
        search=_joined_round_trip("programs/lz4", "-1", "-9"), sizes=(200, 1, 40)),
    program(
        "libjpeg-turbo", Role.TRAINING, needs=("cmake",),
        configure=f"{CMAKE} -DWITH_SIMD=OFF -DENABLE_SHARED=OFF -DWITH_TURBOJPEG=OFF -DBUILD=0",
        make="make -C out cjpeg-static djpeg-static",
        run=repeated("""
            for options in '-quality 85' '-progressive -dct float'; do
              $COUNT "$TREE/out/cjpeg-static" $options "$INPUTS/image.ppm" >image.jpg
              $COUNT "$TREE/out/djpeg-static" image.jpg
            done"""),
        sizes=(1, 1, 90)),
    program(
        "speex", Role.TRAINING,
        configure="./configure --disable-shared --disable-binaries --disable-sse",
        make=make_directly({"libspeex.a": "libspeex/*.c"}, flags="-DHAVE_CONFIG_H -I. -Iinclude",
                           without="libspeex/test% libspeex/kiss% %/smallft.c %/vorbis_psy.c"),
        finish=driver("speex.c", "-Iinclude", "libspeex.a -lm"),
        run='$COUNT "$TREE/driver" "$INPUTS/sound.wav" "$N"', sizes=(40, 300, 15000)),
    program(
        "wavpack", Role.HELD_OUT,
        make=make_directly(
            {"wavpack": "src/*.c cli/wavpack.c cli/import_id3.c cli/utils.c cli/md5.c "
                        "$(subst _write,,$(wildcard cli/*_write.c))",
             "wvunpack": "src/*.c cli/wvunpack.c cli/utils.c cli/md5.c cli/*_write.c"},
            flags="-Iinclude -DENABLE_DSD -DHAVE___BUILTIN_CLZ -DHAVE_FSEEKO "
                  """-DPACKAGE_VERSION='"0"' -DVERSION_OS='"Linux"' """,
            without="src/unpack3%"),
        run=repeated("""
            $COUNT "$TREE/wavpack" -q -y -m "$INPUTS/sound.wav" -o lossless.wv
            $COUNT "$TREE/wavpack" -q -y -h -x1 -b4 "$INPUTS/sound.wav" -o hybrid.wv
            $COUNT "$TREE/wvunpack" -q -y lossless.wv hybrid.wv
            cat {lossless,hybrid}.{wv,wav}"""),
        sizes=(1, 1, 30)),
)
