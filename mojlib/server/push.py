"""The sockets that push: views to the Python client, and screens to the pages that have no kernel."""

import asyncio
import json
import logging
import time
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any

from pydantic import Json, TypeAdapter, ValidationError
from tornado.websocket import WebSocketClosedError, WebSocketHandler

from mojlib.contest import Contest
from mojlib.contest.context import User
from mojlib.contest.operations import EVERYTHING
from mojlib.contest.topics import Reading
from mojlib.dashboards.console import Console
from mojlib.dashboards.pages import PAGES
from mojlib.record import tag_of
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import JURY
from mojlib.server.api import ARGUMENTS
from mojlib.server.handler import Handler, refusal_body
from mojlib.server.services import Subscription

BEAT_SECONDS = 2
LOOKS_A_SECOND = 3
LOOKS_IN_A_BURST = 8
MAX_FOLLOWED = 64
LOGGED_OUT = 4401
TAGS = TypeAdapter(dict[str, str])
VIEW_KEY: TypeAdapter[tuple[str, dict[str, Any]]] = TypeAdapter(Json[tuple[str, dict[str, Any]]])
Seen = list[tuple[str, Mapping[str, Any], str]]  # views, with their arguments and their answers' tags

log = logging.getLogger(__name__)


class Readings:
    """Reads views for one user, and notes the topics on which they depend."""

    def __init__(self, contest: Contest, user: User, *, patient: bool = False) -> None:
        self._contest, self._user, self._patient = contest, user, patient
        self._behind = False
        self.seen: Seen = []
        self.topics = {EVERYTHING}
        self._as_of = contest.topics.latest

    def reading(self, name: str, arguments: Mapping[str, Any]) -> Reading:
        self.topics.update(followed := self._contest.followed(self._user, name, arguments))
        result = self._contest.call(self._user, name, arguments, self._as_of, patient=self._patient)
        if not isinstance(result, Reading):
            raise Refused("not_a_view", "{name} is a download, and cannot be watched.", name=name)
        self._behind |= result.as_of < self._contest.topics.last_change(followed)
        return result

    def value(self, name: str, arguments: Mapping[str, Any]) -> Any:
        self.seen.append((name, arguments, self.tag(name, arguments)))
        return self.reading(name, arguments).value

    def tag(self, name: str, arguments: Mapping[str, Any]) -> str:
        try:
            return self.reading(name, arguments).tag
        except Refused as refusal:
            return tag_of(refusal_body(refusal, self._user.locale))

    def are_stale(self) -> bool:
        return self._behind or self._contest.topics.last_change(self.topics) > self._as_of


class Pace:
    """A change after a calm goes out at once. Under a stream, a few go each second: fewer if we are busy."""

    def __init__(self) -> None:
        self._due = 0.0

    def after_look(self, started: float) -> float:
        """How long to wait before the next."""
        now = time.monotonic()
        self._due = max(self._due, started) + max(1 / LOOKS_A_SECOND, 4 * (now - started))
        return min(max(0, self._due - now - LOOKS_IN_A_BURST / LOOKS_A_SECOND), BEAT_SECONDS)


class Socket(Handler, WebSocketHandler):
    """Runs `serve` for as long as it is open."""

    task: asyncio.Task[None] | None = None

    def open(self, *args: str, **kwargs: str) -> None:
        self.set_nodelay(True)
        self.opened_by = self.user.login
        self.task = asyncio.create_task(self._serve_then_close())

    async def serve(self) -> None:
        raise NotImplementedError

    async def _serve_then_close(self) -> None:
        try:
            with suppress(WebSocketClosedError):
                await self.serve()
        except Exception:
            log.exception("A socket failed")
        finally:
            self.close(LOGGED_OUT if self.user.login != self.opened_by else 1000)

    def on_close(self) -> None:
        if self.task:
            self.task.cancel()


class Pusher(Socket):
    """Sends what `changes` finds whenever a topic that it read is touched, and a heartbeat otherwise."""

    subscription: Subscription | None = None

    @cached_property
    def asked(self) -> asyncio.Event:
        """Set when someone has clicked, which is never made to wait for the pace."""
        return asyncio.Event()

    def changes(self, readings: Readings) -> dict[str, Any]:
        raise NotImplementedError

    def refresh(self) -> None:
        if self.subscription:
            self.subscription.touched.set()

    async def serve(self) -> None:
        services = self.services
        async with services.subscribe() as self.subscription, services.present(self.user):
            self.refresh()
            sent_at, pace = 0.0, Pace()
            while True:
                touched = await self.subscription.wait(max(0, sent_at + BEAT_SECONDS - time.monotonic()))
                if (user := self.user).login != self.opened_by:
                    return
                started, asked = time.monotonic(), self.asked.is_set()
                self.asked.clear()
                message = await self._look(self.subscription, user) if touched else {}
                if message or time.monotonic() >= sent_at + BEAT_SECONDS:
                    sent_at = time.monotonic()
                    await self.write_message(json.dumps(message | {"now": services.contest.clock()}))
                if touched and not asked:
                    with suppress(TimeoutError):
                        await asyncio.wait_for(self.asked.wait(), pace.after_look(started))

    async def _look(self, subscription: Subscription, user: User) -> dict[str, Any]:
        services = self.services
        readings = Readings(services.contest, user, patient=True)
        threads = services.readers if user.role in JURY else services.renderers
        message = await services.in_background(threads, lambda: self.changes(readings))
        subscription.topics = frozenset(readings.topics)
        if readings.are_stale():
            self.refresh()
        return message


class Watch(Pusher):
    """The other end of `mojlib.client.feed`."""

    def initialize(self) -> None:
        self.held: dict[str, str] = {}

    def on_message(self, message: str | bytes) -> None:
        try:
            held = TAGS.validate_json(message)
            for key in held:
                VIEW_KEY.validate_python(key)
        except ValidationError:
            self.close(1003)
            return
        if held != self.held:
            self.held = dict(list(held.items())[:MAX_FOLLOWED])
            self.refresh()

    def changes(self, readings: Readings) -> dict[str, Any]:
        held, stale = self.held, []
        for key, tag in list(held.items()):
            if (current := readings.tag(*VIEW_KEY.validate_python(key))) != tag:
                stale.append(key)
                held[key] = current  # which the watcher will now fetch
        return {"stale": stale} if stale else {}


class Live(Pusher):
    """Keeps a plain page current."""

    def prepare(self) -> None:
        super().prepare()
        page = PAGES.get(self.path_args[0])
        if page is None or page.notebook or self.user.role not in page.roles:
            raise Refused("forbidden", "This page is not for your role.")
        self.console = Console(page)
        self.drawn_from: Seen = []

    def on_message(self, message: str | bytes) -> None:
        with suppress(ValidationError):
            self.console.receive(ARGUMENTS.validate_json(message))
            self.asked.set()
            self.refresh()

    def changes(self, readings: Readings) -> dict[str, Any]:
        """Drawing costs far more than seeing that nothing which the page was drawn from has changed."""
        if not self.console.is_asked and all(
            readings.tag(name, given) == tag for name, given, tag in self.drawn_from
        ):
            return {}
        self.drawn_from = readings.seen
        return self.console.changes(readings.value)
