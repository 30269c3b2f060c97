"""Balloons. They follow the public board, so that none tells the room what that board does not."""

from mojlib.contest.arguments import Name
from mojlib.contest.board import entrants, ranked
from mojlib.contest.context import Tx
from mojlib.contest.lookups import current_round, problems_of
from mojlib.contest.operations import command, view
from mojlib.contest.visibility import board_is_hidden, board_runs
from mojlib.record import Record
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import ADMINS, Role
from mojlib.rules.verdicts import Verdict

DESK = ADMINS | {Role.STAFF}


@view(DESK, follows=["board", "balloons"], shared=True)
def balloons(tx: Tx) -> list[Record]:
    """The current round's balloons, oldest first. A `state` is due, delivered, or withdrawn (to be fetched back)."""
    round_ = current_round(tx)
    if board_is_hidden(tx, round_, public=True):
        return []
    teams = {team.login: team for team in entrants(tx, round_)}
    problems = {row.letter: row for row in problems_of(tx, round_)}
    runs = board_runs(tx, round_, public=True)
    rows = ranked(round_, list(teams.values()), runs)
    firsts = {(row.team, letter) for row in rows for letter, cell in row.cells.items() if cell.first}
    earned = {(run.team, run.problem): run.seconds for run in reversed(runs) if run.verdict is Verdict.AC}
    pending = {(run.team, run.problem, run.seconds) for run in runs if run.verdict is None}
    delivered = {
        (row.login, row.letter): row
        for row in tx.rows(
            "SELECT * FROM balloons JOIN problems p ON p.id = problem_id WHERE round_id = ?", round_.id
        )
    }
    found = []
    for login, letter in sorted(earned.keys() | delivered.keys()):
        if login in teams:
            given = delivered.get(key := (login, letter))
            seconds = earned[key] if key in earned else delivered[key].contest_seconds
            stands = key in earned or (*key, seconds) in pending  # as when a freeze is moved over it
            balloon = Record(
                teams[login].pick("login", "name", "group"),
                key=f"{letter}-{login}",
                problem=problems[letter].pick("id", "letter", "title", "colour"),
                seconds=seconds,
                first=key in firsts,
                state="due" if not given else "delivered" if stands else "withdrawn",
                delivered_by=given and given.delivered_by,
            )
            found.append(balloon)
    return sorted(found, key=lambda balloon: balloon.seconds)


def _find(tx: Tx, team: str, problem: str) -> Record:
    for balloon in balloons(tx):
        if (balloon.login.lower(), balloon.problem.letter) == (team.lower(), problem.upper()):
            return balloon
    raise Refused("no_balloon", "{team} has no balloon for {problem} now.", team=team, problem=problem)


@command(DESK, touches=["balloons"])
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
    )
    tx.log("balloon_delivered", login=balloon.login, problem=balloon.problem.id)


@command(DESK, touches=["balloons"])
def take_back_balloon(tx: Tx, team: Name, problem: Name) -> None:
    """Note that a team no longer has a balloon. If its problem is still solved, the balloon is due again."""
    balloon = _find(tx, team, problem)
    tx.run("DELETE FROM balloons WHERE problem_id = ? AND login = ?", balloon.problem.id, balloon.login)
    tx.log("balloon_taken_back", login=balloon.login, problem=balloon.problem.id)
