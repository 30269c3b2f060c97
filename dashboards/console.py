"""One open page: which screen it shows, and what has changed on it.

A panel's kernel and the daemon both keep pages current with this. The page's whole state is its query
string, so a reload, the Back button and a pasted link all lead to the same screen.
"""

import logging
from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Any
from urllib.parse import parse_qsl

from mojlib.dashboards.markup import link, render
from mojlib.dashboards.pages import Page
from mojlib.i18n import speaking
from mojlib.rules.refusal import Refused

Patch = list[
    str | list[int]
]  # to be joined by line ends: new text, or [start, stop] of the lines sent before
Read = Callable[[str, Mapping[str, Any]], Any]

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


class Console:
    def __init__(self, page: Page) -> None:
        self._page = page
        self._route: str | None = None  # nothing is drawn until the browser has said where it is
        self._results: list[Mapping[str, Any]] = []
        self._shown_route: str | None = None
        self._shown: dict[str, str] = {}

    def receive(self, message: Mapping[str, Any]) -> None:
        """The browser's new `route`, or a command's `result` with the template that should `show` it."""
        if isinstance(route := message.get("route"), str):
            self._route = route[:4000]
        elif isinstance(template := message.get("show"), str) and template.isidentifier():
            self._results = [message]

    @property
    def is_asked(self) -> bool:
        """Whether the browser waits for something, even if no view has changed."""
        return self._route != self._shown_route or bool(self._results)

    def changes(self, read: Read) -> dict[str, Any]:
        """What to send to the browser: the regions that differ from what it has, or nothing."""
        if (route := self._route) is None:
            return {}
        view = Views(read)
        me = view.overview()
        params = Params(str, parse_qsl(route))
        screens = self._page.screens_for(me.role)
        screen = next((each for each in screens if each.name == params["tab"]), screens[0])
        params["tab"] = screen.name
        context = {"view": view, "me": me, "params": params, "page": self._page, "screen": screen}
        with speaking(me.locale):
            regions = {
                "header": _region("header.html", context),
                "main": _region(f"screens/{screen.name}.html", context),
            }
            if route != self._shown_route:
                self._shown_route, self._shown = route, {}
            changed: dict[str, Patch] = {
                name: patch(self._shown.get(name, ""), html)
                for name, html in regions.items()
                if html != self._shown.get(name)
            }
            self._shown = regions
            if self._results:
                asked = self._results.pop()
                given = {"result": asked.get("result")}
                changed["result"] = [_region(f"results/{asked['show']}.html", context | given)]
        return {"route": route, "regions": changed} if changed else {}


def patch(old: str, new: str) -> Patch:
    """A change of one row on a board of a thousand costs one row to send."""
    if not old:
        return [new]
    before = old.split("\n")
    places = {line: place for place, line in enumerate(before)}
    pieces: Patch = []
    for line in new.split("\n"):
        last = pieces[-1] if pieces else ""
        if isinstance(last, list) and last[1] < len(before) and before[last[1]] == line:
            last[1] += 1
        else:
            pieces.append([places[line], places[line] + 1] if line in places else line)
    return pieces


def _region(template: str, context: dict[str, Any]) -> str:
    try:
        return render(template, **context)
    except Refused as refusal:
        return render("parts/refusal.html", refusal=refusal)
    except Exception:
        log.exception("Could not draw %s", template)
        failure = Refused("internal", "This screen could not be drawn. Try another tab, and tell the staff.")
        return render("parts/refusal.html", refusal=failure)
