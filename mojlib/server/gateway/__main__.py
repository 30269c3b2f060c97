"""Started by the daemon, with its folder of sockets and the descriptor on which to listen."""

import asyncio
import os
import socket
import sys
from pathlib import Path
from threading import Thread


def _end_with_the_daemon() -> None:
    os.read(0, 1)
    os._exit(0)


if __name__ == "__main__":
    Thread(target=_end_with_the_daemon, daemon=True).start()  # first, since Voilà takes seconds to import
    from mojlib.server.gateway.application import serve

    asyncio.run(serve(Path(sys.argv[1]), socket.socket(fileno=int(sys.argv[2]))))
