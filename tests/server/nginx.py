"""A real nginx of the test's own, on loopback, with the configuration that the manual gives."""

import os
import re
import shutil
import socket
import sys
from contextlib import contextmanager
from pathlib import Path

from mojlib.server import tls
from tests.cluster.machines import running
from tests.daemon import eventually

MANUAL = Path(__file__).parents[2] / "docs/hosting.md"
TEMPORARY = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


@contextmanager
def nginx(folder: Path, upstream_port: int):
    """Yields its port."""
    program = shutil.which("nginx", path=f"{Path(sys.executable).parent}:{os.environ['PATH']}:/usr/sbin")
    assert program, "./run test fetches nginx"
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    site = re.search(r"```nginx\n(.*?)```", MANUAL.read_text(), re.DOTALL)[1]
    site = site.replace("listen 443", f"listen 127.0.0.1:{port}").replace(":8000/", f":{upstream_port}/")
    site = re.sub(r"/etc/ssl/\S+pem", str(tls.own_certificate(folder)), site)
    paths = "".join(f"{name}_temp_path {folder / name};" for name in TEMPORARY)
    (config := folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; events {{}} http {{ access_log off; {paths} {site} }}"
    )
    with running([program, "-p", folder, "-e", "stderr", "-c", config], folder / "log") as process:
        eventually(lambda: (folder / "pid").exists() or process.poll() is not None)
        assert process.poll() is None
        yield port
