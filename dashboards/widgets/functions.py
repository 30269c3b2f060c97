"""`@live`: a function that reads views, as a widget."""

import math
import time
import traceback
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

import ipywidgets
import traitlets

from mojlib.client import Client
from mojlib.client.transport import Answer, HttpTransport, Transport
from mojlib.dashboards.widgets.base import Widget, values
from mojlib.dashboards.widgets.cache import CachedView, Fetch
from mojlib.dashboards.widgets.hub import hub_of
from mojlib.dashboards.widgets.results import presented
from mojlib.i18n import use_locale
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import CHIEFS

SNAPSHOT_SECONDS = 5
SNAPSHOT_COST_TIMES = 12


class RecordingTransport:
    """While a live function runs, the views that it calls come through the cache, which notes them."""

    def __init__(self, transport: Transport) -> None:
        self._transport = transport
        self.fetch: ContextVar[Fetch | None] = ContextVar("fetch", default=None)

    @cached_property
    def _views(self) -> set[str]:
        operations = self._transport.post("operations", {}).value()
        return {name for name, operation in operations.items() if not operation.writes} - {"operations"}

    def post(self, name: str, arguments: Mapping[str, Any]) -> Answer:
        if (fetch := self.fetch.get()) and name in self._views:
            return fetch(name, arguments).answer
        return self._transport.post(name, arguments)

    def place(self, package: Path) -> str:
        return self._transport.place(package)

    def live(self) -> HttpTransport:
        return self._transport.live()


class Live(Widget):
    _kind = traitlets.Unicode("part live").tag(sync=True)
    # Their own, so that a slow function never holds up the queue. Only one, since pyplot is not safe on two.
    _drawing_thread: ClassVar = ThreadPoolExecutor(1, "mojlib-live")

    def __init__(self, me: Client, function: Callable[..., object], controls: Mapping[str, Any]) -> None:
        super().__init__(me)
        if not isinstance(me.transport, RecordingTransport):
            me.transport = RecordingTransport(me.transport)
        self._recording, self._controls = me.transport, controls
        self.function = function
        self._stale_at = math.inf
        for control in controls.values():
            control.observe(lambda change: self.redraw(), "value")

    def _hear(self, status: dict[str, Any]) -> None:
        super()._hear(status)
        if time.monotonic() >= self._stale_at:
            self._stale_at = math.inf
            self.redraw()

    def _regions(self, fetch: Fetch) -> dict[str, str]:
        """The feed cannot follow a download, so a function that took a snapshot is run again in a while."""
        started, fetched = time.monotonic(), []

        def noting(view: str, arguments: Mapping[str, Any]) -> CachedView:
            fetched.append(entry := fetch(view, arguments))
            return entry

        regions, now = self._result(noting), time.monotonic()
        wait_seconds = max(SNAPSHOT_SECONDS, SNAPSHOT_COST_TIMES * (now - started))
        self._stale_at = now + wait_seconds if any(each.answer.is_file for each in fetched) else math.inf
        return regions

    def _result(self, fetch: Fetch) -> dict[str, str]:
        read = values(fetch)
        me = read("overview", {})
        recording = self._recording.fetch.set(fetch)
        try:
            with use_locale(me.locale):
                arguments = {name: control.value for name, control in self._controls.items()}
                shown = presented(self.function(**arguments))
        except Refused as refusal:
            return {"main": self._render("parts/refusal.html", read, refusal=refusal)}
        except Exception as error:
            if self._viewer:
                self._viewer.report(error)
            details = (
                "".join(traceback.format_exception(error)) if me.role in CHIEFS or not self._viewer else ""
            )
            return {"main": self._render("widgets/failure.html", read, details=details)}
        finally:
            self._recording.fetch.reset(recording)
        return {"main": self._render("widgets/live.html", read, shown=shown)}


def live(me: Client, /, **controls: ipywidgets.ValueWidget) -> Callable[[Callable[..., object]], Live]:
    """Makes a function a widget, which is drawn again when a view that it read through `me` changes.

    It may return a DataFrame, a list of records, a figure or text. Each of the `controls` is a widget whose
    value it takes as the argument of that name, and whose changes redraw it too.
    """
    hub_of(me)  # `@live` without its client is refused here
    for name, control in controls.items():
        if not (isinstance(control, ipywidgets.Widget) and control.has_trait("value")):
            raise TypeError(f"{name} must be a widget with a value, such as ipywidgets.Dropdown(...).")
    return lambda function: Live(me, function, controls)
