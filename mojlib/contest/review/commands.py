"""The judges' and the chief's commands on a run."""

from fractions import Fraction
from typing import Annotated

from pydantic import Field

from mojlib.contest.engine.amendments import amend
from mojlib.contest.engine.arguments import Id, Name, Reason
from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.lookups import find_round, find_run
from mojlib.contest.engine.operations import command
from mojlib.contest.engine.settings import STANDARD_OPTIONS
from mojlib.contest.review.claims import end_claim, expire_claims, given_up_claims, held_claim, latest_claim
from mojlib.contest.review.settling import Case, oldest_cases, open_case, release, settle, with_latest_review
from mojlib.record import Record, Struct, Timestamp
from mojlib.rules.refusal import Refused
from mojlib.rules.review import CLAIM_SECONDS, Option, why_not_claim, why_not_vote
from mojlib.rules.roles import CHIEFS, JURY
from mojlib.rules.rounds import RunKind
from mojlib.rules.verdicts import Verdict
from mojlib.store.rows import RunRow, StoredClaim, UnreleasedRow

Score = Annotated[float, Field(ge=0, le=10**9)]


class Claim(Struct):
    id: int  # the run's
    expires_at: Timestamp


def find_option(tx: Tx, choice: str, *, any_verdict: bool = False) -> Option:
    """By its label, or by a verdict's letters, which mean its standard penalty if any option has that."""
    options = tx.settings.options
    if labelled := [each for each in options if each.label.casefold() == choice.casefold()]:
        return labelled[0]
    if choice.upper() in list(Verdict):
        standard = STANDARD_OPTIONS[Verdict(choice.upper())]
        offered = [each for each in options if each.verdict is standard.verdict]
        if offered or any_verdict:
            return min(offered, key=lambda each: each.penalty != standard.penalty, default=standard)
    raise Refused(
        "unknown_option",
        "“{choice}” is not among the options. Choose one of: {options}.",
        choice=choice,
        options=", ".join(f"{each.label} ({each.verdict})" for each in options),
    )


def _open_case(tx: Tx, submission: int) -> Case:
    if case := open_case(tx, submission):
        return case
    find_run(tx, submission)
    raise Refused("not_open", "Run {run} is not waiting for review. Take another.", run=submission)


def _live_claim(tx: Tx, submission: int) -> StoredClaim:
    claim = held_claim(tx)
    if claim is None or claim.submission_id != submission:
        raise Refused("no_claim", "You hold no claim on run {run}. Claim it first.", run=submission)
    return claim


def _take(tx: Tx, case: Case) -> Claim:
    expire_claims(tx)
    expires_at = tx.now + CLAIM_SECONDS
    tx.insert(
        "claims",
        review_id=case.run.review_id,
        submission_id=case.run.id,
        judge=tx.user.login,
        claimed_at=tx.now,
        expires_at=expires_at,
    )
    tx.log("claim", case.run.id)
    return Claim(id=case.run.id, expires_at=expires_at)


@command(JURY)
def claim(tx: Tx, submission: Id) -> Claim:
    """Take a run to evaluate, for five minutes."""
    case, held = _open_case(tx, submission), held_claim(tx)
    if refusal := why_not_claim(case.item, tx.user.login, holding=held.submission_id if held else None):
        raise refusal
    return _take(tx, case)


@command(JURY)
def claim_next(tx: Tx) -> Claim:
    """Take the oldest run that you may evaluate. If you hold one already, return that.

    Runs that you gave up come last, in the order in which you gave them up.
    """
    if held := held_claim(tx):
        return Claim(id=held.submission_id, expires_at=held.expires_at)
    given_up, skipped = given_up_claims(tx), []
    for case in oldest_cases(tx):
        if why_not_claim(case.item, tx.user.login) is None:
            if case.run.review_id not in given_up:
                return _take(tx, case)
            skipped.append(case)
    if not skipped:
        raise Refused("nothing_to_claim", "No run is waiting for your vote just now.")
    return _take(tx, min(skipped, key=lambda case: given_up[case.run.review_id]))


@command(JURY)
def extend(tx: Tx, submission: Id) -> Claim:
    """Add five minutes to your claim."""
    held = _live_claim(tx, submission)
    tx.update("claims", held.id, expires_at=held.expires_at + CLAIM_SECONDS)
    tx.log("claim_extended", submission)
    return Claim(id=submission, expires_at=held.expires_at + CLAIM_SECONDS)


@command(JURY)
def give_up(tx: Tx, submission: Id) -> None:
    """Free your claim for another judge."""
    end_claim(tx, _live_claim(tx, submission), "gave_up")


@command(JURY)
def vote(tx: Tx, submission: Id, verdict: Name) -> None:
    """Vote on the run that you hold, by a verdict's letters or an option's label. A vote is permanent."""
    case, option, judge = _open_case(tx, submission), find_option(tx, verdict), tx.user.login
    held = held_claim(tx) or latest_claim(tx)
    lapsed = held and held.review_id == case.run.review_id and held.ending in (None, "expired")
    if refusal := why_not_vote(
        case.item, judge, expired_at=held.expires_at if held and lapsed else None, now=tx.now
    ):
        raise refusal
    assert held is not None
    ballot = Record(judge=judge, label=option.label, verdict=option.verdict, penalty=option.penalty)
    tx.insert(
        "votes",
        review_id=case.run.review_id,
        judging_id=case.run.judging_id,
        claimed_at=held.claimed_at,
        voted_at=tx.now,
        saw_stale=case.item.stale,
        **ballot,
    )
    end_claim(tx, held, "voted")
    tx.log("vote", submission, **ballot)
    settle(tx, _open_case(tx, submission))


def _run_to_rule_on(tx: Tx, submission: int) -> UnreleasedRow:
    """With its review, which is made here if the run was never graded."""
    run = find_run(tx, submission)
    if run.judging_state == "queued":
        tx.update("judgings", run.judging_id, state="cancelled")
        tx.insert("reviews", submission_id=run.id, judging_id=run.judging_id, state="waiting")
    return with_latest_review(tx, run)


def _exact(run: RunRow, score: float | None) -> Fraction | None:
    if score is not None and score > float(Fraction(run.points)):
        raise Refused("bad_score", "Give a score from 0 to {points}.", points=run.points)
    return None if score is None else Fraction(str(score))


def _rule(tx: Tx, run: UnreleasedRow, option: Option, how: str, reason: str, score: float | None) -> None:
    release(tx, run, option, how=how, reason=reason, score=_exact(run, score))
    # A virtual run's first verdict amends nothing.
    on_the_board = run.kind == RunKind.OFFICIAL or (run.kind == RunKind.VIRTUAL and run.verdict)
    if on_the_board and (round_ := find_round(tx, run.round_id)).state == "closed":
        scored = round_.settings.scoring.rule.has_scores
        was, became = (
            f"{each.verdict} {float(Fraction(each.score)):g}"
            if scored and each.verdict
            else each.verdict or ""
            for each in (run, find_run(tx, run.id))
        )
        amend(tx, round_, "correction", reason, run.id, was, became)


@command(CHIEFS)
def decide(tx: Tx, submission: Id, verdict: Name, reason: Reason = "", score: Score | None = None) -> None:
    """Release a verdict at once, whatever the votes. It also settles a conflict, or a run not yet graded.

    It reaches the team even while its problem is held.
    """
    run, option = _run_to_rule_on(tx, submission), find_option(tx, verdict, any_verdict=True)
    if run.review_state == "released":
        raise Refused(
            "not_open", "Run {run} has its verdict already. To change it, correct it.", run=submission
        )
    _rule(tx, run, option, "ruling", reason, score)


@command(CHIEFS)
def void(tx: Tx, submission: Id, reason: Reason = "") -> None:
    """Close a run that cannot be graded as a judge error, at no cost to its team."""
    decide(tx, submission, Verdict.JE, reason)


@command(CHIEFS)
def correct(tx: Tx, submission: Id, verdict: Name, reason: Reason, score: Score | None = None) -> None:
    """Change a released verdict. The old one stays on record, and so does the score if the verdict's letters do.

    If a rejudge has given the run a result that is not released yet, this settles that too.
    In a closed round it is an amendment.
    """
    run, option = _run_to_rule_on(tx, submission), find_option(tx, verdict, any_verdict=True)
    if run.verdict is None:
        raise Refused(
            "not_released", "Run {run} has no verdict to correct. Decide it instead.", run=submission
        )
    if not reason:
        raise Refused("reason_needed", "Give a reason for changing a released verdict.")
    _rule(tx, run, option, "correction", reason, score)
    _correct_drills(tx, find_run(tx, submission))


def _correct_drills(tx: Tx, run: RunRow) -> None:
    """Those that show the result which was corrected. A false reference may have become the true one."""
    tx.run(
        """
        UPDATE drill_cases SET expected = $2, mode = if(mode = 'wrong' AND shown = $2, 'shown', mode)
        WHERE judging_id IN (
            SELECT id FROM judgings WHERE submission_id = $1 AND verdict = $3 AND failed_test IS NOT DISTINCT FROM $4
        )
        """,
        *(run.id, run.verdict, run.machine, run.failed_test),
    )
