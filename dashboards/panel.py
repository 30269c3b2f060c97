"""The widget that a panel's notebook shows.

Whatever a kernel's widgets hold reaches the browser, so this one holds nothing: it sends screens drawn from
views that the daemon has already filtered for the user.
"""

import asyncio
import json
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import anywidget

from mojlib.client.feed import Feed, open_feed
from mojlib.client.transport import Answer, HttpTransport
from mojlib.dashboards.console import Console
from mojlib.dashboards.markup import STATIC
from mojlib.dashboards.pages import PAGES
from mojlib.record import loads, tag_of
from mojlib.rules.refusal import Refused


class Panel(anywidget.AnyWidget):
    _esm = (STATIC / "widget.js").read_text("utf-8")

    def __init__(self, page: str) -> None:
        super().__init__()
        ticket = loads(Path(os.environ["MOJLIB_TICKET"]).read_bytes())
        self._daemon = HttpTransport.to_socket(Path(ticket.socket), f"Session {ticket.session}")
        self._console = Console(PAGES[page])
        self._answers: dict[str, tuple[Answer, Any]] = {}
        self._stale: set[str] = set()
        self._wanted = asyncio.Event()
        self._task = asyncio.get_running_loop().create_task(self._run())
        self.on_msg(self._receive)

    def _receive(self, widget: object, message: object, buffers: object) -> None:
        if isinstance(message, dict):
            self._console.receive(message)
            self._stale.update(self._answers)  # a command may have just changed anything
            self._wanted.set()

    async def _run(self) -> None:
        with suppress(Refused), open_feed(self._daemon) as feed:
            drawing = asyncio.create_task(self._draw(feed))
            try:
                while not drawing.done():
                    news = await asyncio.to_thread(feed.receive)
                    if news.stale:
                        self._stale.update(news.stale)
                        self._wanted.set()
                    else:
                        self.send({"now": news.now})
            finally:
                drawing.cancel()
        self.send({"lost": True})

    async def _draw(self, feed: Feed) -> None:
        while await self._wanted.wait():
            self._wanted.clear()
            stale, self._stale = self._stale, set()
            good = {key: kept for key, kept in self._answers.items() if key not in stale}
            changes, self._answers = await asyncio.to_thread(self._changes, good)
            if changes:
                self.send(changes)
            feed.follow({key: tag_of(answer.body) for key, (answer, _) in self._answers.items()})

    def _changes(
        self, good: dict[str, tuple[Answer, Any]]
    ) -> tuple[dict[str, Any], dict[str, tuple[Answer, Any]]]:
        """With the answers that the screen was drawn from."""
        used: dict[str, tuple[Answer, Any]] = {}

        def read(view: str, arguments: Mapping[str, Any]) -> Any:
            key = json.dumps([view, arguments])
            if key not in good:
                answer = self._daemon.post(view, arguments)
                if answer.is_file:  # neither kept nor followed
                    return answer.body
                good[key] = answer, loads(answer.body)
            answer, value = used[key] = good[key]
            answer.checked()
            return value

        return self._console.changes(read), used
