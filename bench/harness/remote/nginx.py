"""An HTTP server that takes GET and PUT."""

import contextlib
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from .server import HOST, free_port, serving

# With no master, nginx stays the caller's user even as root. Relative paths start at its prefix.
_CONFIGURATION = """
daemon off;
master_process off;
pid pid;
events {}
http {
  access_log off;
  client_body_temp_path temp;
  fastcgi_temp_path temp;
  proxy_temp_path temp;
  scgi_temp_path temp;
  uwsgi_temp_path temp;
  server {
    listen %s:%d;
    root files;
    log_not_found off;
    dav_methods PUT;
    create_full_put_path on;
    client_max_body_size 0;
  }
}
"""


@dataclass(frozen=True)
class Nginx:
    port: int
    root: Path


@contextlib.contextmanager
def nginx_server() -> Iterator[Nginx]:
    with tempfile.TemporaryDirectory(prefix="mlwrap-nginx.") as prefix:
        nginx = Nginx(free_port(), Path(prefix, "files"))
        nginx.root.mkdir()
        Path(prefix, "nginx.conf").write_text(_CONFIGURATION % (HOST, nginx.port))
        # Only root has /usr/sbin on PATH.
        with serving(["/usr/sbin/nginx", "-p", prefix, "-c", "nginx.conf", "-e", "stderr"],
                     nginx.port):
            yield nginx
