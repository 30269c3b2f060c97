"""Amending who is in a round's result, and whether it counts. Packages and verdicts have their own commands."""

from pydantic_core import to_json

from mojlib.contest.engine.amendments import Kind, amend, is_counted
from mojlib.contest.engine.arguments import Id, Name, Reason, Word
from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.entrants import entrants, find_entrant
from mojlib.contest.engine.entry import group_speller
from mojlib.contest.engine.lookups import Round, find_round, meant_round
from mojlib.contest.engine.operations import command, view
from mojlib.contest.results.board import standings_of
from mojlib.i18n import _
from mojlib.record import Record, Struct, Timestamp
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import CHIEFS


class Amendment(Struct):
    id: int
    round_id: int
    kind: Kind
    subject: str  # a login, a problem's letter, or the id of a run or a rejudge
    was: str
    became: str
    reason: str
    author: str
    made_at: Timestamp
    after_close: bool


def _closed(round_: Round) -> Round:
    if round_.state != "closed":
        raise Refused("not_closed", "{name} is not closed, so there is nothing to amend.", name=round_.name)
    return round_


def _to_disqualify(tx: Tx, team: str, round_id: int | None) -> tuple[Round, Record]:
    round_ = meant_round(tx, round_id)
    entrant = find_entrant(tx, round_, team)
    if entrant.disqualified:
        raise Refused("disqualified", "{team} is disqualified from this round already.", team=entrant.name)
    return round_, entrant


@view(CHIEFS)
def explain_disqualify(tx: Tx, team: Name, reason: Reason = "", round: Id | None = None) -> str:
    """What `disqualify` would do now."""
    round_, entrant = _to_disqualify(tx, team, round)
    question = _("Disqualify {team} ({login}) from {name}? It scores nothing for this round.")
    sentences = [question.format(team=entrant.name, login=entrant.login, name=round_.name)]
    ranks = {row.team: row.rank for row in standings_of(tx, round_, entrants(tx, round_), public=False)}
    if rank := ranks[entrant.login]:
        below = sum((other or 0) > rank for other in ranks.values())
        sentences.append(
            _("It loses rank {rank}. Teams that move up: {count}.").format(rank=rank, count=below)
        )
    return " ".join(sentences)


@command(CHIEFS)
def disqualify(tx: Tx, team: Name, reason: Reason, round: Id | None = None) -> None:
    """Take a team's rank in a live or closed round. It stays on the board, last, and scores nothing in the camp."""
    round_, entrant = _to_disqualify(tx, team, round)
    amend(tx, round_, "disqualified", reason, entrant.login)
    tx.insert("disqualifications", round_id=round_.id, login=entrant.login)


@command(CHIEFS)
def reinstate(tx: Tx, team: Name, reason: Reason, round: Id | None = None) -> None:
    """Undo `disqualify`. Both stay on record."""
    entrant = find_entrant(tx, round_ := meant_round(tx, round), team)
    if not entrant.disqualified:
        raise Refused("not_disqualified", "{team} is not disqualified from this round.", team=entrant.name)
    amend(tx, round_, "reinstated", reason, entrant.login)
    tx.run("DELETE FROM disqualifications WHERE round_id = ? AND login = ?", round_.id, entrant.login)


@command(CHIEFS)
def amend_entrant(
    tx: Tx, team: Name, round: Id, reason: Reason, guest: bool | None = None, group: Word | None = None
) -> None:
    """Change the guest mark or the group that a team had in a closed round. Its account is left alone."""
    round_ = _closed(find_round(tx, round))
    before = find_entrant(tx, round_, team)
    given = {"guest": guest, "group": group and group_speller(tx)(group)}
    after = Record(before | {name: value for name, value in given.items() if value is not None})
    if after == before:
        raise Refused("no_change", "That is what is recorded already.")
    key = round_.id, before.login
    if after.guest != before.guest:
        amend(tx, round_, "guest" if after.guest else "not_guest", reason, before.login)
        tx.run("UPDATE camp_marks SET guest = ? WHERE round_id = ? AND login = ?", after.guest, *key)
    if after.group != before.group:
        amend(tx, round_, "group", reason, before.login, before.group, after.group)
        tx.run("UPDATE camp_marks SET team_group = ? WHERE round_id = ? AND login = ?", after.group, *key)
    teams = [after if each.login == before.login else each for each in entrants(tx, round_)]
    tx.update("rounds", round_.id, final_entrants=to_json(teams).decode())


@command(CHIEFS)
def leave_out_round(tx: Tx, round: Id, reason: Reason) -> None:
    """Take a closed round out of the camp's standings. Its board and its practice stay."""
    round_ = _closed(find_round(tx, round))
    if not is_counted(tx, round_):
        raise Refused("not_counted", "{name} does not count in the camp as it is.", name=round_.name)
    amend(tx, round_, "left_out", reason)
    tx.insert("uncounted_rounds", round_id=round_.id)


@command(CHIEFS)
def count_round(tx: Tx, round: Id, reason: Reason) -> None:
    """Undo `leave_out_round`."""
    round_ = _closed(find_round(tx, round))
    if round_.warmup or is_counted(tx, round_):
        raise Refused("not_left_out", "{name} has not been left out.", name=round_.name)
    amend(tx, round_, "counted", reason)
    tx.run("DELETE FROM uncounted_rounds WHERE round_id = ?", round_.id)


@view(CHIEFS, shared=True)
def amendments(tx: Tx, round: Id | None = None) -> list[Amendment]:
    """What was amended in a round, or in any, oldest first: by whom, why, what it `was` and what it `became`."""
    round_id = None if round is None else find_round(tx, round).id
    return tx.rows_as(
        Amendment, "SELECT * FROM amendments WHERE round_id = coalesce(?, round_id) ORDER BY id", round_id
    )
