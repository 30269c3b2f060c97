"""Requests to the contest in a folder of one's own."""

import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from mojlib.client.transport import Answer, HttpTransport, Transport
from mojlib.i18n import current_locale
from mojlib.paths import expand_home
from mojlib.rules.refusal import Refused

OWNER_SOCKET = "run/owner.sock"
FOLDER_WAIT_SECONDS = 20


class FolderTransport:
    """Through the owner's socket while the daemon runs. Otherwise it opens the database, for one call."""

    def __init__(self, folder: Path, login: str = "") -> None:
        """The owner may act under any `login`, and is otherwise the admin."""
        self._folder = expand_home(folder).resolve()
        self._login = login
        self._daemon = HttpTransport.to_socket(self._folder / OWNER_SOCKET, login and f"As {login}")

    def post(self, name: str, arguments: Mapping[str, Any]) -> Answer:
        deadline = time.monotonic() + FOLDER_WAIT_SECONDS
        while True:
            try:
                return self._post_once(name, arguments)
            except Refused as refusal:  # a daemon that is just starting, or another brief call
                if refusal.code != "in_use" or time.monotonic() > deadline:
                    raise
            time.sleep(0.1)

    def is_served(self) -> bool:
        with suppress(Refused), self._daemon.dial():
            return True
        return False

    def _post_once(self, name: str, arguments: Mapping[str, Any]) -> Answer:
        try:
            return self._daemon.post(name, arguments)
        except Refused as refusal:
            if refusal.code != "unreachable":
                raise
        with self._opened() as direct:
            return direct.post(name, arguments)

    @contextmanager
    def _opened(self) -> Iterator[Transport]:
        from mojlib.client.direct import DirectTransport
        from mojlib.contest import Contest
        from mojlib.contest.people.logins import owner_as

        with Contest(self._folder) as contest:
            yield DirectTransport(contest, owner_as(contest, self._login, current_locale.get()))

    @contextmanager
    def kept_open(self) -> Iterator[Transport]:
        """For many calls in a row, each of which would otherwise open the database and read it anew."""
        with ExitStack() as resources:
            transport: Transport = self
            if not self.is_served():
                with suppress(Refused):  # each call then waits for the folder, or says what is wrong
                    transport = resources.enter_context(self._opened())
            yield transport

    def place(self, package: Path) -> str:
        return str(package.resolve())

    def live(self) -> HttpTransport:
        return self._daemon
