"""The parts of the console, each a widget round the template that draws it."""

from typing import Any

import traitlets

from mojlib.client import Client
from mojlib.dashboards import pages
from mojlib.dashboards.console import Params, params_of
from mojlib.dashboards.widgets.base import Widget, values
from mojlib.dashboards.widgets.cache import Fetch
from mojlib.rules.roles import CHIEFS


def param(trait: Any, name: str) -> Any:
    """A trait that is one parameter of the screen: setting it redraws, and a link or a filter sets it."""
    return trait(None, allow_none=True).tag(param=name)


class Part(Widget):
    """Keywords that name no trait are its screen's parameters, as in the address: `Submissions(me, verdict="WA")`.

    In a `Console`, links move between the tabs. On its own, a part shows the screen that a link leads to.
    """

    name = ""  # the `tab` of the links that lead to it
    template = ""  # by default, the screen of that name
    params = traitlets.Dict(help="What it shows until a link or a filter says otherwise.")
    _preset = traitlets.List[str]().tag(sync=True)  # the names of those, which a filter has to clear by name

    def __init__(self, me: Client, **options: Any) -> None:
        self._linked_screen: pages.Screen | None = None
        self._is_following = False
        traits = {key: options.pop(key) for key in list(options) if self.has_trait(key)}
        super().__init__(me)
        self.params = options
        for name in self.trait_names(param=bool):
            super().observe(self._take_trait, name)
        for key, value in traits.items():
            setattr(self, key, value)

    @traitlets.observe("params")
    def _take_params(self, change: object) -> None:
        self._preset = [key for key, value in self.params.items() if value is not None]
        self._set_route(self._route)

    def _take_trait(self, change: Any) -> None:
        if not self._is_following:  # what was chosen for the old value, such as a ruling begun, goes with it
            self._route, self._linked_screen = "", None
            self.params = self.params | {self.trait_metadata(change.name, "param"): change.new}

    def go(self, route: str) -> None:
        tab = params_of(route)["tab"]
        self._linked_screen = None if self._keeps(tab) else pages.panel_screens().get(tab)
        self._set_route(route)

    def _keeps(self, tab: str) -> bool:
        """Whether a link to that screen leaves this part itself in view."""
        return tab == self.name

    def _set_route(self, route: str) -> None:
        self._route, self._is_following = route, True
        try:
            for name, trait in self.traits(param=bool).items():
                text = self._params()[trait.metadata["param"]]
                if isinstance(trait, traitlets.Int):
                    setattr(self, name, int(text) if text.isdecimal() else None)
                else:
                    setattr(self, name, text or None)
        finally:
            self._is_following = False
        self.redraw()

    def _params(self) -> Params:
        own = {} if self._linked_screen else self.params
        preset = {key: str(value) for key, value in own.items() if value not in (None, False)}
        return Params(str, {"tab": self.name} | preset | params_of(self._route))

    def _regions(self, fetch: Fetch) -> dict[str, str]:
        if screen := self._linked_screen:
            template = "widgets/linked.html"
        else:
            screen, template = pages.Screen(self.name), self._template()
        return {
            "main": self._render(template, values(fetch), screen=screen, params=self._params(), part=self)
        }

    def _template(self) -> str:
        return self.template or f"screens/{self.name}.html"


class Screen(Part):
    """Any screen of the panels, by the `tab` in its address: `Screen(me, "statistics")`."""

    def __init__(self, me: Client, name: str, **options: Any) -> None:
        if name not in pages.panel_screens():
            raise ValueError(f"There is no screen {name!r}. There are: {', '.join(pages.panel_screens())}.")
        self.name = name
        super().__init__(me, **options)


class Queue(Part):
    """The runs that wait for votes. Link or observe `selected`, and a click on a row sets that and stays here."""

    name, template = "evaluate", "widgets/queue.html"
    selected = param(traitlets.Int, "id")
    selects = False

    def observe(self, handler: Any, names: Any = traitlets.All, type: str = "change") -> None:
        self.selects |= "selected" in traitlets.traitlets.parse_notifier_name(names)
        super().observe(handler, names, type)

    def _keeps(self, tab: str) -> bool:
        return tab == self.name or (self.selects and tab in ("review", "conflicts"))


class ChiefQueue(Queue):
    """The queue with its teams, votes and filters, and a way to decide each run."""

    name, template = "status", "widgets/chief_queue.html"

    def _regions(self, fetch: Fetch) -> dict[str, str]:
        """A judge is sent no names or votes, and gets the judges' queue."""
        is_chief = fetch("overview", {}).value.role in CHIEFS
        self.template = ChiefQueue.template if is_chief else Queue.template
        return super()._regions(fetch)


class Review(Part):
    """One `run`: its source, its tests, and the vote or the ruling."""

    name = "review"
    run = param(traitlets.Int, "id")

    def go(self, route: str) -> None:
        """On its own it has no queue to go back to after a vote, and stays with its run."""
        self.params = self.params | {"id": self.run}
        super().go(route)

    def _keeps(self, tab: str) -> bool:
        return tab in (self.name, Queue.name)

    def _template(self) -> str:
        return super()._template() if self.run else "widgets/no_run.html"


class Conflicts(Part):
    """The conflict on `run`, by default the oldest, with the votes and the chief's ruling."""

    name = "conflicts"
    run = param(traitlets.Int, "id")


class Counters(Part):
    """How many runs are at each stage of review. `grading=True` adds the graders' share, for a chief."""

    name, template = "counters", "widgets/counters.html"


class Alerts(Part):
    """What a chief should look into: bad tests, stale runs, open rejudges, graders that are missing."""

    name, template = "alerts", "widgets/alerts.html"


class JudgeTable(Part):
    """Each judge's votes, pace and conflicts."""

    name, template = "judge_table", "widgets/judge_table.html"


class Scoreboard(Part):
    """The board of a `round` (its id) and a `group`. `public=True` gives the jury what the teams see.

    `ghosts="hidden"` leaves them out.
    """

    name = "board"
    ghosts = param(traitlets.Unicode, "ghosts")
    round = param(traitlets.Int, "round")
    group = param(traitlets.Unicode, "group")


class CampStandings(Part):
    """The standings across days, of a `group`. `by="person"` ranks people."""

    name = "camp"
    by = param(traitlets.Unicode, "by")
    group = param(traitlets.Unicode, "group")


class Submissions(Part):
    """The latest runs, and their filters."""

    name = "submissions"
    round = param(traitlets.Int, "round")
    problem = param(traitlets.Unicode, "problem")
    verdict = param(traitlets.Unicode, "verdict")
    language = param(traitlets.Unicode, "language")
    team = param(traitlets.Unicode, "team")


class Clarifications(Part):
    """Questions, answers and news."""

    name = "clarifications"
    round = param(traitlets.Int, "round")


class Readiness(Part):
    """Go or no-go for the next round, with the evidence."""

    name = "readiness"
    round = param(traitlets.Int, "round")


class Agreement(Part):
    """How well the judges agree in a `round` (its id or name, or "all"). `part` is the chip that is open."""

    name = "agreement"
    round = param(traitlets.Unicode, "round")
    part = param(traitlets.Unicode, "part")


class Topics(Part):
    """Strength by topic: of a `team`, of everyone on a `topic`, or else all that stands out. `by` may be "person"."""

    name, template = "topics", "widgets/topics.html"
    team = param(traitlets.Unicode, "team")
    topic = param(traitlets.Unicode, "topic")
    by = param(traitlets.Unicode, "by")
    group = param(traitlets.Unicode, "group")


class Upsolving(Part):
    """What a `team` should upsolve next, or the next problem of each. `count=3` gives three a team."""

    name, template = "upsolving", "widgets/upsolving.html"
    team = param(traitlets.Unicode, "team")
    group = param(traitlets.Unicode, "group")


class Ratings(Part):
    """People's ratings across their line-ups."""

    name, template = "ratings", "widgets/ratings.html"
    team = param(traitlets.Unicode, "team")
    group = param(traitlets.Unicode, "group")


class Clock(Part):
    """The round's name and countdown."""

    name, template = "countdown", "widgets/clock.html"
    round = param(traitlets.Int, "round")


class Alarm(Part):
    """The chief's blinking banner, with its sound. A `Console` has one already."""

    name, template = "alarm", "widgets/alarm.html"
