"""Pushed updates.

A watcher says which answers it holds, by their tags, and is sent a new one as soon as one is out of
date. The daemon starts afresh from each such statement, so an update that crosses one on the way is dropped.
"""

import json
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from typing import NamedTuple

from websockets.exceptions import WebSocketException
from websockets.sync.client import ClientConnection, connect

from mojlib.client.transport import Answer, HttpTransport
from mojlib.record import loads
from mojlib.rules.refusal import Refused

MAX_FOLLOWED = 64  # views on one feed


def _lost() -> Refused:
    return Refused("interrupted", "The connection to the contest was lost. Connect again.")


class Update(NamedTuple):
    key: str
    statement: int  # the number of the `follow` from which it starts
    answer: Answer


class News(NamedTuple):
    now: float  # the server's time
    updates: list[Update]


class Feed:
    def __init__(self, socket: ClientConnection) -> None:
        self._socket = socket
        self._statements = 0

    def follow(self, tags: Mapping[str, str]) -> None:
        """Each key is `[view, arguments]` as JSON. It replaces all that was followed before."""
        self._statements += 1
        with suppress(WebSocketException):  # `receive` reports it
            self._socket.send(json.dumps(tags))

    def has_crossed(self, update: Update) -> bool:
        return update.statement < self._statements

    def receive(self) -> News:
        """Something comes every few seconds."""
        try:
            message = loads(self._socket.recv())
        except WebSocketException:
            raise _lost() from None
        updates = [
            Update(each.key, message.statement, Answer(each.body.encode(), each.refused))
            for each in message.get("updates", ())
        ]
        return News(message.now, updates)


@contextmanager
def open_feed(transport: HttpTransport) -> Iterator[Feed]:
    url = f"ws://{transport.host}{transport.prefix}/watch"
    headers = {"Authorization": transport.authorization}
    with ExitStack() as closing:
        try:
            socket = closing.enter_context(
                connect(
                    url, sock=transport.dial(), additional_headers=headers, compression=None, max_size=None
                )
            )
        except (OSError, WebSocketException):
            raise _lost() from None
        yield Feed(socket)
