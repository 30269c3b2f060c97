"""Pushed updates.

A watcher says which answers it holds, by their tags, and is told as soon as one is out of date. Since it
states what it has rather than counting changes, no race can leave it behind.
"""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Self

from websockets.exceptions import WebSocketException
from websockets.sync.client import connect

from mojlib.client.transport import HttpTransport
from mojlib.record import Record, loads
from mojlib.rules.refusal import Refused


def _lost() -> Refused:
    return Refused("interrupted", "The connection to the contest was lost. Connect again.")


class Feed:
    def __init__(self, transport: HttpTransport) -> None:
        headers = {"Authorization": transport.authorization}
        try:
            self._socket = connect(
                f"ws://{transport.host}/watch",
                sock=transport.dial(),
                additional_headers=headers,
                compression=None,
            )
        except (OSError, WebSocketException):
            raise _lost() from None

    def follow(self, tags: Mapping[str, str]) -> None:
        """Each key is `[view, arguments]` as JSON. It replaces all that was followed before."""
        with suppress(WebSocketException):  # `receive` reports it
            self._socket.send(json.dumps(tags))

    def receive(self) -> Record:
        """The keys that are `stale`, and the server's time `now`. Something comes every few seconds."""
        try:
            return Record({"stale": []} | loads(self._socket.recv()))
        except WebSocketException:
            raise _lost() from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._socket.close()
