"""Where other machines find this one."""

import ipaddress
import socket

import psutil

EVERY_ADDRESS = ("", "0.0.0.0", "::")


def own_addresses() -> list[str]:
    """Those of the networks that are up, then the name, which may still lead here after they have changed."""
    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = [
        each.address
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if name in up and each.family == socket.AF_INET and not ipaddress.ip_address(each.address).is_loopback
    ]
    return [*found, socket.gethostname()]
