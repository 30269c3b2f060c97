"""One open page: which screen it shows, and what has changed on it.

A panel's kernel and the daemon both keep pages current with this. The page's whole state is its query
string, so a reload, the Back button and a pasted link all lead to the same screen.
"""

import logging
from collections import defaultdict, deque
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple
from urllib.parse import parse_qsl

from mojlib.dashboards.markup import link, render
from mojlib.dashboards.pages import Page
from mojlib.i18n import speaking
from mojlib.rules.refusal import Refused

Patch = list[str | list[int]]
"""Pieces to be joined by line ends: new text, or [start, stop] of the lines sent before."""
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


class Region(NamedTuple):
    html: str
    drawn_from: (
        list[tuple[str, Mapping[str, Any], Any]] | None
    )  # views, arguments and values, if all are known

    def is_current(self, read: Read) -> bool:
        """Drawing costs far more than seeing that nothing which it was drawn from has changed."""
        if self.drawn_from is None:
            return False
        try:
            return all(
                (now := read(name, given)) is old or now == old for name, given, old in self.drawn_from
            )
        except Refused:
            return False


class Console:
    def __init__(self, page: Page) -> None:
        self._page = page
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
        changed: dict[str, Patch] = {}
        for name, template in {"header": "header.html", "main": "screens/{screen}.html"}.items():
            old = self._shown.get(name)
            if old is None or not old.is_current(read):
                new = self._shown[name] = self._draw(template, route, read)
                if old is None or new.html != old.html:
                    changed[name] = _shared_patch(old.html, new.html) if old else [new.html]
        if self._results:
            asked = self._results.pop()
            result = self._draw(f"results/{asked['show']}.html", route, read, result=asked.get("result"))
            changed["result"] = [result.html]
        return {"route": route, "regions": changed} if changed else {}

    def _draw(self, template: str, route: str, read: Read, **more: object) -> Region:
        drawn_from: list[tuple[str, Mapping[str, Any], Any]] = []
        asked = 0

        def noting(name: str, given: Mapping[str, Any]) -> Any:
            nonlocal asked
            asked += 1
            if not isinstance(value := read(name, given), bytes):  # a download is not read just to compare it
                drawn_from.append((name, given, value))
            return value

        view = Views(noting)
        me = view.overview()
        params = Params(str, parse_qsl(route))
        screens = self._page.screens_for(me.role)
        screen = next((each for each in screens if each.name == params["tab"]), screens[0])
        params["tab"] = screen.name
        context = {"view": view, "me": me, "params": params, "page": self._page, "screen": screen}
        with speaking(me.locale):
            html = _html(template.format(screen=screen.name), context | more)
        return Region(html, drawn_from if len(drawn_from) == asked else None)


_recent: deque[tuple[str, str, Patch]] = deque(maxlen=8)


def _shared_patch(old: str, new: str) -> Patch:
    """Everyone who watches the scoreboard needs the same one."""
    for before, after, pieces in list(_recent):
        if before == old and after == new:
            return pieces
    _recent.append((old, new, pieces := patch(old, new)))
    return pieces


def patch(old: str, new: str) -> Patch:
    """A change of one row on a board of a thousand costs one row to send."""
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


def _html(template: str, context: dict[str, Any]) -> str:
    try:
        return render(template, **context)
    except Refused as refusal:
        return render("parts/refusal.html", refusal=refusal)
    except Exception:
        log.exception("Could not draw %s", template)
        failure = Refused("internal", "This screen could not be drawn. Try another tab, and tell the staff.")
        return render("parts/refusal.html", refusal=failure)
