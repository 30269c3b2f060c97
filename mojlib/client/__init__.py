"""The one facade that panels, notebooks and the command line use."""

import os
from pathlib import Path

from mojlib.client.facade import Client
from mojlib.client.transport import FolderTransport, HttpTransport
from mojlib.record import loads

__all__ = ["Client", "attach", "connect"]


def connect(url: str, login: str, password: str, *, fingerprint: str | None = None) -> Client:
    """Log in to a running contest.

    For a certificate that mojlib made itself, give the `fingerprint` that `mojlib serve` printed.
    """
    transport = HttpTransport.to_url(url, fingerprint)
    token = loads(transport.post("log_in", {"login": login, "password": password}).checked().body)
    transport.authorization = f"Bearer {token}"
    return Client(transport)


def attach(folder: str | os.PathLike[str]) -> Client:
    """Act as the admin of a contest folder that you own, whether or not its daemon runs."""
    return Client(FolderTransport(Path(folder)))
