"""Which rounds were made of the same sitting as a batch's day, so that a corrected folder does not count twice."""

from collections import Counter
from collections.abc import Collection, Iterable
from hashlib import sha256

from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.entrants import ENTRANT_COLUMNS, entrants
from mojlib.contest.engine.lookups import Round, find_round
from mojlib.grading.problem import Problem
from mojlib.record import Record, Struct
from mojlib.rules.roles import LOGIN, Role, role_of


class Signature(Struct):
    """Names alone would not do: many exams have tasks A, B and C, and the same players."""

    players: list[str]
    sources: list[str]  # digests
    inputs: list[str]  # each as `task/digest`


def login_for(id: str) -> str:
    is_login = LOGIN.fullmatch(id) and role_of(id) is Role.TEAM
    return id if is_login else f"player-{sha256(id.encode()).hexdigest()[:8]}"


def known_teams(tx: Tx, ids: Iterable[str]) -> dict[str, Record]:
    """By ID, for the players who have an account: the team with that login, or else the only one of that name."""
    accounts = tx.rows(f"SELECT {ENTRANT_COLUMNS} FROM accounts WHERE role = ?", Role.TEAM)
    namesakes = Counter(account.name for account in accounts)
    by_login = {account.login.lower(): account for account in accounts}
    by_name = {account.name: account for account in accounts if namesakes[account.name] == 1}
    return {id: team for id in ids if (team := by_login.get(login_for(id).lower()) or by_name.get(id))}


def same_exam(tx: Tx, batch: int, day: int, signature: Signature | None) -> list[Round]:
    """The day's own round, and other batches' that have mostly the same players, and sources or tests."""
    found = []
    logins = [team.login for team in known_teams(tx, signature.players).values()] if signature else []
    for row in tx.rows("SELECT batch_id, day, round_id FROM batch_rounds ORDER BY round_id"):
        round_ = find_round(tx, row.round_id)
        if row.day == day if row.batch_id == batch else signature and _fits(tx, round_, signature, logins):
            found.append(round_)
    return found


def _fits(tx: Tx, round_: Round, signature: Signature, logins: list[str]) -> bool:
    teams = [team.login for team in entrants(tx, round_)]
    if 2 * len(set(teams) & set(logins)) <= min(len(teams), len(signature.players)):
        return False
    sources = tx.column(
        "SELECT source_digest FROM submissions WHERE round_id = ? AND kind = 'official'", round_.id
    )
    if _mostly_shared(sources, signature.sources):
        return True
    query = "SELECT coalesce(official_digest, package_digest) FROM problems WHERE round_id = ?"
    problems = [tx.files.read_model(Problem, digest) for digest in tx.column(query, round_.id)]
    inputs = [f"{problem.name}/{test.input.name}" for problem in problems for test in problem.tests]
    return _mostly_shared(inputs, signature.inputs)


def _mostly_shared(one: Collection[str], other: Collection[str]) -> bool:
    return 2 * len(set(one) & set(other)) > min(len(set(one)), len(set(other)))
