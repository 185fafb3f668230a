"""Programs that spend their time in loops, for `mlwrap tune` alone. No model is trained on them."""

from ..corpus.recipes import CMAKE, make_directly, program, repeated
from ..project import Role

LOOP_PROGRAMS = (
    program(
        "gsm", Role.HEADLINE, package="libgsm",
        make=make_directly({"toast": "src/*.c"},
                           flags="-Iinc -DSASR -DNeedFunctionPrototypes=1 -D_GNU_SOURCE"),
        run=repeated("""
            $COUNT "$TREE/toast" -l -c <"$INPUTS/sound.wav" >packed
            $COUNT "$TREE/toast" -l -d -c <packed | cat packed -"""),
        sizes=(1, 3, 30)),
    program(
        "webp", Role.HEADLINE, package="libwebp",
        # With an empty config.h it uses no SIMD code of its own, and no other library.
        prepare="touch src/webp/config.h",
        make=make_directly(
            {"cwebp": "src/*/*.c sharpyuv/*.c imageio/*dec.c imageio/imageio_util.c "
                      "imageio/metadata.c examples/cwebp.c examples/example_util.c"},
            flags="-I. -Isrc -DHAVE_CONFIG_H -DNDEBUG",
            without="%_neon.c %_msa.c %_mips32.c %_mips_dsp_r2.c %_sse2.c %_sse41.c src/mux/%"),
        run=repeated('$COUNT "$TREE/cwebp" -quiet -q 80 "$INPUTS/image.ppm" -o -'),
        sizes=(1, 1, 30)),
    program(
        "flac", Role.HEADLINE, needs=("cmake",),
        configure=f"{CMAKE} -DWITH_ASM=OFF -DWITH_OGG=OFF -DBUILD_CXXLIBS=OFF -DBUILD_DOCS=OFF "
                  "-DINSTALL_MANPAGES=OFF -DBUILD_TESTING=OFF -DBUILD_EXAMPLES=OFF",
        make="make -C out flacapp",
        run=repeated("""
            $COUNT "$TREE/out/src/flac/flac" -s -f -8 "$INPUTS/sound.wav" -o packed.flac
            $COUNT "$TREE/out/src/flac/flac" -s -d -c packed.flac | cat packed.flac -"""),
        sizes=(1, 3, 30)),
)
