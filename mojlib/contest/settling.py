"""Moving a machine result on: to the team, to the judges' queue, or to wait.

Whatever changes an item calls `settle`, and `release` is the one place where a verdict reaches a team.
"""

from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction

from mojlib.contest.context import Tx
from mojlib.contest.holding import reason_to_hold
from mojlib.contest.lookups import CHANGEABLE
from mojlib.record import Record
from mojlib.rules.review import Item, Option, Vote, score_for
from mojlib.rules.verdicts import Verdict

OPEN_CLAIMS = "SELECT * FROM claims WHERE ended_at IS NULL ORDER BY id"


@dataclass(frozen=True)
class Case:
    """An unreleased run, with its votes and live claims as rows and as the rules see them."""

    run: Record
    votes: list[Record]
    claims: list[Record]
    item: Item


def cases(tx: Tx, condition: str = "true", *values: object) -> list[Case]:
    """Those of the `unreleased` view that meet a condition, oldest first."""
    runs = tx.rows(f"SELECT * FROM unreleased WHERE {condition} ORDER BY id", *values)
    if not runs:
        return []
    votes, claims = defaultdict(list), defaultdict(list)
    for vote in tx.rows(
        "SELECT * FROM votes WHERE review_id IN (SELECT id FROM reviews WHERE closed_at IS NULL) ORDER BY id"
    ):
        votes[vote.review_id].append(vote)
    for claim in tx.rows(OPEN_CLAIMS):
        if claim.expires_at > tx.now:
            claims[claim.review_id].append(claim)
    return [case_of(tx, run, votes[run.review_id], claims[run.review_id]) for run in runs]


def case_of(tx: Tx, run: Record, votes: list[Record], claims: list[Record]) -> Case:
    item = Item(
        Verdict(run.machine),
        tx.settings.quorum,
        tuple(Vote(vote.judge, Option(vote.label, Verdict(vote.verdict), vote.penalty)) for vote in votes),
        tuple(claim.judge for claim in claims),
    )
    return Case(run, votes, claims, item)


def begin_review(tx: Tx, run: Record) -> None:
    """For a run whose current judging has just been graded."""
    review_id = tx.insert("reviews", submission_id=run.id, judging_id=run.judging_id, state="waiting")
    fresh = Record(
        run, review_id=review_id, review_state="waiting", reason=None, opened_at=None, conflict_at=None
    )
    settle(tx, case_of(tx, fresh, [], []))


def settle_all(tx: Tx) -> None:
    """After a change of the mode, N, the matrix, a hold or a deadline. Closed rounds stay as they closed."""
    for case in cases(tx, CHANGEABLE):
        settle(tx, case)


def settle(tx: Tx, case: Case) -> None:
    run, item = case.run, case.item
    if run.late or (run.held and not item.for_chief):
        _move(tx, case, "waiting", run.reason)
    elif item.for_chief:
        _move(tx, case, "open", run.reason if item.in_conflict else "judge_error")
        if item.in_conflict and run.conflict_at is None:
            tx.update("reviews", run.review_id, conflict_at=tx.now)
            tx.log("conflict", run.id)
            end_claims(tx, "conflict", "review_id = ?", run.review_id)
    elif item.agreed:
        release(tx, run, item.agreed, how="votes")
    elif reason := reason_to_hold(tx, run):
        _move(tx, case, "open", reason)
        for claim in case.claims[item.places :]:
            end_claims(tx, "not_needed", "id = ?", claim.id)
    else:
        release(tx, run, tx.settings.option_for(item.machine), how="machine")


def _move(tx: Tx, case: Case, state: str, reason: str | None) -> None:
    run = case.run
    if (run.review_state, run.reason) == (state, reason):
        return
    opened_at = run.opened_at or (tx.now if state == "open" else None)
    tx.update("reviews", run.review_id, state=state, reason=reason, opened_at=opened_at)
    tx.touch("queue")
    if state == "waiting":
        end_claims(tx, "not_needed", "review_id = ?", run.review_id)


def release(
    tx: Tx, run: Record, option: Option, *, how: str, reason: str = "", score: Fraction | None = None
) -> None:
    """`run` has its `review_id`. `how` is machine, votes, ruling or correction."""
    if option.verdict is Verdict.PE and _accepts_presentation(tx, run):
        option = tx.settings.option_for(Verdict.AC)
    machine = Verdict(run.machine) if run.machine else None
    machine_score = Fraction(run.machine_score or 0)
    if score is None:
        full = machine_score if machine is Verdict.AC else Fraction(run.points)
        score = score_for(option.verdict, machine=machine, machine_score=machine_score, full=full)
    outcome = {
        "label": option.label,
        "verdict": option.verdict,
        "penalty": option.penalty,
        "score": str(score),
    }
    chief = tx.user.login if how in ("ruling", "correction") else None
    tx.insert(
        "releases",
        submission_id=run.id,
        review_id=run.review_id,
        how=how,
        chief=chief,
        reason=reason,
        released_at=tx.now,
        **outcome,
    )
    subtask_scores = run.machine_subtask_scores if score == machine_score else None
    tx.update("submissions", run.id, subtask_scores=subtask_scores, **outcome)
    if how != "correction":
        tx.update("reviews", run.review_id, state="released", closed_at=tx.now)
    tx.log("release", run.id, how=how, reason=reason, **outcome)
    if how != "machine" or run.opened_at:
        end_claims(tx, "released", "review_id = ?", run.review_id)
        tx.touch("queue")
    tx.touch_run(run)
    tx.touch("board")


def _accepts_presentation(tx: Tx, run: Record) -> bool:
    """Our graders say PE only from before it was accepted, and then a later test may be wrong or unrun."""
    return tx.settings.accept_pe and (
        run.machine != Verdict.PE
        or bool(tx.row("SELECT * FROM remote_problems WHERE problem_id = ?", run.problem_id))
    )


def end_claims(tx: Tx, ending: str, condition: str, *values: object) -> None:
    """Ends the claims that meet a condition. One whose time had run out ends as expired, whatever the cause."""
    for claim in tx.rows(f"SELECT * FROM claims WHERE ended_at IS NULL AND {condition}", *values):
        end_claim(tx, claim, "expired" if claim.expires_at <= tx.now else ending)


def end_claim(tx: Tx, claim: Record, ending: str) -> None:
    tx.update("claims", claim.id, ended_at=min(tx.now, claim.expires_at), ending=ending)
    if ending != "voted":
        tx.log("claim_ended", claim.submission_id, judge=claim.judge, ending=ending)
    tx.touch("queue")


def overdue_claims(tx: Tx) -> list[Record]:
    return [claim for claim in tx.rows(OPEN_CLAIMS) if claim.expires_at <= tx.now]


def expire_claims(tx: Tx) -> None:
    for claim in overdue_claims(tx):
        end_claim(tx, claim, "expired")
