"""A page for the projector, and the tiles of the stock one. A tile can stand anywhere else too."""

from dataclasses import replace
from typing import Any

import traitlets

from mojlib.client import Client
from mojlib.dashboards.pages import Screen
from mojlib.dashboards.presenters.wall import DASHBOARD
from mojlib.dashboards.widgets.base import values
from mojlib.dashboards.widgets.cache import Fetch
from mojlib.dashboards.widgets.console import Console, Tab, Tabs
from mojlib.dashboards.widgets.parts import Part


class Wall(Console):
    """One of its `slides` at a time fills the screen, under the round's name and clock. R rotates through them."""

    _kind = traitlets.Unicode("tabbed wall slide").tag(sync=True)

    def __init__(self, me: Client, slides: Tabs, **traits: Any) -> None:
        super().__init__(me, slides, **traits)

    def _tab_for(self, name: str) -> Tab:
        if name.startswith(DASHBOARD):
            if name not in self._tabs:
                self._tabs[name] = Tab(
                    Screen(name), OwnDashboard(self._me, name=name.removeprefix(DASHBOARD))
                )
            return self._tabs[name]
        return super()._tab_for(name)

    def _regions(self, fetch: Fetch) -> dict[str, str]:
        context, read = self._context(fetch), values(fetch)
        without_tabs = replace(self._page(read), screens=())
        return {
            "header": self._render("header.html", read, **context | {"page": without_tabs}),
            "main": self._render("widgets/wall_frame.html", read, **context),
        }


class Tile(Part):
    _kind = traitlets.Unicode("part wall").tag(sync=True)


class OwnDashboard(Tile):
    name, template = "wall_dashboard", "widgets/wall_dashboard.html"


class WallCounters(Tile):
    """The four stages of review."""

    name, template = "wall_counters", "widgets/wall_counters.html"


class WallPace(Tile):
    """Waits, delays, open questions and graders."""

    name, template = "wall_pace", "widgets/wall_pace.html"


class WallMachines(Tile):
    """The grading machines, once there are several or one is lost."""

    name, template = "wall_machines", "widgets/wall_machines.html"


class WallFlow(Tile):
    """Arrivals and releases, two minutes a bar."""

    name, template = "wall_flow", "widgets/wall_flow.html"


class WallJury(Tile):
    """Who is away, free, or on a run."""

    name, template = "wall_jury", "widgets/wall_jury.html"


class WallProblems(Tile):
    """Solves and tries of each problem, as the public board has them."""

    name, template = "wall_problems", "widgets/wall_problems.html"


class WallBoard(Tile):
    """The public board, ten teams at a time."""

    name = "wall_board"


class WallReadiness(Tile):
    """The marks of readiness, during a warm-up and before a start."""

    name = "wall_readiness"
