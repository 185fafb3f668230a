"""bench/boot: the instructions that kernels take for one workload."""

import argparse
import re
import shutil
import tempfile
from pathlib import Path

from .fetch import install_packages
from .report import table
from .shell import BenchError, bash, capture
from .workspace import WORKLOADS, absolute_path

# The guest's clock then advances by a nanosecond for each instruction.
_QEMU = ("timeout", "900", "qemu-system-x86_64", "-m", "512", "-nographic", "-no-reboot",
         "-nic", "none", "-icount", "shift=0,sleep=off", "-rtc", "base=2020-01-01,clock=vm",
         "-append", "console=ttyS0 panic=-1 nokaslr norandmaps loglevel=5")
_TROUBLE = re.compile(r"^.*(?:BUG:|WARNING:|Oops|Kernel panic).*$", re.MULTILINE)


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="bench/boot",
        description="Boots each x86-64 kernel, runs a BusyBox workload, and compares the "
                    "instructions with the first kernel's. Exits with 1 if results differ.")
    parser.add_argument("images", nargs="+", type=absolute_path, metavar="BZIMAGE")
    images = parser.parse_args().images
    install_packages(("busybox-static", "cpio", "qemu-system-x86"))
    with tempfile.TemporaryDirectory(prefix="mlwrap-bench.") as scratch:
        archive = _pack_root(Path(scratch))
        runs = [_boot(image, archive) for image in images]
    print("\n".join(table([
        {"Kernel": str(image), "Instructions": f"{count:,}",
         "Against the first": f"{count / runs[0][0] - 1:+.2%}", "Results": checksum}
        for image, (count, checksum) in zip(images, runs)])))
    return int(len({checksum for _, checksum in runs}) > 1)


def _pack_root(scratch: Path) -> Path:
    root = scratch / "root"
    for name in ("bin", "dev", "proc", "tmp"):
        (root / name).mkdir(parents=True)
    shutil.copy("/bin/busybox", root / "bin")
    (root / "bin" / "sh").symlink_to("busybox")
    shutil.copy(WORKLOADS / "init.sh", root / "init")
    capture(bash("find . | sort | cpio --quiet -o -H newc >../root.cpio"), root)
    return scratch / "root.cpio"


def _boot(image: Path, archive: Path) -> tuple[int, str]:
    console = capture([*_QEMU, "-kernel", image, "-initrd", archive]).decode(errors="replace")
    clocks = [int(time) for time in re.findall(r"workload clock now at (\d+)", console)]
    checksum = re.search(r"workload checksum (.*\d)", console)
    if len(clocks) != 2 or not checksum or _TROUBLE.search(console):
        raise BenchError(f"{image} did not run the workload cleanly:\n{console[-2000:]}")
    return clocks[1] - clocks[0], checksum[1]
