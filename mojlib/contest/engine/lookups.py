"""Finding what a request names, or refusing it."""

from collections.abc import Collection, Sequence

from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.round import Round as Round
from mojlib.contest.engine.round import all_rounds, left_out_teams, no_round
from mojlib.contest.engine.shared_tests import rounds_reusing
from mojlib.rules.clock import Phase
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import ADMINS, JURY, Role
from mojlib.rules.rounds import round_called
from mojlib.store.rows import AccountRow, ProblemRow, RunRow, StoredSubmission
from mojlib.store.runs import run_row

CHANGEABLE = "(kind != 'official' OR NOT late OR round_id IN (SELECT id FROM rounds WHERE state = 'live'))"
"""A condition on runs: their verdict matters, as that of a closed round's late run never will."""
ORDER = "coalesce(position, id)"


def rounds_where(tx: Tx, condition: str, *values: object) -> list[Round]:
    """Whoever asks. What a team is told needs `may_read` too."""
    rounds = all_rounds(tx)
    return [rounds[each] for each in tx.column(f"SELECT id FROM rounds WHERE {condition}", *values)]


def _left_out(tx: Tx) -> frozenset[int]:
    """The rounds that the user is not in. Only a team can be left out of one."""
    if tx.user.role is not Role.TEAM:
        return frozenset()
    known = tx.user.left_out
    return left_out_teams(tx).get(tx.user.login, frozenset()) if known is None else known


def may_read(tx: Tx, round_: Round) -> bool:
    """Only admins read a planned round. A team reads those that it is in.

    It reads another once that is open for practice, and no contest of its own has yet to close on the same problems.
    """
    if round_.state == "planned":
        return tx.user.role in ADMINS
    if round_.id not in (left_out := _left_out(tx)):
        return True
    if round_.id not in tx.column("SELECT round_id FROM practice_rounds"):
        return False
    own = {id_ for id_, each in all_rounds(tx).items() if id_ not in left_out and not each.homework}
    return not any(rounds_reusing(tx, problem, among=own) for problem in problems_of(tx, round_))


def live_rounds(tx: Tx) -> list[Round]:
    """Those that the user is in, in their order but with homework last."""
    return _live(tx, _left_out(tx))


def _live(tx: Tx, left_out: frozenset[int]) -> list[Round]:
    found = [each for each in all_rounds(tx).values() if each.state == "live" and each.id not in left_out]
    if any(each.virtual_login for each in found):  # it takes the place of a contest that is not under way
        under_way = (Phase.RUNNING, Phase.PAUSED)
        found = [each for each in found if each.homework or each.phase(tx.now, tx.user.login) in under_way]
    return sorted(found, key=lambda each: (each.homework, each.virtual_login))


def current_rounds(tx: Tx, left_out: frozenset[int] | None = None) -> list[Round]:
    """The user's live rounds or, with none, theirs that closed last. `left_out` asks it for some team instead."""
    left_out = _left_out(tx) if left_out is None else left_out
    if live := _live(tx, left_out):
        return live
    closed = (each for each in all_rounds(tx).values() if each.state == "closed" and each.id not in left_out)
    return [max(closed, key=lambda each: (each.closed_at, each.id), default=None) or no_round(tx)]


def current_round(tx: Tx) -> Round:
    """What a view shows when it is given no round. A command must not guess, and uses `live_round`."""
    return current_rounds(tx)[0]


def latest_started_round(tx: Tx) -> Round:
    """The warm-up or contest that is under way or, until one starts, the one that ran last."""
    rounds = rounds_where(tx, "state != 'planned' ORDER BY homework, closed_at DESC NULLS FIRST, id DESC")
    return next((each for each in rounds if each.has_started(tx.now)), rounds[0])


def find_round(tx: Tx, round_id: int | None, *, for_board: bool = False) -> Round:
    """The current round by default. One that the user may not read is refused exactly as one that does not exist.

    `for_board` finds other teams' rounds too, of which nothing but the public board may then be shown.
    """
    if round_id is None or round_id == 0 == current_round(tx).id:
        return current_round(tx)
    round_ = all_rounds(tx).get(round_id)
    if round_ is None or not (may_read(tx, round_) or (for_board and round_.state != "planned")):
        raise Refused("unknown_round", "There is no round {round}.", round=round_id)
    return round_


def the_only(rounds: Sequence[Round]) -> Round:
    """Of the live rounds that a command could mean."""
    if not rounds:
        raise Refused("no_live_round", "No round is live. The organisers must promote the next one.")
    if rounds[1:]:
        raise Refused(
            "which_round",
            "Several rounds are live. Say which round, by its number: {rounds}.",
            rounds=", ".join(f"{each.id} ({each.name})" for each in rounds),
        )
    return rounds[0]


def live_round(tx: Tx, round_id: int | None = None) -> Round:
    """The round that a command acts on. It may be left out where the user has only one that is live."""
    live = live_rounds(tx)
    if round_id is None or not live:
        return the_only(live)
    for round_ in live:
        if round_.id == round_id:
            return round_
    raise Refused(
        "not_live",
        "That round is not live. Choose from: {names}.",
        names=", ".join(each.name for each in live),
    )


def given_round(tx: Tx, round_id: int | None) -> Round:
    """For a command, in any state: by default, the only live one or else the last."""
    return the_only(current_rounds(tx)) if round_id is None else find_round(tx, round_id)


def editable_round(tx: Tx, round_id: int | None) -> Round:
    """One that is planned or live: by default, the only live one."""
    round_ = given_round(tx, round_id)
    if round_.state == "closed":
        raise Refused(
            "closed", "{name} is archived, and cannot change. Choose another round.", name=round_.name
        )
    return round_


def meant_round(tx: Tx, round_id: int | None) -> Round:
    """One that is live or closed."""
    round_ = given_round(tx, round_id)
    if round_.state == "planned":
        raise Refused("not_started", "The round has not started. Wait for the countdown.")
    return round_


def live_problem(tx: Tx, problem: str, round_id: int | None = None) -> tuple[Round, ProblemRow]:
    """A problem of a live round. The round may be left out too where its id or name is in only one."""
    live = live_rounds(tx) if round_id is None else [live_round(tx, round_id)]
    having = [
        each
        for each in live
        if live[1:]
        and sees_problems(tx, each)
        and any(problem.casefold() in _unique_names(row) for row in problems_of(tx, each))
    ]
    round_ = the_only(having or live)
    return round_, find_problem(tx, round_, problem)


def meant_problem(tx: Tx, problem: str, round_id: int | None = None) -> tuple[Round, ProblemRow]:
    """Like `live_problem`, but a round that is named may be closed."""
    if round_id is not None and (round_ := find_round(tx, round_id)).state == "closed":
        return round_, find_problem(tx, round_, problem)
    return live_problem(tx, problem, round_id)


def _unique_names(row: ProblemRow) -> list[str]:
    """A name as short as a letter could be taken for another round's letter."""
    return [f"#{row.id}", *([row.name.casefold()] if row.name[3:] else [])]


def sees_problems(tx: Tx, round_: Round) -> bool:
    return tx.user.role in JURY or round_.has_started(tx.now)


def problems_of(tx: Tx, round_: Round) -> list[ProblemRow]:
    return tx.rows_as(
        ProblemRow, "SELECT * FROM problems WHERE round_id = ? ORDER BY length(letter), letter", round_.id
    )


def find_problem(tx: Tx, round_: Round, problem: str) -> ProblemRow:
    """By its letter, its name, or `#` and its id, which no other problem ever takes over."""
    if not sees_problems(tx, round_):
        raise Refused("not_started", "The round has not started. Wait for the countdown.")
    rows = problems_of(tx, round_)
    if problem.startswith("#") and problem[1:].isdecimal():
        if same := next((row for row in rows if row.id == int(problem[1:])), None):
            return same
        raise Refused("unknown_problem", "That problem is not in {name}. Choose again.", name=round_.name)
    for key in ("letter", "name"):
        for row in rows:
            if row[key].casefold() == problem.casefold():
                return row
    raise Refused(
        "unknown_problem",
        "There is no problem {problem}. Choose one of: {letters}.",
        problem=problem,
        letters=", ".join(row.letter for row in rows),
    )


def runs_by_id(tx: Tx, ids: Collection[int]) -> list[RunRow]:
    """Those that exist, in the order given."""
    found = tx.find_each("submissions", id=ids)
    return as_runs(tx, [submission for each in ids for submission in found[each]])


def as_runs(tx: Tx, submissions: Sequence[StoredSubmission]) -> list[RunRow]:
    """Rows of the `runs` view, from memory. They are shared: to change one, copy it."""
    judgings = tx.find_each("judgings", submission_id=[each.id for each in submissions])
    problems = {row["id"]: row for row in tx.rows_as(ProblemRow, "SELECT * FROM problems")}
    return [
        tx.contest.memo(each.id, run_row, each, problems[each.problem_id], judgings[each.id])
        for each in submissions
    ]


def find_run(tx: Tx, submission: int) -> RunRow:
    """Another team's run is refused exactly as one that does not exist."""
    run = next(iter(runs_by_id(tx, [submission])), None)
    if run is None or (tx.user.role not in JURY and run.login != tx.user.login):
        raise Refused("unknown_submission", "There is no run {run} that you may see.", run=submission)
    return run


def find_account(tx: Tx, login: str) -> AccountRow:
    account = tx.row_as(AccountRow, "SELECT * FROM accounts WHERE lower(login) = lower(?)", login)
    if account is None:
        raise Refused("unknown_account", "There is no account {login}.", login=login)
    return account


def round_named(tx: Tx, name: str) -> Round:
    """One that is live or closed and that the user may read, by its id or else by its name."""
    rounds = {
        each.id: each
        for each in rounds_where(tx, f"state != 'planned' ORDER BY {ORDER}")
        if may_read(tx, each)
    }
    return rounds[round_called(name, {id_: each.name for id_, each in rounds.items()})]


def logins_of(tx: Tx, *roles: Role) -> list[str]:
    return tx.column(
        "SELECT login FROM accounts WHERE role IN ? AND NOT removed ORDER BY login", sorted(roles)
    )


def voters(tx: Tx) -> list[str]:
    return logins_of(tx, *JURY)
