"""Code of the kind that kernels are made of: a network stack and a file system."""

from ..project import Role
from .recipes import driver, make_directly, program, repeated

_LWIP_INCLUDES = "-Iport -Isrc/include"


def _notes(count: int) -> str:
    """Makes files with long names that begin alike, which must each get a free short name."""
    return f"""
        export SOURCE_DATE_EPOCH=1000000000
        mkdir notes
        split -n {count} -d "$INPUTS/text.txt" 'notes/Minutes of meeting '
    """


SYSTEMS = (
    program(
        "lwip", Role.TRAINING,
        # The defaults suit GCC on Linux, so the port's header may be empty.
        prepare='mkdir -p port/arch && touch port/arch/cc.h && cp "$WORKLOADS/lwipopts.h" port',
        make=make_directly({"liblwip.a": "src/core/*.c src/core/ipv4/*.c src/netif/ethernet.c"},
                           flags=_LWIP_INCLUDES),
        finish=driver("lwip.c", _LWIP_INCLUDES, "liblwip.a"),
        run='$COUNT "$TREE/driver" "$N"', sizes=(20, 150, 7000)),
    program(
        "mtools", Role.HELD_OUT, configure="./configure --disable-floppyd", make="make mtools",
        run=_notes(250) + repeated("""
            $COUNT "$TREE/mtools" -c mformat -i disk.img -C -F -T 131072 -c 1 -N 1 ::
            $COUNT "$TREE/mtools" -c mcopy -i disk.img notes/* ::
            $COUNT "$TREE/mtools" -c mdir -i disk.img ::
            $COUNT "$TREE/mtools" -c mtype -i disk.img '::*'
        """),
        search=_notes(100) + """
            "$TREE/mtools" -c mformat -i disk.img -C -F -T 131072 -c 1 -N 1 ::
            $COUNT "$TREE/mtools" -c mcopy -i disk.img notes/* ::
            $COUNT "$TREE/mtools" -c mtype -i disk.img '::*'
            "$TREE/mtools" -c mdir -i disk.img ::
        """, sizes=(1, 1, 30)),
)
