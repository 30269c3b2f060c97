"""The pages, who may open each, and the screens that are its tabs.

A screen is `templates/screens/<name>.html`. It reads views as it renders, and is kept current for that.
"""

from dataclasses import dataclass, replace

from mojlib.i18n import N_
from mojlib.rules.roles import ADMINS, CHIEFS, EVERYONE, JURY, Role, Roles


@dataclass(frozen=True)
class Screen:
    name: str
    title: str = ""  # one with no title has no tab, and is reached by links
    roles: Roles = EVERYONE  # of those who may open its page
    tucked: bool = False  # its tab is in the "More" menu
    shared: bool = False  # it is drawn without knowing who looks, and so once for all who read the same
    heavy: bool = False  # it loads pandas, so the daemon leaves it to a kernel


@dataclass(frozen=True)
class Page:
    name: str
    title: str
    roles: Roles
    screens: tuple[Screen, ...]
    notebook: str | None = None  # Voilà serves it; without one, the page is plain and has no kernel

    def screens_for(self, role: Role) -> list[Screen]:
        return [screen for screen in self.screens if role in screen.roles]


PROBLEMS = Screen("problems", N_("Problems"))
BOARD = Screen("board", N_("Scoreboard"), shared=True)
EVALUATE = Screen("evaluate", N_("Evaluate"))
REVIEW = Screen("review")
SUBMISSIONS = Screen("submissions", N_("Submissions"))
STATISTICS = Screen("statistics", N_("Statistics"))
REJUDGES = Screen("rejudges", roles=CHIEFS)
TIMELINE = Screen("timeline", roles=CHIEFS)
CLARIFICATIONS = Screen("clarifications", N_("Clarifications"))
FILES = Screen("files", N_("Files & Resources"))
DOCUMENTS = Screen("documents", N_("Documents"))
READINESS = Screen("readiness", N_("Readiness"))
CAMP = Screen("camp", N_("Camp"))
PROGRESS = Screen("progress")
COACHING = Screen("coaching")
AMEND = Screen("amend", N_("Amend"), tucked=True)
EDITORIAL = Screen("editorial")

TEAM = Page(
    "team",
    N_("Team"),
    Roles({Role.TEAM}),
    (
        Screen("home", N_("Submit")),
        Screen("try", N_("Try")),
        PROBLEMS,
        BOARD,
        CLARIFICATIONS,
        FILES,
        Screen("past", N_("Past rounds")),
        Screen("practice", N_("Practice")),
        CAMP,
        Screen("print", N_("Print")),
        PROGRESS,
        EDITORIAL,
        Screen("run"),
        Screen("accepted"),
    ),
)
JUDGE = Page(
    "judge",
    N_("Judge"),
    JURY,
    (
        EVALUATE,
        CLARIFICATIONS,
        SUBMISSIONS,
        PROBLEMS,
        BOARD,
        STATISTICS,
        Screen("drills", N_("Drills")),
        replace(FILES, tucked=True),
        replace(CAMP, tucked=True),
        PROGRESS,
        COACHING,
        EDITORIAL,
        REVIEW,
        REJUDGES,
        TIMELINE,
    ),
    "judge.ipynb",
)
CHIEF = Page(
    "chief",
    N_("Chief judge"),
    CHIEFS,
    (
        Screen("status", N_("Status")),
        Screen("conflicts", N_("Conflicts")),
        EVALUATE,
        CLARIFICATIONS,
        Screen("agreement", N_("Agreement"), heavy=True),
        Screen("options", N_("Options")),
        Screen("matrix", N_("Auto-verdict")),
        SUBMISSIONS,
        BOARD,
        replace(STATISTICS, tucked=True),
        Screen("drill_desk", N_("Drills"), tucked=True),
        replace(READINESS, tucked=True),
        replace(DOCUMENTS, tucked=True),
        Screen("template"),
        replace(PROBLEMS, tucked=True),
        replace(CAMP, tucked=True),
        PROGRESS,
        COACHING,
        EDITORIAL,
        REVIEW,
        replace(REJUDGES, title=N_("Rejudge"), tucked=True),
        AMEND,
        TIMELINE,
    ),
    "chief.ipynb",
)
ADMIN = Page(
    "admin",
    N_("Admin"),
    ADMINS,
    (
        Screen("rounds", N_("Rounds")),
        Screen("clock", N_("Clock")),
        Screen("packages", N_("Problems")),
        Screen("accounts", N_("Accounts")),
        Screen("settings", N_("Settings")),
        DOCUMENTS,
        READINESS,
        CLARIFICATIONS,
        Screen("template"),
        BOARD,
        replace(SUBMISSIONS, tucked=True),
        Screen("round"),
        Screen("package"),
        Screen("package_statement"),
        Screen("package_tests"),
        Screen("package_judging"),
        Screen("draft"),
        Screen("account"),
        Screen("archive"),
        Screen("ghosts"),
        CAMP,
        PROGRESS,
        COACHING,
        Screen("tags"),
        Screen("people", N_("People"), tucked=True),
        AMEND,
        EDITORIAL,
        Screen("similarity", N_("Similarity"), tucked=True),
        Screen("source_pair"),
        Screen("batches", N_("Batch grading"), tucked=True),
        Screen("batch"),
        Screen("batch_setup"),
        Screen("batch_sheet"),
        REVIEW,
        REJUDGES,
        TIMELINE,
    ),
    "admin.ipynb",
)
WALL = Page(
    "wall",
    N_("Wall"),
    JURY | {Role.SCREEN},
    (Screen("wall"), Screen("wall_board"), Screen("wall_readiness")),
    "wall.ipynb",
)
STAFF = Page(
    "staff",
    N_("Desk"),
    ADMINS | {Role.STAFF},
    (Screen("balloons", N_("Balloons")), Screen("printouts", N_("Printing"))),
)
SCORE = Page(
    "score", N_("Scoreboard"), EVERYONE, (Screen("public_board", N_("Scoreboard"), shared=True), CAMP)
)
REVEAL = Page("reveal", N_("Reveal"), ADMINS | {Role.SCREEN}, (Screen("reveal"),))

PAGES = {page.name: page for page in (ADMIN, CHIEF, JUDGE, TEAM, WALL, STAFF, SCORE, REVEAL)}
"""A role's home is the first of these that it may open."""


def panel_screens() -> dict[str, Screen]:
    """Those that a widget can show."""
    return {screen.name: screen for page in (JUDGE, CHIEF, ADMIN, STAFF) for screen in page.screens}


def home_of(role: Role) -> Page:
    return next(page for page in PAGES.values() if role in page.roles)
