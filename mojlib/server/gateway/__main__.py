"""Started by the daemon, with the descriptors of its folder of sockets and of the socket on which to listen."""

import asyncio
import os
import socket
import sys
from pathlib import Path
from threading import Thread

from mojlib.server.gateway.forks import ForkServer


def _end_with_the_daemon() -> None:
    os.read(0, 1)
    os._exit(0)


if __name__ == "__main__":
    Thread(target=_end_with_the_daemon, daemon=True).start()  # first, since Voilà takes seconds to import
    runtime = Path(f"/proc/{os.getpid()}/fd/{sys.argv[1]}")  # a short name, which lasts as long as we do
    fork_server = ForkServer(runtime)  # it does its importing while we do ours
    from mojlib.server.gateway.application import serve

    asyncio.run(serve(runtime, fork_server, socket.socket(fileno=int(sys.argv[2]))))
