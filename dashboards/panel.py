"""The widget that a panel's notebook shows.

Whatever a kernel's widgets hold reaches the browser, so this one holds nothing: it sends screens drawn from
views that the daemon has already filtered for the user.
"""

import asyncio
import os
from contextlib import suppress
from pathlib import Path

import anywidget

from mojlib.client.feed import Feed, Update, open_feed
from mojlib.client.transport import HttpTransport
from mojlib.dashboards.answers import Answers
from mojlib.dashboards.console import Console
from mojlib.dashboards.markup import STATIC
from mojlib.dashboards.pages import PAGES
from mojlib.record import loads
from mojlib.rules.refusal import Refused


class Panel(anywidget.AnyWidget):
    _esm = (STATIC / "widget.js").read_text("utf-8")

    def __init__(self, page: str) -> None:
        super().__init__()
        ticket = loads(Path(os.environ["MOJLIB_TICKET"]).read_bytes())
        self._daemon = HttpTransport.to_socket(Path(ticket.socket), f"Session {ticket.session}")
        self._console = Console(PAGES[page], ticket.prefix)
        self._updates: list[Update] = []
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
        answers = Answers(self._daemon.post, feed)
        while await self._wanted.wait():
            self._wanted.clear()
            answers.begin(self._updates, doubted=self._doubted)
            self._updates, self._doubted = [], False
            if changes := await asyncio.to_thread(self._console.changes, answers.read):
                self.send(changes)
            answers.end()
