"""Balloons. They follow the public board, so that none tells the room what that board does not."""

from collections import defaultdict
from itertools import chain
from math import inf
from operator import itemgetter
from typing import Literal, NamedTuple

from mojlib.contest.engine.arguments import Name
from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.entrants import entrants
from mojlib.contest.engine.lookups import Round, latest_started_round, problems_of, rounds_where
from mojlib.contest.engine.operations import command, view
from mojlib.contest.engine.problems import title_of
from mojlib.contest.results.board import standings_of
from mojlib.contest.runs.visibility import Audience, audience_of, board_is_hidden, revealed_problems
from mojlib.record import Record, Struct
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import ADMINS, Role
from mojlib.rules.scoring import Cell
from mojlib.rules.verdicts import Verdict
from mojlib.store.index import Group
from mojlib.store.rows import StoredSubmission

DESK = ADMINS | {Role.STAFF}


class Delivery(NamedTuple):
    contest_seconds: float
    by: str
    turn: int  # later deliveries have higher ones


class BalloonProblem(Struct):
    id: int
    letter: str
    title: str
    colour: str


class Balloon(Struct):
    key: str
    round_id: int
    login: str
    name: str
    group: str
    seat: str
    problem: BalloonProblem
    seconds: float
    first: bool
    state: Literal["due", "delivered", "withdrawn"]
    delivered_by: str | None
    turn: int


@view(DESK, shared=True, as_is=True)
def balloons(tx: Tx) -> list[Balloon]:
    """The balloons of the contests under way, or of the one that started last, oldest first.

    A `state` is due, delivered, or withdrawn (to be fetched back).
    """
    found = (own for round_ in _rounds(tx) for own in _balloons_by_team(tx, round_).values())
    return sorted(chain.from_iterable(found), key=itemgetter("seconds", "login", "key"))


def _rounds(tx: Tx) -> list[Round]:
    """A division that has closed stays listed beside the others until another round starts. Homework has none."""
    latest = latest_started_round(tx)
    return [
        each
        for each in rounds_where(tx, "NOT homework ORDER BY id")
        if each.id == latest.id
        or each.state == "live"
        or (not each.entry.everyone and (each.closed_at or 0) > (latest.clock.starts_at or inf))
    ]


def _balloons_by_team(tx: Tx, round_: Round) -> dict[str, list[Balloon]]:
    if board_is_hidden(tx, round_, public=True):
        return {}
    seats = dict(tx.tuples("SELECT login, seat FROM accounts"))
    teams = {team["login"]: Record(team, seat=seats[team["login"]]) for team in entrants(tx, round_)}
    problems = {
        row.letter: Record(row.pick("id", "letter", "colour"), title=title_of(tx, row))
        for row in problems_of(tx, round_)
    }
    audience, revealed = audience_of(tx, round_, public=True), revealed_problems(tx, round_)
    submissions = tx.find_each("submissions", login=teams)
    delivered: dict[str, dict[str, Delivery]] = defaultdict(dict)
    for login, letter, *delivery in tx.tuples(
        "SELECT login, letter, contest_seconds, delivered_by, turn FROM balloons "
        "JOIN problems p ON p.id = problem_id WHERE round_id = ?",
        round_.id,
    ):
        delivered[login][letter] = Delivery(*delivery)
    return {
        row.team: tx.contest.memo(
            (round_.id, row.team, tx.user.locale),
            _team_balloons,
            *(teams[row.team], problems, row.cells, delivered[row.team]),
            *(audience, submissions[row.team], revealed[row.team]),
        )
        for row in standings_of(tx, round_, list(teams.values()), public=True)
    }


def _team_balloons(
    team: Record,
    problems: dict[str, Record],
    cells: dict[str, Cell],
    delivered: dict[str, Delivery],
    audience: Audience,
    submissions: Group[StoredSubmission],
    revealed: set[int],
) -> list[Balloon]:
    runs = [run for _id, run in audience.runs(submissions, revealed)]
    earned = {run.problem: run.seconds for run in reversed(runs) if run.verdict is Verdict.AC}
    if team.disqualified:  # it gets no more, and keeps what it has
        earned = {letter: seconds for letter, seconds in earned.items() if letter in delivered}
    pending = {(run.problem, run.seconds) for run in runs if run.verdict is None}
    found = []
    for letter in earned.keys() | delivered.keys():
        seconds, who, turn = delivered.get(letter, (0, None, 0))
        stands = letter in earned or (letter, seconds) in pending  # as when a freeze is moved over it
        balloon = Balloon(
            team.pick("login", "name", "group", "seat"),
            key=f"{letter}-{team.login}",
            round_id=audience.round_id,
            problem=problems[letter],
            seconds=earned.get(letter, seconds),
            first=letter in cells and cells[letter].first,
            state="due" if letter not in delivered else "delivered" if stands else "withdrawn",
            delivered_by=who,
            turn=turn,
        )
        found.append(balloon)
    return found


def _find(tx: Tx, team: str, problem: str) -> Balloon:
    for balloon in balloons(tx):
        if balloon.login.lower() == team.lower() and problem.upper() in (
            balloon.problem.letter,
            f"#{balloon.problem.id}",
        ):
            return balloon
    raise Refused("no_balloon", "That balloon of {team} is not on the list now.", team=team)


@command(DESK)
def deliver_balloon(tx: Tx, team: Name, problem: Name) -> None:
    """Take a balloon off the list as you set out with it, so that nobody else does."""
    balloon = _find(tx, team, problem)
    if balloon.delivered_by:
        raise Refused("already_delivered", "{who} has taken this balloon already.", who=balloon.delivered_by)
    tx.insert(
        "balloons",
        problem_id=balloon.problem.id,
        login=balloon.login,
        contest_seconds=balloon.seconds,
        delivered_by=tx.user.login,
        turn=tx.value("SELECT coalesce(max(turn), 0) + 1 FROM balloons"),
    )
    tx.log("balloon_delivered", login=balloon.login, problem=balloon.problem.id)


@command(DESK)
def take_back_balloon(tx: Tx, team: Name, problem: Name) -> None:
    """Note that a team no longer has a balloon. If its problem is still solved, the balloon is due again."""
    balloon = _find(tx, team, problem)
    tx.run("DELETE FROM balloons WHERE problem_id = ? AND login = ?", balloon.problem.id, balloon.login)
    tx.log("balloon_taken_back", login=balloon.login, problem=balloon.problem.id)
