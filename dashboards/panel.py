"""The widget that a panel's notebook shows.

Whatever a kernel's widgets hold reaches the browser, so this one holds nothing: it sends screens drawn from
views that the daemon has already filtered for the user.
"""

import asyncio
import json
import os
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import anywidget

from mojlib.client.feed import Feed, Update, open_feed
from mojlib.client.transport import Answer, HttpTransport
from mojlib.dashboards.console import Console
from mojlib.dashboards.markup import STATIC
from mojlib.dashboards.pages import PAGES
from mojlib.record import loads, tag_of
from mojlib.rules.refusal import Refused


class Held:
    """A view's answer."""

    def __init__(self, answer: Answer) -> None:
        self._answer = answer
        self.tag = tag_of(answer.body)

    @cached_property
    def value(self) -> Any:
        return self._answer.value()


class Panel(anywidget.AnyWidget):
    _esm = (STATIC / "widget.js").read_text("utf-8")

    def __init__(self, page: str) -> None:
        super().__init__()
        ticket = loads(Path(os.environ["MOJLIB_TICKET"]).read_bytes())
        self._daemon = HttpTransport.to_socket(Path(ticket.socket), f"Session {ticket.session}")
        self._console = Console(PAGES[page])
        self._answers: dict[str, Held] = {}
        self._updates: list[Update] = []
        self._told: dict[str, str] = {}  # the tags that the daemon takes us to hold
        self._doubted = False
        self._wanted = asyncio.Event()
        self._task = asyncio.get_running_loop().create_task(self._run())
        self.on_msg(self._receive)

    def _receive(self, widget: object, message: object, buffers: object) -> None:
        if isinstance(message, dict):
            self._console.receive(message)
            self._doubted = True  # a command may have just changed anything
            self._wanted.set()

    async def _run(self) -> None:
        await self._wanted.wait()  # until a browser has joined, nobody is present
        with suppress(Refused), open_feed(self._daemon) as feed:
            drawing = asyncio.create_task(self._draw(feed))
            try:
                while not drawing.done():
                    news = await asyncio.to_thread(feed.receive)
                    if news.updates:
                        self._updates += news.updates
                        self._wanted.set()
                    else:
                        self.send({"now": news.now})
            finally:
                drawing.cancel()
        self.send({"lost": True})

    async def _draw(self, feed: Feed) -> None:
        while await self._wanted.wait():
            self._wanted.clear()
            changes, self._answers = await asyncio.to_thread(self._changes, self._good_answers())
            if changes:
                self.send(changes)
            if (tags := {key: held.tag for key, held in self._answers.items()}) != self._told:
                feed.follow(tags)
                self._told = tags

    def _good_answers(self) -> dict[str, Held]:
        good = {} if self._doubted else dict(self._answers)
        for key, replaces, answer in self._updates:
            fresh = Held(answer)
            self._told[key] = fresh.tag
            if key in good and good.pop(key).tag in (replaces, fresh.tag):
                good[key] = fresh
        self._updates, self._doubted = [], False
        return good

    def _changes(self, good: dict[str, Held]) -> tuple[dict[str, Any], dict[str, Held]]:
        """With the answers that the screen was drawn from."""
        used: dict[str, Held] = {}

        def read(view: str, arguments: Mapping[str, Any]) -> Any:
            key = json.dumps([view, arguments])
            if key not in good:
                answer = self._daemon.post(view, arguments)
                if answer.is_file:  # neither kept nor followed
                    return answer.body
                good[key] = Held(answer)
            used[key] = good[key]
            return good[key].value

        return self._console.changes(read), used
