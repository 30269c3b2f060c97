"""The machines that grade: this one, and any workers that have joined it."""

import socket

from mojlib.cluster.fleet import Fleet
from mojlib.cluster.machine import ThisMachine

__all__ = ["Fleet", "assemble"]


def assemble(cores: int) -> Fleet:
    fleet = Fleet()
    if cores:
        local = ThisMachine(socket.gethostname(), "local", cores, timed=False)
        fleet.resources.callback(local.close)
        fleet.join(local)
    return fleet
