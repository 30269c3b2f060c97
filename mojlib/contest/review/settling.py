"""Moving a machine result on: to the team, to the judges' queue, or to wait.

Whatever changes an item calls `settle`, and `release` is the one place where a verdict reaches a team.
"""

from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from fractions import Fraction
from operator import attrgetter

from mojlib.contest.engine.bulk import in_bulk
from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.lookups import Round, runs_by_id
from mojlib.contest.engine.round import all_rounds
from mojlib.contest.engine.settings import STANDARD_OPTIONS
from mojlib.contest.review.claims import end_claim, end_claims, live_claims
from mojlib.contest.review.holding import Holds
from mojlib.contest.runs.stale import stale_among
from mojlib.rules.review import Caution, Item, Option, Vote, score_for
from mojlib.rules.rounds import RunKind
from mojlib.rules.verdicts import Verdict
from mojlib.store.index import Group
from mojlib.store.rows import RunRow, StoredClaim, StoredReview, StoredVote, UnreleasedRow
from mojlib.store.runs import UNRELEASED, unreleased_row
from mojlib.store.transaction import MAX_FOLLOWED_CHANGES

FEW = MAX_FOLLOWED_CHANGES  # to settle one by one, which leaves the rows in memory good
CASES_AT_A_TIME = 16


@dataclass(frozen=True)
class Case:
    """An unreleased run with its review. Its votes and live claims are both rows and as the rules see them."""

    run: UnreleasedRow
    votes: Group[StoredVote]
    claims: Group[StoredClaim]
    item: Item
    manual: bool  # whether it is under manual verdicts


def open_cases(tx: Tx) -> list[Case]:
    """Oldest first."""
    return cases_of(tx, tx.find("reviews", state="open"))


def oldest_cases(tx: Tx) -> Iterator[Case]:
    """`open_cases`, made a few at a time, for one who wants only the first that suits."""
    reviews = sorted(tx.find("reviews", state="open"), key=attrgetter("submission_id"))
    for start in range(0, len(reviews), CASES_AT_A_TIME):
        yield from cases_of(tx, reviews[start : start + CASES_AT_A_TIME])


def open_case(tx: Tx, submission: int) -> Case | None:
    reviews = [each for each in tx.find("reviews", state="open") if each.submission_id == submission]
    return next(iter(cases_of(tx, reviews)), None)


def unreleased_cases(tx: Tx) -> list[Case]:
    return cases_of(tx, [review for state in UNRELEASED for review in tx.find("reviews", state=state)])


def cases_of(tx: Tx, reviews: Iterable[StoredReview]) -> list[Case]:
    reviews = sorted(reviews, key=attrgetter("submission_id"))
    runs = runs_by_id(tx, [review.submission_id for review in reviews])
    votes = tx.find_each("votes", review_id=[review.id for review in reviews])
    claims: dict[int, Group[StoredClaim]] = {}
    for claim in live_claims(tx):
        claims[claim.review_id] = (*claims.get(claim.review_id, ()), claim)
    memo, quorum, stale = tx.contest.memo, tx.settings.quorum, stale_among(tx, runs)
    rounds = all_rounds(tx)
    return [
        memo(
            review.id,
            _case,
            run,
            review,
            votes[review.id],
            claims.get(review.id, ()),
            quorum,
            run.id in stale,
            _is_manual(rounds[run.round_id], run),
        )
        for run, review in zip(runs, reviews, strict=True)
    ]


def _case(
    run: RunRow,
    review: StoredReview,
    votes: Group[StoredVote],
    claims: Group[StoredClaim],
    quorum: int,
    stale: bool,
    manual: bool,
) -> Case:
    item = Item(
        Verdict(run.machine),
        quorum,
        tuple(
            Vote(vote.judge, Option(vote.label, Verdict(vote.verdict), vote.penalty), bool(vote.saw_stale))
            for vote in votes
        ),
        tuple(claim.judge for claim in claims),
        stale,
    )
    return Case(unreleased_row(run, review), votes, claims, item, manual)


def _is_manual(round_: Round, run: RunRow) -> bool:
    return round_.settings.manual_verdict and run["kind"] == RunKind.OFFICIAL


def settle_new(tx: Tx, runs: Iterable[UnreleasedRow]) -> None:
    """Results that have just come in: none is stale, or has a vote or a claim."""
    rounds, quorum = all_rounds(tx), tx.settings.quorum
    cases = (
        Case(run, (), (), Item(Verdict(run.machine), quorum), _is_manual(rounds[run.round_id], run))
        for run in runs
    )
    settle(tx, *cases)


def settle_all(tx: Tx) -> None:
    """After a change of the mode, N, the matrix, a hold, a package or a deadline."""
    found = unreleased_cases(tx)
    with in_bulk(tx) if len(found) > FEW else nullcontext(tx) as writer:
        settle(writer, *found)


def settle(tx: Tx, *cases: Case) -> None:
    holds = Holds(tx)
    for case in sorted(cases, key=lambda case: holds.must_come_last(case.item)):
        _settle(tx, case, holds)


def _settle(tx: Tx, case: Case, holds: Holds) -> None:
    run, item = case.run, case.item
    if run.late or (run.held and not item.for_chief):
        _move(tx, case, "waiting", run.reason)
    elif item.for_chief:
        _move(tx, case, "open", item.error or run.reason)
        if item.in_conflict and run.conflict_at is None:
            tx.update("reviews", run.review_id, conflict_at=tx.now)
            tx.log("conflict", run.id)
        end_claims(tx, "conflict" if item.in_conflict else "not_needed", review_id=run.review_id)
    elif item.agreed:
        release(tx, run, item.agreed, how="votes")
    elif reason := _reason_to_review(case, holds):
        _move(tx, case, "open", reason)
        for claim in case.claims[item.places :]:
            end_claim(tx, claim, "not_needed")
    else:
        release(tx, run, STANDARD_OPTIONS[item.machine], how="machine")


def _reason_to_review(case: Case, holds: Holds) -> str | None:
    """The policy's own reason goes before a caution, or the analysis of a sample would lose its disputed runs."""
    if case.run.reason == Caution.OVERRULED:
        return Caution.OVERRULED
    return (holds.reason_for(case.run) if case.manual else None) or case.item.caution


def _move(tx: Tx, case: Case, state: str, reason: str | None) -> None:
    run = case.run
    if (run.review_state, run.reason) == (state, reason):
        return
    opened_at = run.opened_at or (tx.now if state == "open" else None)
    tx.update("reviews", run.review_id, state=state, reason=reason, opened_at=opened_at)
    if state == "waiting":
        end_claims(tx, "not_needed", review_id=run.review_id)


def with_latest_review(tx: Tx, run: RunRow) -> UnreleasedRow:
    """For a ruling or a correction, so it may be released already."""
    latest = tx.value("SELECT max(id) FROM reviews WHERE submission_id = ?", run.id)
    return unreleased_row(run, tx.find("reviews", id=latest)[0])


def release(
    tx: Tx, run: UnreleasedRow, option: Option, *, how: str, reason: str = "", score: Fraction | None = None
) -> None:
    """`how` is machine, votes, ruling or correction. In bulk, `run` may stand for many that are alike."""
    if option.verdict is Verdict.PE and _accepts_presentation(tx, run):
        option = STANDARD_OPTIONS[Verdict.AC]
    score, subtask_scores = _marks(run, option.verdict, score)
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
    tx.update("submissions", run.id, subtask_scores=subtask_scores, **outcome)
    if run.review_state != "released":
        tx.update("reviews", run.review_id, state="released", closed_at=tx.now)
    tx.log("release", run.id, how=how, reason=reason, **outcome)
    if how != "machine" or run.opened_at:
        end_claims(tx, "released", review_id=run.review_id)


def _marks(run: UnreleasedRow, verdict: Verdict, score: Fraction | None) -> tuple[Fraction, str | None]:
    """The score and the subtasks' scores. A correction of the label or the penalty alone keeps them."""
    if score is None and run.review_state == "released" and verdict == run.verdict:
        return Fraction(run.score), run.subtask_scores
    machine = Verdict(run.machine) if run.machine else None
    machine_score = Fraction(run.machine_score or 0)
    if score is None:
        full = machine_score if machine is Verdict.AC else Fraction(run.points)
        score = score_for(verdict, machine=machine, machine_score=machine_score, full=full)
    return score, run.machine_subtask_scores if score == machine_score else None


def _accepts_presentation(tx: Tx, run: RunRow) -> bool:
    """Our graders say PE only from before it was accepted, and then a later test may be wrong or unrun."""
    return all_rounds(tx)[run.round_id].settings.accept_pe and (
        run.machine != Verdict.PE
        or bool(tx.row("SELECT * FROM remote_problems WHERE problem_id = ?", run.problem_id))
    )
