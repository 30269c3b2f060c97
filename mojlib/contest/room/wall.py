"""The judging room's wall. Unless the jury asks for details, it tells a passer-by nothing about any verdict.

Where only some verdicts are held, that a run is in the queue says what it got. So the wall then names no
run's problem, and leaves out the runs whose verdicts the public must not learn at all.
"""

from collections import Counter
from math import inf

from mojlib.contest.engine.arguments import Id
from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.lookups import Round, current_rounds, find_round
from mojlib.contest.engine.operations import view
from mojlib.contest.messages.clarifications import unanswered
from mojlib.contest.results.board import board
from mojlib.contest.review.settling import Case, open_cases
from mojlib.contest.room.readiness.report import readiness
from mojlib.contest.runs.visibility import board_is_hidden
from mojlib.record import Struct, Timestamp
from mojlib.rules.clock import Phase
from mojlib.rules.refusal import Refused
from mojlib.rules.review import Stage
from mojlib.rules.roles import JURY, Role
from mojlib.rules.rounds import RunKind

WATCHERS = JURY | {Role.SCREEN}
RECENT_SECONDS = 600
BAR_SECONDS = 120
BARS = 15
OVERDUE_SECONDS = 300
FEWEST_FOR_A_MEDIAN = 5  # one run's time with the graders would hint at its verdict

# The rounds' counting runs from before each one's contest time, with when each was first graded and first released.
JOURNEYS = """
    SELECT submitted_at, graded_at, released_at, opened_at
    FROM submissions s
    LEFT JOIN (SELECT submission_id AS id, min(graded_at) AS graded_at FROM judgings GROUP BY 1) USING (id)
    LEFT JOIN (SELECT submission_id AS id, min(opened_at) AS opened_at FROM reviews GROUP BY 1) USING (id)
    LEFT JOIN (SELECT submission_id AS id, min(released_at) AS released_at FROM releases GROUP BY 1) USING (id)
    WHERE NOT late AND kind = 'official'
        AND contest_seconds < ($2::DOUBLE[])[list_position($1, round_id)] AND id >= $3
"""
PACE = f"""
    SELECT
        histogram(floor(submitted_at / {BAR_SECONDS})::BIGINT),
        histogram(floor(released_at / {BAR_SECONDS})::BIGINT),
        min(submitted_at) FILTER (released_at IS NULL) AS oldest_since,
        count(*) FILTER (graded_at IS NULL AND released_at IS NULL) AS grading,
        count(*) FILTER (submitted_at > $4) AS arrivals,
        count(*) FILTER (released_at > $4) AS releases,
        count(*) FILTER (graded_at > $4) AS graded,
        count(*) FILTER (released_at > $4 AND opened_at IS NOT NULL) AS reviewed,
        if(graded >= {FEWEST_FOR_A_MEDIAN}, median(graded_at - submitted_at) FILTER (graded_at > $4), NULL)
            AS machine_seconds,
        median(released_at - opened_at) FILTER (released_at > $4) AS human_seconds
    FROM ({JOURNEYS})
"""
# Nothing has happened since a moment to the runs before this one, and none of them is pending.
FIRST_RECENT = """
    SELECT least(
        (SELECT min(id) FROM submissions WHERE round_id IN $1 AND NOT late AND (verdict IS NULL OR submitted_at >= $2)),
        (SELECT min(submission_id) FROM judgings WHERE graded_at >= $2),
        (SELECT min(submission_id) FROM releases WHERE released_at >= $2)
    )
"""


class WallClaim(Struct):
    since: Timestamp
    problem: str | None
    run: int | None


class Juror(Struct):
    name: str
    present: bool
    claim: WallClaim | None


class FlowBar(Struct):
    since: Timestamp
    arrivals: int
    releases: int


class Pace(Struct):
    oldest_since: Timestamp | None
    grading: int
    arrivals: int
    releases: int
    graded: int
    reviewed: int
    machine_seconds: float | None
    human_seconds: float | None


class Wall(Pace):
    counters: dict[Stage, int]
    omits_runs: bool
    conflict_since: Timestamp | None
    questions: int
    question_since: Timestamp | None
    cores: int
    jury: list[Juror]
    flow: list[FlowBar]
    drain_seconds: int | None
    overdue: bool


class WallProblem(Struct):
    letter: str
    colour: str
    solved: int
    tried: int
    pending: int


class WallCheck(Struct):
    title: str
    status: str


class WallReadiness(WallCheck):
    lines: list[WallCheck]


def _secret_from(tx: Tx, round_: Round) -> float:
    """The contest time from which the public may know no verdict."""
    if board_is_hidden(tx, round_, public=True):
        return -inf
    frozen_since = round_.frozen_since(tx.now)
    return inf if frozen_since is None else frozen_since


def _holds_all(round_: Round) -> bool:
    return round_.settings.manual_verdict and not any(rule.release for rule in round_.settings.matrix)


@view(WATCHERS, follows=["presence", "graders", "time"], shared=True, refresh_seconds=0.2)
def wall(tx: Tx, details: bool = False) -> Wall:
    """The queue, its pace, and who is at work. `details`, for the jury only, adds runs' ids and frozen runs."""
    if details and tx.user.role not in JURY:
        raise Refused("forbidden", "Only the jury may see the wall's details.")
    rounds, graders = current_rounds(tx), tx.contest.graders
    named = {each.id for each in rounds if details or _holds_all(each)}
    before = {each.id: inf if each.id in named else _secret_from(tx, each) for each in rounds}
    items = [
        case
        for case in open_cases(tx)
        if case.run["kind"] == RunKind.OFFICIAL
        and case.run["contest_seconds"] < before.get(case.run["round_id"], -inf)
    ]
    stages = Counter(case.item.stage for case in items)
    pace, flow = _pace(tx, before)
    return Wall(
        counters={stage: stages[stage] for stage in Stage},
        omits_runs=any(before[each.id] < inf and each.has_started(tx.now) for each in rounds),
        conflict_since=min((case.run.conflict_at for case in items if case.run.conflict_at), default=None),
        questions=len(questions := unanswered(tx)),
        question_since=questions[0].asked_at if questions else None,
        cores=graders.capacity if graders else 0,
        jury=_jury(tx, items, named_rounds=named, ids=details),
        flow=flow,
        drain_seconds=_drain_seconds(tx, rounds, pace, len(items)),
        overdue=pace.oldest_since is not None and tx.now > pace.oldest_since + OVERDUE_SECONDS,
        **pace,
    )


def _pace(tx: Tx, before: dict[int, float]) -> tuple[Pace, list[FlowBar]]:
    """Of the runs from `before` a contest time in each round. The last bar of the flow is still filling.

    Its queries are not kept, since no answer would last.
    """
    rounds, last = [*before], int(tx.now // BAR_SECONDS)
    bars = range(last - BARS + 1, last + 1)
    [(first_id,)] = tx.run(FIRST_RECENT, rounds, bars[0] * BAR_SECONDS).fetchall()
    found = tx.run(PACE, rounds, [*before.values()], first_id, tx.now - RECENT_SECONDS)
    [(arrivals, releases, *figures)] = found.fetchall()
    pace = Pace(zip([name for name, *_ in found.description[2:]], figures, strict=True))
    arrivals, releases = Counter(arrivals), Counter(releases)
    return pace, [
        FlowBar(since=bar * BAR_SECONDS, arrivals=arrivals[bar], releases=releases[bar]) for bar in bars
    ]


def _drain_seconds(tx: Tx, rounds: list[Round], pace: Pace, open_items: int) -> int | None:
    """At the recent pace of the slower stage, if nothing more arrived. None when work waits and none is done."""
    window_seconds = min(RECENT_SECONDS, tx.now - min(each.clock.starts_at or tx.now for each in rounds))
    stages = [(pace.grading, pace.graded), (open_items, pace.reviewed)]
    if any(waiting and not done for waiting, done in stages):
        return None
    return int(max((waiting * window_seconds / done for waiting, done in stages if waiting), default=0))


def _jury(tx: Tx, items: list[Case], *, named_rounds: set[int], ids: bool) -> list[Juror]:
    """Those at work come first, then those present. An admin is listed only while holding a run."""
    claims = {
        claim.judge: WallClaim(
            since=claim.claimed_at,
            problem=case.run.problem if case.run.round_id in named_rounds else None,
            run=case.run.id if ids else None,
        )
        for case in items
        for claim in case.claims
    }
    people = [
        Juror(name=row.name, present=tx.contest.present[row.login] > 0, claim=claims.get(row.login))
        for row in tx.rows(
            "SELECT * FROM accounts WHERE role IN ? AND NOT removed ORDER BY login", list(JURY)
        )
        if row.role != Role.ADMIN or row.login in claims
    ]
    return sorted(people, key=lambda each: not (each.present or each.claim))


@view(WATCHERS, shared=True, refresh_seconds=5)
def wall_problems(tx: Tx, round: Id | None = None) -> list[WallProblem]:
    """For each problem, how many teams have solved it, tried it and wait on it, by the public scoreboard."""
    public = board(tx, round, public=True, ghosts=False)
    strip = []
    for problem in public.problems:
        cells = [row.cells[problem.letter] for row in public.rows if problem.letter in row.cells]
        strip.append(
            WallProblem(
                problem.pick("letter", "colour", "solved"),
                tried=len(cells),
                pending=sum(bool(cell["pending"]) for cell in cells),
            )
        )
    return strip


@view(WATCHERS, follows=["time"], shared=True, refresh_seconds=1)
def wall_readiness(tx: Tx, round: Id | None = None) -> WallReadiness | None:
    """Readiness with no evidence and no names. There is none during a round that counts, or a hidden one."""
    round_ = find_round(tx, round)
    if round_.phase(tx.now) is not Phase.WAITING and (not round_.warmup or _secret_from(tx, round_) < inf):
        return None
    report = readiness(tx, round_.id)
    return WallReadiness(
        report.pick("title", "status"), lines=[line.pick("title", "status") for line in report.lines]
    )
