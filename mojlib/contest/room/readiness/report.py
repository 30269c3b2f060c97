"""Every check, in the order in which it is shown."""

from collections.abc import Callable
from dataclasses import asdict

from mojlib.contest.engine.arguments import Id
from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.operations import view
from mojlib.contest.room.readiness import alarm, people, probes, setup
from mojlib.contest.room.readiness.lines import Line, Question, Scope, Status, scope_of, worst
from mojlib.i18n import N_, _
from mojlib.record import Struct, Timestamp
from mojlib.rules.roles import CHIEFS

Check = Callable[[Tx, Scope], Line | None]

QUESTIONS = {Question.PROMOTE: N_("Ready to promote?"), Question.START: N_("Ready to start?")}
CHECKS: dict[str, tuple[str, Check]] = {
    "blockers": (N_("Nothing blocks the promotion"), setup.promotion),
    "clock": (N_("The round's clock"), setup.clock_free),
    "rehearsal": (N_("A warm-up was held"), people.rehearsal),
    "judges_present": (N_("Enough judges are present"), people.judges_present),
    "options": (N_("Options cover every verdict"), setup.options_cover),
    "matrix": (N_("What the matrix releases"), setup.matrix),
    "judges_opened": (N_("Each judge opened a log and a source"), people.judges_opened),
    "judges_voted": (N_("Each judge voted"), people.judges_voted),
    "judges_paired": (N_("Each pair of judges met on a run"), people.judges_paired),
    "alarm": (N_("The chief heard the alarm"), alarm.alarm_heard),
    "teams_logged_in": (N_("Each team logged in"), people.teams_logged_in),
    "teams_accepted": (N_("Each team has an accept"), people.teams_accepted),
    "line_ups": (N_("Each team has its members and its own seat"), people.line_ups),
    "graders": (N_("Graders are working"), setup.grading),
    "self_tests": (N_("Each language passes its self-test"), probes.self_tests),
    "canary": (N_("A canary gets its verdict"), probes.canary),
    "problems": (N_("Problems pass their reference solutions"), setup.problems_verified),
    "secrets": (N_("No other live round gives its tests away"), setup.tests_unshared),
    "documents": (N_("Documents are current and published"), setup.documents_published),
    "disk": (N_("Disk space"), setup.disk_space),
    "backup": (N_("The last backup"), setup.backed_up),
}


class ReadinessLine(Struct):
    key: str
    title: str
    status: Status
    evidence: str
    remedy: str
    at: Timestamp | None
    missing: list[str]


class Readiness(Struct):
    question: Question
    title: str
    status: Status
    coming_round: int | None
    rehearsals: list[int]
    lines: list[ReadinessLine]


@view(CHIEFS, follows=["presence", "graders", "backups", "time"], shared=True)
def readiness(tx: Tx, round: Id | None = None) -> Readiness:
    """Go or no-go: to start a round that is waiting, or else to promote the next one.

    Each of the `lines` has a `status` (pass, warn or fail), its `evidence`, the time `at` which that arose, a
    `remedy`, and who or what is `missing`. The report's own `status` is the worst of them.
    `rehearsals` are the rounds whose evidence counts.
    """
    scope = scope_of(tx, round)
    lines = [
        ReadinessLine(key=key, title=_(title), **asdict(line))
        for key, (title, check) in CHECKS.items()
        if (line := check(tx, scope))
    ]
    return Readiness(
        question=scope.question,
        title=_(QUESTIONS[scope.question]),
        status=worst(line.status for line in lines),
        coming_round=scope.target and scope.target.id,
        rehearsals=scope.rehearsals,
        lines=lines,
    )
