"""What every widget of ours does: draw HTML from views, and send the browser what has changed.

Whatever a widget's traits hold reaches the browser, so they hold no contest data. The other half is
static/js/widgets.js.
"""

import logging
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any, ClassVar

import anywidget
import traitlets

from mojlib.client import Client
from mojlib.client.viewer import viewer
from mojlib.dashboards.addresses import use_prefix
from mojlib.dashboards.console import Params, draw
from mojlib.dashboards.markup import STATIC
from mojlib.dashboards.pages import PAGES, Page, Screen, home_of
from mojlib.dashboards.regions import Read, patch
from mojlib.dashboards.widgets import requests
from mojlib.dashboards.widgets.cache import Fetch
from mojlib.dashboards.widgets.hub import hub_of
from mojlib.dashboards.widgets.outbox import Outbox
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import EVERYONE

MAX_ROUTE = 4000

_outbox = Outbox()

log = logging.getLogger(__name__)


class Widget(anywidget.AnyWidget):
    """It draws only while a browser shows it, and reaches the browser only once something refers to it."""

    _esm = (STATIC / "widget.js").read_text("utf-8")
    _kind = traitlets.Unicode("part").tag(sync=True)  # its element's classes
    _drawing_thread: ClassVar = ThreadPoolExecutor(1, "mojlib-widgets")

    def __init__(self, me: Client, **traits: Any) -> None:
        self._hub, self._viewer = hub_of(me), viewer()
        self._is_wanted = self._is_due = self._sends_whole = self._has_failed = False
        self._views: set[str] = set()  # those in a browser that show it
        self._sent: tuple[str, dict[str, str]] = "", {}  # the route, and each region's HTML
        self._page_name = ""  # of the contest's page that it is on, if any
        self._route = ""
        super().__init__(**traits)
        self.on_msg(self._receive)

    def open(self) -> None:
        if self._is_wanted:
            super().open()
            # ipykernel 7.4 would hand the browser's messages to the shell that made us, where a cell may be running.
            self.comm._reply_subshell_for = None

    @property
    def model_id(self) -> str:
        self._is_wanted = True
        self.open()
        return str(self.comm.comm_id)

    def close(self) -> None:
        if getattr(self, "_views", None):  # a widget whose making failed is closed too
            self._hide(*self._views)
        super().close()

    def html(self) -> str:
        """What it would show now."""
        self._hub.cache.expire()
        with self._hub.cache.reading(nobody := lambda: None) as fetch:
            regions = self._regions(fetch)
        self._hub.cache.forget(nobody)
        return "\n".join(regions.values())

    def redraw(self) -> None:
        if self._views and not self._is_due:
            self._is_due = True
            self._drawing_thread.submit(self._send_changes)

    def go(self, route: str) -> None:
        """Follow a link, given as its query string."""
        self._set_route(route)

    def _set_route(self, route: str) -> None:
        self._route = route
        self.redraw()

    def _regions(self, fetch: Fetch) -> dict[str, str]:
        raise NotImplementedError

    def _render(self, template: str, read: Read, **context: object) -> str:
        usual = {"page": self._page(read), "screen": Screen(""), "params": Params(str, tab="")}
        with use_prefix(self._viewer.prefix if self._viewer else ""):
            return draw(template, read, usual | context).strip()

    def _page(self, read: Read) -> Page:
        """In JupyterLab, a screen is drawn as it is on its viewer's own page."""
        if not self._page_name:
            return home_of(read("overview", {}).role)
        return PAGES.get(self._page_name) or Page(self._page_name, "", EVERYONE, ())

    def _send_changes(self) -> None:
        self._is_due = False
        if not self._views:
            return
        route, (old_route, old) = self._route, self._sent
        whole, self._sends_whole = self._sends_whole or not old, False
        try:
            with self._hub.cache.reading(self.redraw) as fetch:
                regions = self._regions(fetch)
        except Exception as error:
            if not isinstance(error, Refused):
                log.exception("Could not draw %r", self)
            self._sends_whole = self._has_failed = True  # the feed's next beat tries again
            return
        self._sent = route, regions
        patches = {name: [html] if whole else patch(old[name], html) for name, html in regions.items()}
        if route != old_route or any(patches.values()):
            changed = {name: pieces for name, pieces in patches.items() if pieces}
            self._post({"route": route, "regions": changed, "whole": whole})

    def _post(self, message: dict[str, Any]) -> None:
        _outbox.post(self, self._views, message, self._drawing_thread)

    def _hear(self, status: dict[str, Any]) -> None:
        self._post(status)
        if status["online"] and self._has_failed:
            self._has_failed = False
            self.redraw()

    def _receive(self, widget: object, message: object, buffers: object) -> None:
        match message:
            case {"shown": str(view), "page": str(page), **rest}:
                self._page_name = page
                if isinstance(route := rest.get("route"), str):
                    self.go(route[:MAX_ROUTE])
                self._show(view)
            case {"hidden": str(view)}:
                self._hide(view)
            case {"route": str(route)}:
                self._hub.cache.expire()
                self.go(route[:MAX_ROUTE])
            case {"request": str(name), "id": str(number), "arguments": dict(arguments)}:
                self._reply(number, name, arguments)

    def _show(self, view: str) -> None:
        self._views.add(view)
        self._sends_whole = True
        self.redraw()
        self._hub.join(self._hear)

    def _hide(self, *views: str) -> None:
        self._views.difference_update(views)
        if not self._views:
            self._hub.leave(self._hear)
            self._drawing_thread.submit(self._stop_following)

    def _stop_following(self) -> None:
        if not self._views:  # it may have been shown again, and drawn, while this waited
            self._hub.cache.forget(self.redraw)

    def _reply(self, number: str, name: str, arguments: Mapping[str, Any]) -> None:
        def read(view: str, given: Mapping[str, Any]) -> Any:
            return self._hub.transport.post(view, given).value()

        try:
            if name == "result" and str(template := arguments["show"]).isidentifier():
                value: Any = self._render(f"results/{template}.html", read, result=arguments.get("result"))
            elif self._viewer:  # a served page has the daemon for all the rest
                return
            else:
                value = requests.HANDLERS[name](self._hub.transport, **arguments)
        except Refused as refusal:
            self.send({"id": number, "refusal": str(refusal)})
        else:
            self.send({"id": number, "value": value})


def values(fetch: Fetch) -> Read:
    return lambda view, arguments: fetch(view, arguments).value
