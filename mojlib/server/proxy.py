"""Where a request really came from. A proxy's forwarded headers are believed only if that proxy was named."""

import re
from dataclasses import dataclass
from ipaddress import IPv4Network, IPv6Network, ip_address, ip_network

from tornado.httputil import HTTPServerRequest

from mojlib.rules.refusal import Refused

Proxy = IPv4Network | IPv6Network
PREFIX = re.compile(r"(/[\w~-][\w.~-]*)*", re.ASCII)


@dataclass(frozen=True)
class Visit:
    """A request as the browser made it."""

    address: str
    host: str
    secure: bool
    prefix: str = ""


def parse_proxy(text: str) -> Proxy:
    try:
        return ip_network(text.strip())
    except ValueError:
        raise Refused(
            "bad_proxy",
            "“{text}” is not an IP address. Give the one from which the proxy connects, such as 127.0.0.1.",
            text=text,
        ) from None


def visit_of(request: HTTPServerRequest, proxy: Proxy | None) -> Visit:
    peer = str(request.remote_ip)
    if proxy is None or ip_address(peer) not in proxy:
        return Visit(peer, request.host, request.protocol == "https")

    def forwarded(name: str) -> str:
        """The proxy's own word comes last. What is before it, the client may have made up."""
        return request.headers.get(f"X-Forwarded-{name}", "").rpartition(",")[2].strip()

    try:
        address = str(ip_address(forwarded("For")))
    except ValueError:
        address = peer
    prefix = forwarded("Prefix").rstrip("/")
    return Visit(
        address,
        host=forwarded("Host") or request.host,
        secure=(forwarded("Proto") or request.protocol) == "https",
        prefix=prefix if PREFIX.fullmatch(prefix) else "",
    )
