"""The review queue, as the jury sees it."""

from collections import Counter

from mojlib.contest.arguments import Id
from mojlib.contest.context import Tx
from mojlib.contest.operations import view
from mojlib.contest.review import held_submission, latest_claim
from mojlib.contest.settling import Case, cases
from mojlib.contest.visibility import shown_runs
from mojlib.record import Record
from mojlib.rules.review import Stage, why_not_claim
from mojlib.rules.roles import CHIEFS, JURY

OPEN = "review_state = 'open'"


def ballots(votes: list[Record]) -> list[Record]:
    return [vote.pick("judge", "label", "verdict", "penalty", "claimed_at", "voted_at") for vote in votes]


def _listed(tx: Tx, found: list[Case]) -> list[Record]:
    """A judge is told how many votes an item has, and only a chief what they say."""
    listed = []
    for case, shown in zip(found, shown_runs(tx, [case.run for case in found]), strict=True):
        record = Record(
            shown | case.run.pick("reason", "opened_at", "conflict_at"),
            status=case.item.stage,
            holders=case.item.holders,
            votes=len(case.votes),
            quorum=case.item.quorum,
            voted=case.item.has_vote_of(tx.user.login),
            for_chief=case.item.for_chief,
            claimable=why_not_claim(case.item, tx.user.login) is None,
        )
        if tx.user.role in CHIEFS:
            record.update(ballots=ballots(case.votes))
        listed.append(record)
    return listed


@view(JURY, follows=["queue"])
def queue(tx: Tx) -> list[Record]:
    """The open items, oldest first. `machine` is the reference verdict, and `status` one of the four counters."""
    return _listed(tx, cases(tx, OPEN))


@view(CHIEFS, follows=["queue"])
def conflicts(tx: Tx) -> list[Record]:
    """The open items whose votes differ, with those votes."""
    return _listed(tx, cases(tx, f"{OPEN} AND conflict_at IS NOT NULL"))


@view(JURY, follows=["queue"], shared=True)
def counters(tx: Tx) -> dict[Stage, int]:
    """How many open items are at each stage."""
    counts = Counter(case.item.stage for case in cases(tx, OPEN))
    return {stage: counts[stage] for stage in Stage}


@view(CHIEFS, follows=["queue"], shared=True)
def alarms(tx: Tx) -> list[Record]:
    """What only a chief can settle: conflicts and judge errors. Each has a `key` that is never used again."""
    return tx.rows(
        "SELECT id AS key, submission_id AS id, if(conflict_at IS NULL, 'judge_error', 'conflict') AS kind "
        "FROM reviews WHERE state = 'open' AND (conflict_at IS NOT NULL OR reason = 'judge_error') ORDER BY key"
    )


@view(JURY, follows=["queue"])
def my_claim(tx: Tx) -> Record | None:
    """Your latest claim. `ending` is None while it is live, and then says what ended it."""
    claim = latest_claim(tx)
    if claim is None:
        return None
    ending = claim.ending or (None if held_submission(tx, claim) else "expired")
    return Record(id=claim.submission_id, expires_at=claim.expires_at, ending=ending)


@view(JURY, follows=["queue"])
def queue_item(tx: Tx, submission: Id) -> Record | None:
    """One run as `queue` lists it, or None if it is not open."""
    return next(iter(_listed(tx, cases(tx, f"{OPEN} AND id = ?", submission))), None)
