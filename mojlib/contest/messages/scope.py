"""News and questions belong to a round or, with None in its place, to the camp as a whole."""

from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.lookups import Round, find_round, live_round, live_rounds, sees_problems
from mojlib.contest.runs.visibility import as_they_came
from mojlib.record import Record

OPEN = "(round_id IS NULL OR round_id IN (SELECT id FROM rounds WHERE state = 'live'))"
"""A condition on news or questions: they are not in an archive."""


def scope_to_write(tx: Tx, round_id: int | None, camp: bool) -> Round | None:
    """With no round live, nothing but the camp can be meant."""
    return None if camp or (round_id is None and not live_rounds(tx)) else live_round(tx, round_id)


def scopes_to_read(tx: Tx, round_id: int | None, camp: bool) -> list[Round | None]:
    """The one that is named, or else the current round and the camp."""
    if camp:
        return [None]
    return [find_round(tx, None), None] if round_id is None else [find_round(tx, round_id)]


def id_of(scope: Round | None) -> int | None:
    return None if scope is None else scope.id


def has_begun(tx: Tx, scope: Round | None) -> bool:
    return scope is None or sees_problems(tx, scope)


def written_so_far(tx: Tx, scope: Round | None, revisions: list[Record]) -> list[Record]:
    return revisions if scope is None else as_they_came(tx, scope, revisions)


def signature(tx: Tx, round_id: int | None) -> Record:
    """Who writes a revision, and when."""
    seconds = 0 if round_id is None else find_round(tx, round_id).clock.elapsed(tx.now)
    return Record(author=tx.user.login, written_at=tx.now, contest_seconds=seconds)
