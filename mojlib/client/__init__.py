"""The one facade that panels, notebooks and the command line use."""

import os
from pathlib import Path

from mojlib.client.facade import Client
from mojlib.client.folder import FolderTransport
from mojlib.client.transport import HttpTransport
from mojlib.client.viewer import ReadOnly, find_contest, own_login, viewer
from mojlib.paths import expand_home

__all__ = [
    "Client",
    "api",
    "attach",
    "connect",
    "direct",
    "feed",
    "find_contest",
    "folder",
    "session",
    "transport",
    "viewer",
]


def connect(url: str, login: str, password: str, *, fingerprint: str | None = None) -> Client:
    """Log in to a running contest.

    For a certificate that mojlib made itself, give the `fingerprint` that `mojlib serve` printed.
    """
    transport = HttpTransport.to_url(url, fingerprint)
    token = transport.post("log_in", {"login": login, "password": password}).value()
    transport.authorization = f"Bearer {token}"
    return Client(transport)


def session(login: str | None = None) -> Client:
    """Act for whoever is using this notebook.

    On a page that mojlib serves, that is always its viewer. In JupyterLab it is `login`, or the account that
    `mojlib lab --as` named, or the contest's only chief. Failing those, it reads and sends no command.
    """
    if served := viewer():
        return Client(served.transport())
    folder = find_contest()
    login = own_login(folder, login or os.getenv("MOJLIB_LOGIN"))
    return Client(FolderTransport(folder, login) if login else ReadOnly(FolderTransport(folder)))


def attach(folder: str | os.PathLike[str] | None = None) -> Client:
    """Act as the admin of a contest folder that you own, whether or not its daemon runs.

    With no folder it is `session()`. So it is on a page that this very contest serves, whoever wrote that.
    """
    if folder is None or (viewer() and expand_home(folder).resolve() == find_contest().resolve()):
        return session()
    return Client(FolderTransport(Path(folder)))
