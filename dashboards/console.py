"""Drawing a screen, for a widget or for a page that has no kernel.

A screen's whole state is its query string, the route. So a reload, the Back button and a pasted link all
lead to the same one.
"""

import logging
from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any
from urllib.parse import parse_qsl

from mojlib.dashboards.addresses import use_prefix, use_round
from mojlib.dashboards.markup import link, render
from mojlib.dashboards.pages import Page, Screen
from mojlib.dashboards.regions import Patch, Read, Region, SharedRegions, drawn, patch
from mojlib.i18n import use_locale
from mojlib.record import Record
from mojlib.rules.refusal import Refused

_shared = SharedRegions()

log = logging.getLogger(__name__)


class Views:
    """`view.queue()` in a template. An argument that is empty is left out."""

    def __init__(self, read: Read) -> None:
        self._read = read

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name.startswith(("_", "jinja_")):
            raise AttributeError(name)
        return lambda **given: self._read(
            name, {key: value for key, value in given.items() if value not in ("", None)}
        )


class Params(defaultdict[str, str]):
    """The query string. What it lacks is empty."""

    def changed(self, **changes: object) -> str:
        """This screen's address with some parameters changed."""
        params = self | changes
        return link(str(params.pop("tab")), **params)


def params_of(route: str) -> Params:
    return Params(str, parse_qsl(route, keep_blank_values=True))


def draw(template: str, read: Read, context: Mapping[str, object]) -> str:
    """In the reader's language. A refusal or a failure is drawn in the screen's place.

    `me.round` is the live round that the route names, or else the current one. `past_round` says that it names another.
    """
    view, params = Views(read), context.get("params")
    asked = str(params.get("round", ""))[:20] if isinstance(params, Mapping) else ""
    me = view.overview(round=asked)
    past_round = asked not in ("", str(me.round.id))
    with use_locale(me.locale), use_round(asked if me.live[1:] and not past_round else ""):
        try:
            return render(template, view=view, me=me, past_round=past_round, **context)
        except Refused as refusal:
            return render("parts/refusal.html", refusal=refusal)
        except Exception:
            log.exception("Could not draw %s", template)
            failure = Refused(
                "internal", "This screen could not be drawn. Try another tab, and tell the staff."
            )
            return render("parts/refusal.html", refusal=failure)


class PlainPage:
    """One open page that the daemon itself keeps current: which screen it shows, and what has changed on it."""

    def __init__(self, page: Page, prefix: str = "", *, in_daemon: bool = False) -> None:
        self._page, self._prefix, self._in_daemon = page, prefix, in_daemon
        self._route: str | None = None  # nothing is drawn until the browser has said where it is
        self._results: list[Mapping[str, Any]] = []
        self._shown_route: str | None = None
        self._shown: dict[str, Region] = {}

    def receive(self, message: Mapping[str, Any]) -> None:
        """The browser's new `route`, or a command's `result` with the template that should `show` it."""
        if isinstance(route := message.get("route"), str):
            self._route = route[:4000]
        elif isinstance(template := message.get("show"), str) and template.isidentifier():
            self._results = [message]

    def changes(self, read: Read) -> dict[str, Any]:
        """What to send to the browser: the regions that differ from what it has, or nothing."""
        if (route := self._route) is None:
            return {}
        if route != self._shown_route:
            self._shown_route, self._shown = route, {}
        params = params_of(route)
        screens = self._page.screens_for(read("overview", {}).role)
        screen = next((each for each in screens if each.name == params["tab"]), screens[0])
        params["tab"] = screen.name
        html = partial(self._draw, screen, params)
        template = (
            "parts/starting.html" if screen.heavy and self._in_daemon else f"screens/{screen.name}.html"
        )
        header, main = partial(html, "header.html"), partial(html, template)
        patches = {
            "header": self._patch("header", header, read),
            "main": self._shared_patch(main, read) if screen.shared else self._patch("main", main, read),
        }
        if self._results:
            asked = self._results.pop()
            patches["result"] = [html(f"results/{asked['show']}.html", read, result=asked.get("result"))]
        changed = {name: pieces for name, pieces in patches.items() if pieces}
        return {"route": route, "regions": changed} if changed else {}

    def _patch(self, name: str, draw: Callable[[Read], str], read: Read) -> Patch:
        old = self._shown.get(name)
        if old and old.is_current(read):
            return []
        new = self._shown[name] = drawn(draw, read)
        return patch(old.html, new.html) if old else [new.html]

    def _shared_patch(self, draw: Callable[[Read], str], read: Read) -> Patch:
        def as_anyone(name: str, given: Mapping[str, Any]) -> Any:
            value = read(name, given)
            return Record(value, login="", name="") if name == "overview" else value

        old = self._shown.get("main")
        address = self._prefix, self._page.name, self._shown_route
        new = self._shown["main"] = _shared.drawn(address, draw, as_anyone, old)
        return _shared.patch(old.html, new.html) if old else [new.html]

    def _draw(self, screen: Screen, params: Params, template: str, read: Read, **more: object) -> str:
        with use_prefix(self._prefix):
            return draw(template, read, {"params": params, "page": self._page, "screen": screen} | more)
