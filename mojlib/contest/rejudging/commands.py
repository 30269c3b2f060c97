"""Rejudges. The new judgings count for nothing until the whole rejudge is applied."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from pydantic import Field
from pydantic_core import to_json

from mojlib.contest.engine.amendments import amend, refuse_if_from_batch, require_reason
from mojlib.contest.engine.arguments import Id, Reason, Word
from mojlib.contest.engine.bulk import LISTED, in_bulk, listed
from mojlib.contest.engine.context import Caller, Tx
from mojlib.contest.engine.lookups import (
    CHANGEABLE,
    find_round,
    find_run,
    live_round,
    meant_problem,
    meant_round,
)
from mojlib.contest.engine.operations import command
from mojlib.contest.rejudging.preview import (
    CHANGED,
    CONTESTED,
    by_points,
    counts_of,
    find_rejudge,
    preview_of,
)
from mojlib.contest.review.claims import end_claims
from mojlib.contest.review.intake import settle_reviews_after
from mojlib.contest.review.settling import settle, unreleased_cases
from mojlib.contest.runs.stale import stale_versions, version
from mojlib.record import Record
from mojlib.rules.refusal import Refused
from mojlib.rules.review import Caution
from mojlib.rules.roles import CHIEFS
from mojlib.store.rows import RejudgeRow

Submissions = Id | Annotated[list[Id], Field(min_length=1, max_length=100_000)] | None

REJUDGING = "id IN (SELECT submission_id FROM rejudging)"
MEMBERS = "SELECT submission_id FROM judgings WHERE rejudge_id = ?"


@command(CHIEFS)
def rejudge(
    tx: Tx,
    submission: Submissions = None,
    problem: Word = "",
    language: Word = "",
    verdict: Word = "",
    stale: bool = False,
    reason: Reason = "",
    round: Id | None = None,
    fresh: bool = False,
) -> int:
    """Grade again a round's runs that match every filter given, and return the rejudge's id.

    `submission` is an id or a list of them. `verdict` is the released one, or else the machine's. `stale` takes
    those that older tests or limits graded, and runs only the tests that changed, unless it is `fresh` or names
    its runs. Nothing changes until `apply_rejudge`. A closed round has to be named, and needs a `reason`.
    """
    filters: dict[str, object] = {}
    if problem:
        _round, row = meant_problem(tx, problem, round)
        round, problem, filters["problem_id = ?"] = row.round_id, row.letter, row.id
    if submission is None:
        round_ = live_round(tx) if round is None else meant_round(tx, round)
        filters["kind != 'practice' AND round_id = ?"] = round_.id
    else:
        ids = listed([submission] if isinstance(submission, int) else submission)
        _refuse_unknown(tx, ids)
        filters[f"id IN ({LISTED})"] = ids
    if language:
        filters["language = ?"] = language = language.lower()
    if verdict:
        filters["coalesce(verdict, machine) = ?"] = verdict = verdict.upper()
    if stale:
        filters[f"{version()} IN ?"] = stale_versions(tx)
    chosen = f"FROM runs WHERE judging_state != 'queued' AND {' AND '.join(filters)}"
    found = tx.tuples(
        f"SELECT DISTINCT kind != 'practice', round_id {chosen} ORDER BY ALL", *filters.values()
    )
    if not found:
        raise Refused("nothing_to_rejudge", "No graded run matches. Choose wider filters.")
    if sum(counts for counts, _round_id in found) > 1:
        raise Refused("several_rounds", "Those runs are of several rounds. Rejudge one round at a time.")
    counts, round_id = found[-1]
    if counts and (round_ := find_round(tx, round_id)).state == "closed":
        refuse_if_from_batch(tx, round_)
        require_reason(round_, reason)
    _refuse_overlap(tx, f"SELECT id {chosen}", *filters.values())
    scope = Record(
        submission=submission, problem=problem, language=language, verdict=verdict, stale=stale, fresh=fresh
    )
    rejudge_id: int = tx.insert(
        "rejudges",
        round_id=round_id,
        chief=tx.user.login,
        reason=reason,
        scope=to_json(scope).decode(),
        started_at=tx.now,
    )
    tx.run(
        "INSERT INTO judgings (submission_id, rejudge_id, current, queued_at) "
        f"SELECT id, ?, false, ? {chosen} ORDER BY id",
        *(rejudge_id, tx.now, *filters.values()),
    )
    _log_on_each_run(tx, "rejudge_started", rejudge_id, reason=reason)
    return rejudge_id


def _refuse_unknown(tx: Tx, listing: str) -> None:
    query = f"SELECT min(id) FROM ({LISTED}) AS given(id) WHERE id NOT IN (SELECT id FROM submissions)"
    if (unknown := tx.value(query, listing)) is not None:
        find_run(tx, unknown)


def _refuse_overlap(tx: Tx, ids: str, *values: object) -> None:
    """`ids` is a query for runs."""
    if taken := tx.row(
        f"SELECT * FROM rejudging WHERE submission_id IN ({ids}) ORDER BY id LIMIT 1", *values
    ):
        raise Refused(
            "in_rejudge",
            "Run {run} is in rejudge {rejudge}. Apply or drop that one first.",
            run=taken.submission_id,
            rejudge=taken.rejudge_id,
        )


def _log_on_each_run(tx: Tx, kind: str, rejudge_id: int, **details: object) -> None:
    """As `tx.log` would, in one statement however many runs there are."""
    tx.run(
        "INSERT INTO events (logged_at, actor, kind, submission_id, details) "
        "SELECT ?, ?, ?, submission_id, ? FROM judgings WHERE rejudge_id = ? ORDER BY id",
        *(tx.now, tx.user.login, kind, to_json({"rejudge": rejudge_id} | details).decode(), rejudge_id),
    )


def _open_rejudge(tx: Tx, rejudge_id: int) -> RejudgeRow:
    row = find_rejudge(tx, rejudge_id)
    if row.state != "open":
        raise Refused(
            "rejudge_closed",
            "{chief} has closed rejudge {rejudge} already. Start another if you need one.",
            chief=row.closed_by,
            rejudge=row.id,
        )
    return row


@contextmanager
def _closing(caller: Caller, rejudge_id: int, state: str) -> Iterator[tuple[Tx, Record]]:
    """With the preview, which is kept as the record of the decision. No vote waits while that is worked out."""
    with caller.reading() as tx:
        preview = preview_of(tx, _open_rejudge(tx, rejudge_id))
    digest = caller.contest.files.put(to_json(preview))
    with caller.writing() as tx:
        _open_rejudge(tx, rejudge_id)
        tx.update(
            "rejudges",
            rejudge_id,
            state=state,
            closed_at=tx.now,
            closed_by=tx.user.login,
            preview_digest=digest,
        )
        _log_on_each_run(tx, f"rejudge_{state}", rejudge_id)
        yield tx, preview


@command(CHIEFS, slow=True)
def drop_rejudge(caller: Caller, rejudge: Id) -> None:
    """Give a rejudge up, finished or not. No verdict changes, and its judgings stay on record."""
    with _closing(caller, rejudge, "dropped") as (tx, _preview):
        tx.run("UPDATE judgings SET state = 'cancelled' WHERE rejudge_id = ? AND state = 'queued'", rejudge)


@command(CHIEFS, slow=True)
def apply_rejudge(caller: Caller, rejudge: Id, lift_holds: bool = False) -> int:
    """Make a finished rejudge count, as a whole, and return how many results changed.

    An unchanged result keeps its votes and rulings. A changed one is reviewed afresh, and meanwhile the old
    verdict stands. `lift_holds` also frees its problems. Any stale results that wait on them go to the judges.

    In a closed round this is an amendment.
    """
    with _closing(caller, rejudge, "applied") as (tx, preview):
        _check_applicable(preview)
        _check_applicable(counts_of(tx, rejudge))  # the tests may have changed even since then
        row = find_rejudge(tx, rejudge)
        official = f"SELECT 1 FROM submissions WHERE kind != 'practice' AND NOT late AND id IN ({MEMBERS})"
        if (round_ := find_round(tx, row.round_id)).state == "closed" and tx.value(official, rejudge):
            amend(tx, round_, "rejudge", row.reason, rejudge)
        if lift_holds:
            _lift_holds(tx, rejudge)
        results = tx.tuples(
            f"SELECT runs.id, {CONTESTED} FROM judgings new JOIN runs ON runs.id = new.submission_id "
            f"WHERE {CHANGED} AND new.rejudge_id = ?",
            *(by_points(tx, rejudge), rejudge),
        )
        changed = [run for run, _is_contested in results]
        _make_current(tx, rejudge, changed)
        unchanged = unreleased_cases(tx)
        _review_afresh(tx, rejudge, changed, [run for run, is_contested in results if is_contested])
        with in_bulk(tx) as bulk:
            settle(bulk, *unchanged)
    return len(changed)


def _lift_holds(tx: Tx, rejudge: int) -> None:
    """What waited on them is settled once the new results are in."""
    held = f"SELECT DISTINCT problem_id FROM runs WHERE held AND kind = 'official' AND id IN ({MEMBERS})"
    for problem in tx.column(held, rejudge):
        tx.update("problems", problem, held=False)
        tx.log("problem_held", problem=problem, held=False)


def _make_current(tx: Tx, rejudge: int, changed: list[int]) -> None:
    """A changed result loses its review, and the others move theirs to the new judging."""
    _supersede_reviews(tx, changed)
    tx.run(
        f"""
        UPDATE reviews SET judging_id = new.id FROM judgings new, judgings old
        WHERE new.rejudge_id = ? AND old.submission_id = new.submission_id AND old.current
            AND reviews.judging_id = old.id AND old.submission_id NOT IN ({LISTED})
        """,
        *(rejudge, listed(changed)),
    )
    tx.run(
        f"UPDATE judgings SET current = rejudge_id IS NOT DISTINCT FROM ? WHERE submission_id IN ({MEMBERS})",
        *(rejudge, rejudge),
    )


def _review_afresh(tx: Tx, rejudge: int, changed: list[int], contested: list[int]) -> None:
    latest = tx.value("SELECT max(id) FROM reviews")
    tx.run(
        f"""
        INSERT INTO reviews (submission_id, judging_id, state, reason)
        SELECT submission_id, id, 'waiting', if(submission_id IN ({LISTED}), ?, NULL)
        FROM judgings WHERE rejudge_id = ? AND submission_id IN ({LISTED}) ORDER BY id
        """,
        *(listed(contested), Caution.OVERRULED, rejudge, listed(changed)),
    )
    settle_reviews_after(tx, latest or 0)


def _check_applicable(preview: Record) -> None:
    if not preview.finished:
        raise Refused(
            "rejudge_running",
            "Only {graded} of {runs} runs are graded. Wait for the rest, or drop the rejudge.",
            **preview.pick("graded", "runs"),
        )
    if preview.outdated:
        raise Refused(
            "rejudge_outdated",
            "Tests or limits have changed again since this rejudge ran. Drop it, and start another.",
        )


def _supersede_reviews(tx: Tx, submissions: list[int]) -> None:
    """Their votes stay on record, with the judging on which they were cast."""
    for submission in {claim.submission_id for claim in tx.find("claims", ended_at=None)} & {*submissions}:
        end_claims(tx, "not_needed", submission_id=submission)
    tx.run(
        "UPDATE reviews SET state = 'superseded', closed_at = ? "
        f"WHERE closed_at IS NULL AND submission_id IN ({LISTED})",
        *(tx.now, listed(submissions)),
    )


@command(CHIEFS)
def grade_again(tx: Tx, submission: Id | None = None) -> int:
    """Send a run that is held as a judge error back to the graders, or all such runs. Returns how many.

    It needs no preview, since there is no result to lose.
    """
    if submission is not None:
        find_run(tx, submission)
        _refuse_overlap(tx, LISTED, listed([submission]))
    runs = tx.rows(
        f"SELECT id, judging_id FROM unreleased WHERE machine = 'JE' AND {CHANGEABLE} AND NOT {REJUDGING} "
        "AND id = coalesce(?, id) ORDER BY id",
        submission,
    )
    if not runs:
        raise Refused("no_judge_error", "Only a run held as a judge error can go back. Rejudge any other.")
    _supersede_reviews(tx, [run.id for run in runs])
    for run in runs:
        tx.update("judgings", run.judging_id, current=False)
        tx.insert("judgings", submission_id=run.id, current=True, queued_at=tx.now)
        tx.log("sent_back", run.id)
    return len(runs)
