"""The sockets that push: views to the Python client, and screens to the pages that have no kernel."""

import asyncio
import logging
import time
from contextlib import nullcontext, suppress
from itertools import islice
from typing import Any

from pydantic import Json, TypeAdapter, ValidationError
from pydantic_core import to_json
from tornado.websocket import WebSocketClosedError, WebSocketHandler

from mojlib.client.feed import MAX_FOLLOWED
from mojlib.contest.engine.context import User
from mojlib.dashboards.console import PlainPage
from mojlib.dashboards.pages import PAGES
from mojlib.record import tag_of
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import JURY, Role
from mojlib.server.api import ARGUMENTS
from mojlib.server.handler import Handler, Listener, refusal_body, wrong_role
from mojlib.server.readings import Readings
from mojlib.server.subscriptions import Subscription

BEAT_SECONDS = 2
POLICY_VIOLATION = 1008
LOGGED_OUT = 4401
TAGS = TypeAdapter(dict[str, str])
VIEW_KEY: TypeAdapter[tuple[str, dict[str, Any]]] = TypeAdapter(Json[tuple[str, dict[str, Any]]])

log = logging.getLogger(__name__)


class Socket(Handler, WebSocketHandler):
    """Runs `serve` for as long as it is open."""

    task: asyncio.Task[None] | None = None

    def check_origin(self, origin: str) -> bool:
        """`prepare` has done so, against the host that the browser asked for."""
        return True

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
    readings: Readings | None = None
    asked = False  # someone has clicked, and should not wait for a frame

    def prepare(self) -> None:
        super().prepare()
        self.services.limits.check_open_pages(self.user)

    def on_message(self, message: str | bytes) -> None:
        try:
            self.count_request()
            self.receive(message)
        except (Refused, ValidationError):
            self.close(POLICY_VIOLATION)

    def receive(self, message: str | bytes) -> None:
        raise NotImplementedError

    def changes(self, readings: Readings) -> dict[str, Any]:
        raise NotImplementedError

    def on_close(self) -> None:
        """A handler is in a cycle, so whatever it holds would wait for a full collection."""
        super().on_close()
        self.readings = None

    def refresh(self) -> None:
        if self.subscription:
            self.subscription.touched.set()

    async def serve(self) -> None:
        services = self.services
        # The folder's owner, acting under no login, is a script or a chief's notebook, and not one more judge.
        is_owner = self.settings["listener"] is Listener.OWNER
        is_nobody = is_owner and not self.request.headers.get("Authorization")
        presence = nullcontext() if is_nobody else services.present(self.user)
        async with services.subscribe() as self.subscription, presence:
            self.refresh()
            sent_at = 0.0
            while True:
                touched = await self.subscription.wait(max(0, sent_at + BEAT_SECONDS - time.monotonic()))
                if (user := self.user).login != self.opened_by:
                    return
                message = await self._look(self.subscription, user) if touched else {}
                if message or time.monotonic() >= sent_at + BEAT_SECONDS:
                    sent_at = time.monotonic()
                    await self.write_message(to_json(message | {"now": services.contest.clock()}))

    async def _look(self, subscription: Subscription, user: User) -> dict[str, Any]:
        services = self.services

        def look(as_of: int) -> tuple[Readings, dict[str, Any]]:
            readings = Readings(services.contest, user, as_of, self.readings)
            return readings, self.changes(readings)

        asked, self.asked = self.asked, False
        if asked:
            looking = services.on(services.renderers, lambda: look(services.contest.topics.latest))
        else:
            is_jury = user.role in JURY or user.role is Role.SCREEN
            looking = (services.jury_frames if is_jury else services.room_frames).look(look)
        self.readings, message = await looking
        subscription.follow(self.readings.topics)
        if self.readings.are_stale():
            self.refresh()
        return message


class Watch(Pusher):
    """The other end of `mojlib.client.feed`."""

    def initialize(self) -> None:
        self.statement: tuple[int, dict[str, str]] = 0, {}  # its number, and the tags that the watcher holds

    def receive(self, message: str | bytes) -> None:
        held = dict(islice(TAGS.validate_json(message).items(), MAX_FOLLOWED))
        for key in held:
            VIEW_KEY.validate_python(key)
        self.statement = self.statement[0] + 1, held
        self.refresh()

    def changes(self, readings: Readings) -> dict[str, Any]:
        (number, held), updates = self.statement, []
        for key, old in list(held.items()):
            try:
                reading = readings.reading(*VIEW_KEY.validate_python(key))
                body, held[key], refused = reading.json, reading.tag, False
            except Refused as refusal:
                body = refusal_body(refusal, self.user.locale)
                held[key], refused = tag_of(body), True
            if held[key] != old:
                updates.append({"key": key, "body": body, "refused": refused})
        return {"statement": number, "updates": updates} if updates else {}


class Live(Pusher):
    """Keeps a plain page current, and a stock panel until its widgets take over."""

    def prepare(self) -> None:
        super().prepare()
        page = PAGES.get(self.path_args[0])
        if page is None or self.user.role not in page.roles:
            raise wrong_role()
        self.page, self.drawing, self.asked = page, PlainPage(page, self.visit.prefix, in_daemon=True), True

    def receive(self, message: str | bytes) -> None:
        self.drawing.receive(ARGUMENTS.validate_json(message))
        self.asked = True
        self.refresh()

    def changes(self, readings: Readings) -> dict[str, Any]:
        return self.drawing.changes(readings.value)

    def on_close(self) -> None:
        super().on_close()
        self.drawing = PlainPage(self.page)
