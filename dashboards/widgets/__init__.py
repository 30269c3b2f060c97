"""The console's parts as ipywidgets, public as `mojlib.widgets`. Each takes a client first, and stays current.

me = mojlib.session()
queue, review = widgets.Queue(me), widgets.Review(me)
ipywidgets.dlink((queue, "selected"), (review, "run"))
widgets.Console(me, tabs={"Queue": ipywidgets.HBox([queue, review]), "Board": widgets.Scoreboard(me)})
"""

from mojlib.dashboards.widgets.console import Console
from mojlib.dashboards.widgets.functions import live
from mojlib.dashboards.widgets.parts import (
    Agreement,
    Alarm,
    Alerts,
    CampStandings,
    ChiefQueue,
    Clarifications,
    Clock,
    Conflicts,
    Counters,
    JudgeTable,
    Queue,
    Ratings,
    Readiness,
    Review,
    Scoreboard,
    Screen,
    Submissions,
    Topics,
    Upsolving,
)
from mojlib.dashboards.widgets.wall import (
    Wall,
    WallBoard,
    WallCounters,
    WallFlow,
    WallJury,
    WallMachines,
    WallPace,
    WallProblems,
    WallReadiness,
)

__all__ = [
    "Agreement",
    "Alarm",
    "Alerts",
    "CampStandings",
    "ChiefQueue",
    "Clarifications",
    "Clock",
    "Conflicts",
    "Console",
    "Counters",
    "JudgeTable",
    "Queue",
    "Ratings",
    "Readiness",
    "Review",
    "Scoreboard",
    "Screen",
    "Submissions",
    "Topics",
    "Upsolving",
    "Wall",
    "WallBoard",
    "WallCounters",
    "WallFlow",
    "WallJury",
    "WallMachines",
    "WallPace",
    "WallProblems",
    "WallReadiness",
    "live",
]
