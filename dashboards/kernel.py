"""A panel's kernel. It does its importing and compiling before it is given to anyone."""

import ctypes
import logging
import os
import signal
import sys
from importlib import import_module

from ipykernel import kernelapp
from ipykernel.iostream import IOPubThread

from mojlib.dashboards.markup import environment
from mojlib.priority import yield_to_the_daemon

PR_SET_PDEATHSIG = 1


def _die_with_the_gateway() -> None:
    """At once. ipykernel's own watch begins only after start-up, and takes a second to notice."""
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
    if os.getppid() != int(os.environ["JPY_PARENT_PID"]):
        sys.exit()


def main() -> None:
    _die_with_the_gateway()
    logging.getLogger("mojlib").addHandler(logging.StreamHandler(os.fdopen(os.dup(2), "w")))
    logging.getLogger("mojlib").propagate = False  # what a kernel prints would reach the browser
    sys.modules["debugpy"] = None  # type: ignore[assignment]  # half of the start-up, and never wanted
    # Its pipe, for forked children, would be a TCP port open to every local user.
    vars(kernelapp)["IOPubThread"] = lambda socket, pipe, **rest: IOPubThread(socket, pipe=False, **rest)
    app = kernelapp.IPKernelApp.instance(capture_fd_output=False)
    app.initialize([*sys.argv[1:], "--HistoryManager.enabled=False", "--log-level=ERROR"])
    import_module("mojlib.dashboards.panel")
    for name in ("header.html", "screens/evaluate.html", "screens/status.html", "parts/queue.html"):
        environment().get_template(name)
    yield_to_the_daemon()
    app.start()


if __name__ == "__main__":
    main()
