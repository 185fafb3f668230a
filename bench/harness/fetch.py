"""Gets what the benchmarks need: Debian packages, Debian sources and ccache."""

import functools
import getpass
import os
import platform
import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path

from .mlwrap import Mlwrap
from .shell import BenchError, capture, say
from .workspace import CHECKOUT


def install_packages(packages: Iterable[str]) -> None:
    listing = capture(["dpkg-query", "--show", "--showformat=${db:Status-Status} ${Package}\n"])
    present = set(listing.decode().splitlines())
    missing = sorted({name for name in packages if f"installed {name}" not in present})
    if not missing:
        return
    say(f"Installing {' '.join(missing)}")
    sudo = [] if os.geteuid() == 0 else ["sudo"]
    apt = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq",
           "-o", "DPkg::Lock::Timeout=300"]
    capture([*apt, "update"])
    capture([*apt, "install", "-y", "--no-install-recommends", *missing])


def debian_source(package: str, work: Path) -> Path:
    """Returns the upstream tree, without Debian's patches. Callers must not write to it."""
    tree = work / package
    if tree.is_dir():
        return tree
    say(f"Fetching the source of {package}")
    apt = _apt_with_source_lists(work / ".apt")
    with tempfile.TemporaryDirectory(dir=work, prefix=".unpack.") as name:
        scratch = Path(name)
        capture([*apt, "source", "--download-only", package], cwd=scratch)
        archives = [path for path in scratch.glob("*.orig.tar.*") if path.suffix != ".asc"]
        if len(archives) != 1:
            raise BenchError(f"{package} has {len(archives)} upstream archives; expected one")
        unpacked = scratch / "tree"
        unpacked.mkdir()
        capture(["tar", "-xf", archives[0], "-C", unpacked, "--no-same-owner"])
        # Most archives wrap the tree in one folder, but not all.
        entries = list(unpacked.iterdir())
        (entries[0] if len(entries) == 1 else unpacked).rename(tree)
    return tree


def newest_ccache(work: Path) -> Path | None:
    """Returns conda-forge's ccache, which is years ahead of Debian's, or says why there is none."""
    program = work / "ccache" / "bin" / "ccache"
    if program.exists():
        return program
    if not shutil.which("micromamba"):
        say("Leaving ccache out: its newest release is installed with micromamba, "
            "which is not on PATH.")
        return None
    say("Fetching ccache from conda-forge")
    try:
        capture(["micromamba", "create", "-y", "-p", work / "ccache", "-c", "conda-forge",
                 "ccache"])
    except BenchError as error:
        say(f"Leaving ccache out: {error}")
        return None
    return program


def use_gcc(version: str, mlwrap: Mlwrap, work: Path) -> None:
    """Puts that GCC first on PATH, and builds its plugin, so that no timed build has to."""
    folder = capture([CHECKOUT / "scripts" / "get-gcc", version]).decode().strip()
    os.environ["PATH"] = f"{folder}:{os.environ['PATH']}"
    mlwrap.call(work / "compilers" / "state", "doctor", "gcc")
    mlwrap.stop_daemon(work / "compilers" / "state")


@functools.cache
def _apt_with_source_lists(state: Path) -> tuple[str, ...]:
    """An apt-get command with private `deb-src` lists, so that the system's are left alone."""
    for folder in ("parts", "lists/partial", "cache"):
        (state / folder).mkdir(parents=True, exist_ok=True)
    (state / "parts" / "source.list").write_text("".join(_source_lines()))
    settings = ("Dir::Etc::SourceList=/dev/null", f"Dir::Etc::SourceParts={state}/parts",
                f"Dir::State::Lists={state}/lists", f"Dir::Cache={state}/cache",
                f"APT::Sandbox::User={getpass.getuser()}")
    apt = ("apt-get", "-qq", *(word for setting in settings for word in ("-o", setting)))
    capture([*apt, "update"])
    return apt


def _source_lines() -> list[str]:
    """A `deb-src` line for each Debian mirror that the system takes binary packages from."""
    codename = platform.freedesktop_os_release().get("VERSION_CODENAME", "")
    targets = capture(["apt-get", "indextargets", "--no-release-info", "--format",
                       "$(REPO_URI) $(RELEASE)", "Identifier: Packages"]).decode()
    lines = {f"deb-src {target} main\n" for target in targets.splitlines()
             if "/debian" in target and f" {codename}" in target}
    if not lines:
        raise BenchError("apt knows no Debian mirror to fetch sources from")
    return sorted(lines)
