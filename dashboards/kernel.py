"""The fork server, from which every panel's kernel is forked.

It does the importing and compiling once, and is told of no login: a kernel reads its own ticket after the fork.
It starts no thread, event loop or connection, since none of them would survive one.
"""

import ctypes
import gc
import json
import logging
import os
import select
import signal
import socket
import sys
from collections.abc import Iterator
from importlib import import_module

from mojlib.priority import yield_to_the_daemon

PR_SET_PDEATHSIG = 1
PR_SET_NAME = 15
MAX_ORDER_BYTES = 65_536
NEEDED = (
    "ipykernel.kernelapp",
    "ipykernel.debugger",
    "mojlib.dashboards.discretion",
    "mojlib.widgets",
)
LIKELY = ("numpy", "pandas", "mojlib.dashboards.presenters.agreement", "matplotlib", "mojlib.analysis.charts")


def _die_with(parent: int) -> None:
    """At once. ipykernel's own watch begins only after start-up, and takes a second to notice."""
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
    if os.getppid() != parent:
        sys.exit()


def _warm_up() -> Iterator[object]:
    """What a kernel may need later, in small steps, so that the first panel does not wait for it."""
    from mojlib.dashboards.markup import environment

    yield from map(environment().get_template, environment().list_templates(["html"]))
    yield from map(import_module, LIKELY)


def _fork_on_demand(orders: socket.socket) -> tuple[bytes, int]:
    """Returns only in a child, with its order and the descriptor on which to report."""
    server, steps = os.getpid(), _warm_up()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    while True:
        while not select.select([orders], [], [], 0)[0] and next(steps, None):
            pass
        order, descriptors, _flags, _address = socket.recv_fds(orders, MAX_ORDER_BYTES, 1)
        if not order:
            sys.exit()
        gc.freeze()  # or a child's collections would copy every page
        if os.fork() == 0:
            _die_with(server)
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            return order, descriptors[0]
        os.close(descriptors[0])


def _run_kernel(name: str, connection_file: str, env: dict[str, str], cwd: str, report: int) -> None:
    from ipykernel import kernelapp
    from ipykernel.iostream import IOPubThread
    from ipywidgets import Widget

    from mojlib.dashboards.discretion import options_for_viewer

    os.setsid()
    os.set_inheritable(report, False)
    ctypes.CDLL(None).prctl(PR_SET_NAME, name.encode())
    os.environ.update(env)
    os.chdir(cwd)
    sys.path.append(cwd)  # last, so that a module beside a notebook hides no library
    # Its pipe, for forked children, would be a TCP port open to every local user.
    vars(kernelapp)["IOPubThread"] = lambda socket, pipe, **rest: IOPubThread(socket, pipe=False, **rest)
    app = kernelapp.IPKernelApp.instance(capture_fd_output=False, **options_for_viewer())
    app.initialize(["-f", connection_file, "--HistoryManager.enabled=False", "--log-level=CRITICAL"])
    # The browser then gets all widgets in one message. ipywidgets' other target would let it make its own.
    app.kernel.comm_manager.register_target("jupyter.widget.control", Widget.handle_control_comm_opened)
    os.write(report, str(os.getpid()).encode())  # it stays open, so the gateway sees when we end
    yield_to_the_daemon()
    app.start()


def main(gateway: int, descriptor: int) -> None:
    _die_with(gateway)
    logging.getLogger("mojlib").addHandler(logging.StreamHandler(os.fdopen(os.dup(2), "w")))
    logging.getLogger("mojlib").propagate = False  # what a kernel prints may reach the browser
    sys.modules["debugpy"] = None  # type: ignore[assignment]  # half of the start-up, and never wanted
    for module in NEEDED:
        import_module(module)
    with socket.socket(fileno=descriptor) as orders:
        order, report = _fork_on_demand(orders)
    _run_kernel(**json.loads(order), report=report)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
