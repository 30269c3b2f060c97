"""Opening, promoting and closing rounds, and opening them for practice. A closed round's rows are its archive."""

from dataclasses import asdict

from pydantic_core import to_json

from mojlib.contest.engine.arguments import Id, Name
from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.entrants import entrants
from mojlib.contest.engine.entry import clash_of, share_teams
from mojlib.contest.engine.lookups import (
    ORDER,
    Round,
    find_round,
    live_round,
    live_rounds,
    problems_of,
    round_named,
    rounds_where,
    runs_by_id,
    the_only,
)
from mojlib.contest.engine.operations import command, view
from mojlib.contest.engine.shared_tests import sharing_of
from mojlib.contest.people.membership import record_line_ups, take_up_line_ups
from mojlib.contest.review.claims import end_claims
from mojlib.contest.review.policy import hold_problem
from mojlib.contest.storage.backups import back_up_before
from mojlib.figures import date_and_time
from mojlib.i18n import _
from mojlib.record import Struct
from mojlib.rules import promotion
from mojlib.rules.clock import Phase
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import ADMINS, CHIEFS


class Blocker(Struct):
    code: str
    message: str


class ProtectedProblem(Struct):
    problem: str
    tests: int
    rounds: list[str]
    reused: bool


def _leaving(tx: Tx, round_id: int | None) -> Round:
    """The round that a promotion replaces. Between two contests, it is the one that closed last."""
    contests = [each for each in live_rounds(tx) if not each.homework]
    if not contests:
        closed = rounds_where(
            tx, "state = 'closed' AND NOT homework ORDER BY closed_at DESC, id DESC LIMIT 1"
        )
        if closed and round_id in (None, closed[0].id):
            return closed[0]
    return the_only(contests or live_rounds(tx)) if round_id is None else live_round(tx, round_id)


def next_round(tx: Tx, after: Round) -> Round | None:
    """The first planned round of its kind that has some of its teams. After a closed round, any teams will do."""
    planned = rounds_where(tx, f"state = 'planned' AND homework = ? ORDER BY {ORDER}", after.homework)
    return next((each for each in planned if after.state == "closed" or share_teams(tx, after, each)), None)


def _blockers(tx: Tx, round_: Round, *, promoting: bool) -> list[Refused]:
    counting = "round_id = $1 AND NOT late AND kind = 'official'"
    [(jobs, items, pending)] = tx.tuples(
        f"""
        SELECT
            (SELECT count(*) FROM judgings WHERE state = 'queued'
                AND submission_id IN (SELECT id FROM submissions WHERE {counting})),
            (SELECT count(*) FROM unreleased WHERE {counting} AND review_state = 'open'),
            (SELECT count(*) FROM submissions WHERE {counting} AND (verdict IS NULL
                OR id IN (SELECT submission_id FROM reviews WHERE state IN ('open', 'waiting'))
                OR id IN (SELECT submission_id FROM rejudging)))
        """,
        round_.id,
    )
    graders, successor = tx.contest.graders, next_round(tx, round_) if promoting else None
    situation = promotion.Situation(
        ended=round_.phase(tx.now) is Phase.ENDED,
        jobs_in_flight=jobs,
        open_items=items,
        pending_verdicts=pending,
        grading_alive=graders is not None and graders.capacity > 0,
        frozen=round_.frozen_since(tx.now) is not None,
        has_successor=successor is not None or not promoting,
    )
    clash = successor and clash_of(tx, successor, replacing=round_)
    return list(promotion.blockers(situation)) + ([clash] if clash else [])


@view(CHIEFS, follows=["graders"], shared=True)
def blockers(tx: Tx, round: Id | None = None) -> list[Blocker]:
    """Every reason why `promote` would be refused now."""
    found = _blockers(tx, _leaving(tx, None) if round is None else find_round(tx, round), promoting=True)
    return [Blocker(code=each.code, message=each.sentence(_)) for each in found]


@view(ADMINS, shared=True)
def successor(tx: Tx, round: Id | None = None) -> Id | None:
    """The planned round that `promote` would make live."""
    following = next_round(tx, _leaving(tx, None) if round is None else find_round(tx, round))
    return following.id if following else None


def check_blockers(tx: Tx, round_: Round, *, promoting: bool) -> None:
    if found := _blockers(tx, round_, promoting=promoting):
        reasons = " ".join(each.sentence(_) for each in found)
        raise Refused("blocked", "The round cannot be closed yet. {reasons}", reasons=reasons)


def _close(tx: Tx, round_: Round) -> None:
    back_up_before(tx, "promotion")
    if round_.state == "live":
        for run in runs_by_id(tx, [claim.submission_id for claim in tx.find("claims", ended_at=None)]):
            if run.round_id == round_.id:
                end_claims(tx, "not_needed", submission_id=run.id)
        record_line_ups(tx, round_)
        closed_before = tx.value("SELECT coalesce(max(closed_at), 0) FROM rounds")
        tx.update(
            "rounds",
            round_.id,
            state="closed",
            closed_at=max(tx.now, closed_before + 0.001),  # it orders them, though the clock be set back
            final_settings=round_.settings.model_dump_json(),
            final_entrants=to_json(entrants(tx, round_)).decode(),
        )
        tx.log("round_closed", round=round_.id)


def _start_ahead(tx: Tx, round_: Round) -> float | None:
    starts_at = round_.clock.starts_at
    return starts_at if starts_at and starts_at > tx.now else None


def _open(tx: Tx, round_: Round, event: str) -> None:
    tx.update("rounds", round_.id, state="live", **asdict(round_.clock.starting(_start_ahead(tx, round_))))
    take_up_line_ups(tx, round_)
    tx.log(event, round=round_.id)


def how_it_starts(tx: Tx, round_: Round) -> str:
    if starts_at := _start_ahead(tx, round_):
        time = date_and_time(tx.settings.local_time(starts_at))
        return _("{next} then starts by itself at {time}.").format(next=round_.name, time=time)
    return _("{next} then waits until you start it.").format(next=round_.name)


def checked_promotion(tx: Tx, round_id: int | None) -> tuple[Round, Round]:
    round_ = _leaving(tx, round_id)
    check_blockers(tx, round_, promoting=True)
    following = next_round(tx, round_)
    assert following is not None
    return round_, following


@command(ADMINS)
def promote(tx: Tx, round: Id | None = None) -> Id:
    """Archive a round, and make the next planned one for its teams live. Homework is left alone unless it is named.

    If the new round's time has passed, it waits for `start_round`.
    """
    round_, following = checked_promotion(tx, round)
    _close(tx, round_)
    _open(tx, following, "round_promoted")
    return following.id


@command(ADMINS)
def close_round(tx: Tx, round: Id | None = None) -> None:
    """Archive a live round with no successor."""
    check_blockers(tx, round_ := live_round(tx, round), promoting=False)
    _close(tx, round_)


def _openable(tx: Tx, round_id: int) -> Round:
    round_ = find_round(tx, round_id)
    if round_.state != "planned":
        raise Refused(
            "not_planned", "Only a planned round can be opened, and {name} is not.", name=round_.name
        )
    if clash := clash_of(tx, round_):
        raise clash
    return round_


@view(ADMINS, follows=["time"])
def explain_open_round(tx: Tx, round: Id) -> str:
    """What `open_round` would do now."""
    round_ = _openable(tx, round)
    question = _("Make {name} live? Teams in it: {count}. This cannot be undone.")
    return f"{question.format(name=round_.name, count=len(entrants(tx, round_)))} {how_it_starts(tx, round_)}"


@command(ADMINS)
def open_round(tx: Tx, round: Id) -> None:
    """Make a planned round live beside the others. Unless it is homework, none of its teams may be in a live contest.

    It starts at its time if that is still ahead, and otherwise waits for `start_round`.
    """
    _open(tx, _openable(tx, round), "round_opened")


@command(ADMINS)
def open_practice(tx: Tx, round: Name) -> list[ProtectedProblem]:
    """Let everyone practise on a closed round, given by name or id, and return its `protected_problems`.

    Teams are then shown the tests that they fail, and those that they failed on the day.
    """
    round_ = round_named(tx, round)
    if round_.state != "closed":
        raise Refused(
            "not_closed", "{name} is not closed yet. Promote the next round, or close it.", name=round_.name
        )
    if round_.clock.skipped:
        raise Refused("skipped", "{name} never ran, so no team may see its problems.", name=round_.name)
    tx.run("INSERT OR IGNORE INTO practice_rounds VALUES (?)", round_.id)
    lift_holds(tx, round_)
    tx.log("practice_opened", round=round_.id)
    return protected_problems(tx, round_.id)


@command(ADMINS)
def close_practice(tx: Tx, round: Name) -> None:
    """Take no more practice runs for a round. Those made so far stay, and still count as upsolving."""
    round_ = round_named(tx, round)
    tx.run("DELETE FROM practice_rounds WHERE round_id = ?", round_.id)
    tx.log("practice_closed", round=round_.id)


@view(ADMINS)
def protected_problems(tx: Tx, round: Id) -> list[ProtectedProblem]:
    """A closed round's problems that share secret `tests` with `rounds` which are not closed.

    Practice hides those tests, and takes no runs on a `problem` that is `reused`.
    """
    return [
        ProtectedProblem(
            problem=row.letter, tests=len(sharing.tests), rounds=sharing.rounds, reused=sharing.reused
        )
        for row in problems_of(tx, find_round(tx, round))
        if (sharing := sharing_of(tx, row.package_digest)).tests
    ]


def lift_holds(tx: Tx, round_: Round) -> None:
    """A hold that outlived the round would keep practice and virtual runs waiting for ever."""
    for problem in problems_of(tx, round_):
        if problem.held:
            hold_problem(tx, f"#{problem.id}", held=False, round=round_.id)
