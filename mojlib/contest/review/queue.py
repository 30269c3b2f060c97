"""The review queue, as the jury sees it."""

from collections import Counter
from itertools import chain
from typing import Literal

from mojlib.contest.engine.arguments import Id, Word
from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.operations import view
from mojlib.contest.review.claims import latest_claim
from mojlib.contest.review.commands import Claim
from mojlib.contest.review.settling import Case, cases_of, open_case, open_cases
from mojlib.contest.runs.visibility import ShownRun, shown_runs
from mojlib.record import Restricted, Struct, Timestamp
from mojlib.rules.review import Caution, Stage, why_not_claim
from mojlib.rules.roles import CHIEFS, JURY

HEAD = 100


class Ballot(Struct):
    judge: str
    label: str
    verdict: str
    penalty: bool
    claimed_at: Timestamp
    voted_at: Timestamp


class OpenItem(ShownRun):
    reason: str | None
    opened_at: Timestamp
    conflict_at: Timestamp | None
    holders: list[str]
    votes: int
    quorum: int
    for_chief: bool
    has_place: bool
    ballots: Restricted[list[Ballot]]


class QueueItem(OpenItem):
    voted: bool
    claimable: bool


class QueueHead(Struct):
    first: list[OpenItem]
    count: int


class Alarm(Struct):
    key: int
    id: int
    kind: Literal["conflict", "judge_error"]
    reason: str | None


class LatestClaim(Claim):
    ending: str | None


def _listed_for_the_role(tx: Tx, found: list[Case]) -> list[OpenItem]:
    shown, with_ballots = shown_runs(tx, [case.run for case in found]), tx.user.role in CHIEFS
    return [
        tx.contest.memo((run["id"], with_ballots), _item, run, case, with_ballots)
        for run, case in zip(shown, found, strict=True)
    ]


def _item(shown: ShownRun, case: Case, with_ballots: bool) -> OpenItem:
    """A judge is told how many votes an item has, and only a chief what they say."""
    record = OpenItem(
        shown | case.run.pick("reason", "opened_at", "conflict_at"),
        status=case.item.stage,
        holders=case.item.holders,
        votes=len(case.votes),
        quorum=case.item.quorum,
        for_chief=case.item.for_chief,
        has_place=case.item.has_place,
    )
    if with_ballots:
        record.update(
            ballots=[{name: getattr(vote, name) for name in Ballot.__annotations__} for vote in case.votes]
        )
    return record


def _listed(tx: Tx, found: list[Case]) -> list[QueueItem]:
    judge = tx.user.login
    return [
        QueueItem(
            record, voted=case.item.has_vote_of(judge), claimable=why_not_claim(case.item, judge) is None
        )
        for case, record in zip(found, _listed_for_the_role(tx, found), strict=True)
    ]


@view(JURY)
def queue(tx: Tx) -> list[QueueItem]:
    """The open items, oldest first. `machine` is the reference verdict, and `status` one of the four counters."""
    return _listed(tx, open_cases(tx))


@view(JURY, shared=True)
def queue_head(tx: Tx, problem: Word = "", machine: Word = "", status: Word = "") -> QueueHead:
    """The `count` of open items that match, and the `first` hundred, without `voted` and `claimable`."""
    found = [
        case
        for case in open_cases(tx)
        if problem in ("", case.run["problem"])
        and machine in ("", case.item.machine)
        and status in ("", case.item.stage)
    ]
    return QueueHead(first=_listed_for_the_role(tx, found[:HEAD]), count=len(found))


@view(JURY)
def my_votes(tx: Tx) -> list[int]:
    """The ids of the open items that you have voted on."""
    runs = {review.id: review.submission_id for review in tx.find("reviews", state="open")}
    votes = chain.from_iterable(tx.find_each("votes", review_id=runs).values())
    return sorted(runs[vote.review_id] for vote in votes if vote.judge == tx.user.login)


@view(CHIEFS)
def conflicts(tx: Tx) -> list[QueueItem]:
    """The open items whose votes differ, with those votes."""
    return _listed(tx, cases_of(tx, (each for each in tx.find("reviews", state="open") if each.conflict_at)))


@view(JURY, shared=True)
def counters(tx: Tx) -> dict[Stage, int]:
    """How many open items are at each stage."""
    counts = Counter(case.item.stage for case in open_cases(tx))
    return {stage: counts[stage] for stage in Stage}


@view(CHIEFS, shared=True)
def alarms(tx: Tx) -> list[Alarm]:
    """What only a chief can settle: conflicts and judge errors. Each has a `key` that is never used again."""
    return [
        Alarm(
            key=each.id,
            id=each.submission_id,
            kind="conflict" if each.conflict_at else "judge_error",
            reason=each.reason,
        )
        for each in tx.find("reviews", state="open")
        if each.conflict_at or each.reason in (Caution.JUDGE_ERROR, Caution.VOTED_ERROR)
    ]


@view(JURY)
def my_claim(tx: Tx) -> LatestClaim | None:
    """Your latest claim. `ending` is None while it is live, and then says what ended it."""
    claim = latest_claim(tx)
    if claim is None:
        return None
    ending = claim.ending or (None if claim.expires_at > tx.now else "expired")
    return LatestClaim(id=claim.submission_id, expires_at=claim.expires_at, ending=ending)


@view(JURY)
def queue_item(tx: Tx, submission: Id) -> QueueItem | None:
    """One run as `queue` lists it, or None if it is not open."""
    case = open_case(tx, submission)
    return _listed(tx, [case])[0] if case else None
