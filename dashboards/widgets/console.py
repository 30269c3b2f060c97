"""A whole page: the header with its clock and alarm, and tabs of any widgets."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import ipywidgets
import traitlets

from mojlib.client import Client
from mojlib.dashboards import pages
from mojlib.dashboards.console import Params, params_of
from mojlib.dashboards.markup import link
from mojlib.dashboards.widgets.base import Widget, values
from mojlib.dashboards.widgets.cache import Fetch
from mojlib.dashboards.widgets.parts import Part, Review, Screen

Tabs = Mapping[str, ipywidgets.DOMWidget]


class Tab(NamedTuple):
    screen: pages.Screen
    body: ipywidgets.DOMWidget

    def holds(self, name: str) -> bool:
        return any(isinstance(each, Part) and each.name == name for each in _ours_in(self.body))


class Console(Widget):
    """`tabs` and `more` map titles to widgets, and a tab is drawn when it is opened. `tab` is the open one's name.

    On a served page its state is the address. A link to a screen, such as a run's review, opens the tab that
    holds that part, and otherwise the stock screen.
    """

    tab = traitlets.Unicode()
    _kind = traitlets.Unicode("tabbed").tag(sync=True)
    _body = traitlets.Dict().tag(sync=True)  # the open tab's model, and how many widgets of ours it holds

    def __init__(self, me: Client, tabs: Tabs, more: Tabs | None = None, **traits: Any) -> None:
        self._me = me
        self._tabs: dict[str, Tab] = {}
        for group, tucked in ((tabs, False), (more or {}, True)):
            for title, body in group.items():
                self._add(title, body, tucked)
        if not self._tabs:
            raise ValueError("Give at least one tab, as in {'Queue': widgets.Queue(me)}.")
        self._open = next(iter(self._tabs.values()))
        super().__init__(me, **{"tab": self._open.screen.name} | traits)

    def _add(self, title: str, body: object, tucked: bool) -> None:
        if not isinstance(body, ipywidgets.DOMWidget):
            raise TypeError(f"The tab {title!r} needs a widget. For several, use ipywidgets.VBox([...]).")
        name = body.name if isinstance(body, Part) else re.sub(r"\W+", "_", title.lower()).strip("_")
        while not name or name in self._tabs:
            name += "_"
        self._tabs[name] = Tab(pages.Screen(name, title, tucked=tucked), body)

    @traitlets.observe("tab")
    def _open_chosen_tab(self, change: Any) -> None:
        if change.new != self._open.screen.name:
            self.go(route := link(change.new).removeprefix("?"))
            self.send({"address": route})

    def go(self, route: str) -> None:
        self._open = self._tab_for(params_of(route)["tab"])
        self.tab = self._open.screen.name
        ours = list(_ours_in(self._open.body))
        for each in ours:
            each._set_route(route)
        self._body = {"model": self._open.body.model_id, "parts": len(ours)}
        self._set_route(route)

    def _show(self, view: str) -> None:
        if not self._body:
            self.go(self._route)
        super()._show(view)

    def _tab_for(self, name: str) -> Tab:
        titled = [tab for tab in self._tabs.values() if tab.screen.title]
        if name in self._tabs and self._tabs[name] in titled:
            return self._tabs[name]
        if holder := next((tab for tab in (self._open, *self._tabs.values()) if tab.holds(name)), None):
            return holder
        if name not in pages.panel_screens():
            return titled[0]
        body = Review(self._me) if name == Review.name else Screen(self._me, name)
        return self._tabs.setdefault(name, Tab(pages.Screen(name), body))

    def _context(self, fetch: Fetch) -> dict[str, object]:
        screen = self._open.screen
        return {
            "page": replace(
                self._page(values(fetch)), screens=tuple(tab.screen for tab in self._tabs.values())
            ),
            "screen": screen,
            "params": Params(str, params_of(self._route), tab=screen.name),
        } | ({} if self._page_name else {"in_notebook": True})

    def _regions(self, fetch: Fetch) -> dict[str, str]:
        return {"header": self._render("header.html", values(fetch), **self._context(fetch))}

    def html(self) -> str:
        """The header, and the widgets of ours in the open tab."""
        return "\n".join([super().html(), *(each.html() for each in _ours_in(self._open.body))])


def _ours_in(widget: ipywidgets.Widget) -> Iterator[Widget]:
    if isinstance(widget, Widget):
        yield widget
    for child in getattr(widget, "children", ()):
        yield from _ours_in(child)
