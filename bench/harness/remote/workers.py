"""distccd workers that have mlwrap on their PATH."""

import contextlib
import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from ..mlwrap import Mlwrap
from .server import HOST, free_port, serving

# distccd will not stay root.
_USER = "nobody"


@contextlib.contextmanager
def distcc_worker(mlwrap: Mlwrap) -> Iterator[int]:
    """Gives the port. The worker has its own copy of the installation, which its user can read."""
    with tempfile.TemporaryDirectory(prefix="mlwrap-worker.") as name:
        home = Path(name)
        _copy_installation(mlwrap, home)
        if os.geteuid() == 0:
            for path in (home, *home.rglob("*")):
                shutil.chown(path, _USER)
        env = {"PATH": f"{home}/bin:{os.environ['PATH']}", "HOME": name, "TMPDIR": name}
        port = free_port()
        with serving(["distccd", "--daemon", "--no-detach", "--enable-tcp-insecure",
                      "--allow", HOST, "--listen", HOST, "--port", str(port), "--user", _USER,
                      "--nice", "0", "--log-stderr"], port, env):
            yield port


def _copy_installation(mlwrap: Mlwrap, prefix: Path) -> None:
    program = mlwrap.program.resolve()
    (prefix / "bin").mkdir()
    shutil.copy2(program, prefix / "bin" / "mlwrap")
    for part in ("lib/mlwrap", "share/mlwrap"):
        if (source := program.parents[1] / part).is_dir():
            shutil.copytree(source, prefix / part)
