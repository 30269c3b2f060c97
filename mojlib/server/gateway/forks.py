"""The gateway's end of the fork server, which is `mojlib.dashboards.kernel`. It imports nothing slow."""

import asyncio
import json
import os
import select
import socket
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

COMMAND = (sys.executable, "-P", "-m", "mojlib.dashboards.kernel")
INHERITED = ("PATH", "PYTHONPATH", "HOME", "TZ")


@dataclass(frozen=True)
class Fork:
    """It is no child of ours, so we know it by a socket whose other end it holds."""

    pid: int
    lifeline: socket.socket

    def has_ended(self) -> bool:
        poller = select.poll()
        poller.register(self.lifeline, select.POLLIN)
        return bool(poller.poll(0))

    async def wait(self) -> None:
        await asyncio.get_running_loop().sock_recv(self.lifeline, 1)

    def send_signal(self, number: int) -> None:
        if not self.has_ended():
            with suppress(ProcessLookupError):
                os.killpg(self.pid, number)


class ForkServer:
    def __init__(self, runtime: Path) -> None:
        environment = {name: os.environ[name] for name in INHERITED if name in os.environ} | {
            "MOJLIB_DIR": str(runtime.resolve().parent),
            "IPYTHONDIR": str(runtime / "ipython"),
            "MPLBACKEND": "module://matplotlib_inline.backend_inline",
            "OPENBLAS_NUM_THREADS": "1",
        }
        self._orders, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self._process = subprocess.Popen(
                [*COMMAND, str(os.getpid()), str(theirs.fileno())],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                env=environment,
                pass_fds=[theirs.fileno()],
            )

    def is_alive(self) -> bool:
        return self._process.poll() is None

    async def fork(self, name: str, connection_file: str, env: dict[str, str], cwd: str) -> Fork:
        """Returns once the kernel listens."""
        order = {"name": name, "connection_file": connection_file, "env": env, "cwd": cwd}
        lifeline, theirs = socket.socketpair()
        with theirs:
            socket.send_fds(self._orders, [json.dumps(order).encode()], [theirs.fileno()])
        lifeline.setblocking(False)
        if not (pid := await asyncio.get_running_loop().sock_recv(lifeline, 32)):
            lifeline.close()
            raise ChildProcessError("The kernel ended as it started.")
        return Fork(int(pid), lifeline)
