"""People, and the line-ups of teams."""

from collections.abc import Mapping, Sequence

from mojlib.contest.engine.amendments import amend, require_reason
from mojlib.contest.engine.arguments import File, Id, Name, Reason
from mojlib.contest.engine.context import Caller, Tx
from mojlib.contest.engine.entrants import Entrant, entrants, find_entrant, teams_of_today
from mojlib.contest.engine.lookups import Round, find_account, find_round
from mojlib.contest.engine.operations import command, view
from mojlib.contest.people.accounts import Members
from mojlib.contest.people.matching import Known
from mojlib.contest.people.membership import (
    Member,
    add_teams_of_one,
    everyone,
    matched,
    members_by_team,
    place,
)
from mojlib.formats.tables.roster import read_roster
from mojlib.i18n import _
from mojlib.record import Struct
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import ADMINS, CHIEFS, Role


class LineUp(Entrant):
    members: list[Member]


class ListedPerson(Struct):
    id: int
    name: str
    team: str | None  # the latest
    own_login: str | None  # a team of one


@view(CHIEFS, shared=True)
def people(tx: Tx) -> list[ListedPerson]:
    """Everyone who is or was in a line-up, by name."""
    placed = {member.id for members in members_by_team(tx).values() for member in members}
    placed |= set(tx.column("SELECT DISTINCT person_id FROM line_ups WHERE login IS NOT NULL"))
    return sorted(
        (ListedPerson(each) for each in everyone(tx) if each.id in placed),
        key=lambda each: each.name.casefold(),
    )


@view(CHIEFS, shared=True)
def line_ups(tx: Tx, round: Id | None = None) -> list[LineUp]:
    """Each team of a round with its `members`, group and guest mark as they were. By default, every team's latest."""
    round_ = None if round is None else find_round(tx, round)
    members = members_by_team(tx, round_)
    return [
        LineUp(team.pick(*Entrant.__annotations__), members=members.get(team.login, []))
        for team in (entrants(tx, round_) if round_ else teams_of_today(tx))
    ]


def _login_in(tx: Tx, round_: Round | None, team: str) -> str:
    if round_ and round_.state == "closed":
        return str(find_entrant(tx, round_, team).login)
    if (account := find_account(tx, team)).role != Role.TEAM:
        raise Refused("not_a_team", "{login} is not a team, so it has no members.", login=account.login)
    return account.login


def _change(tx: Tx, wanted: Mapping[str, Sequence[Known]], round_: Round | None, reason: str) -> None:
    if round_ is None or round_.state != "closed":
        place(tx, wanted, round_)
        add_teams_of_one(tx, [login for login, members in wanted.items() if not members and round_ is None])
        return
    require_reason(round_, reason)
    before = members_by_team(tx, round_)
    place(tx, wanted, round_)
    after = members_by_team(tx, round_)
    for login in sorted(before.keys() | after.keys()):
        was, became = (", ".join(each.name for each in own.get(login, [])) for own in (before, after))
        if before.get(login) != after.get(login):
            amend(tx, round_, "line_up", reason, login, was, became)


def _one_team(
    tx: Tx, team: str, members: Sequence[str], round_id: int | None
) -> tuple[Round | None, dict[str, list[Known]]]:
    round_ = None if round_id is None else find_round(tx, round_id)
    login = _login_in(tx, round_, team)
    if round_ and round_.state == "live":  # or the change would reach the round that it is in
        find_entrant(tx, round_, login)
    return round_, matched(tx, {login: members}, round_, from_any_team=True)


@view(ADMINS)
def explain_set_line_up(
    tx: Tx, team: Name, members: Members, round: Id | None = None, reason: Reason = ""
) -> str:
    """What `set_line_up` would do now."""
    round_, wanted = _one_team(tx, team, members, round)
    [(login, found)] = wanted.items()
    staying = {each.id for each in found}
    sentences = [_("Save this line-up for {team}?").format(team=login)]
    for each in found:
        if each.id is None:
            sentences.append(_("{name} is a new person.").format(name=each.name))
        elif each.team not in (None, login):
            sentences.append(_("{name} leaves {team}.").format(name=each.name, team=each.team))
    for member in members_by_team(tx, round_).get(login, []):
        if member.id not in staying:
            sentences.append(_("{name} leaves {team}.").format(name=member.name, team=login))
    return " ".join(sentences)


@command(ADMINS)
def set_line_up(tx: Tx, team: Name, members: Members, round: Id | None = None, reason: Reason = "") -> None:
    """Name a team's members, for every round that has not ended. Someone who is in another team leaves it.

    With a planned `round`, the change waits until that goes live. With one that has ended, it is for that round
    alone, and needs a `reason` once it is closed. Among namesakes write `Ana Lima #12`, or `Ana Lima #new`.
    """
    round_, wanted = _one_team(tx, team, members, round)
    _change(tx, wanted, round_, reason)


@command(ADMINS, slow=True)
def import_line_ups(caller: Caller, roster: File, round: Id | None = None, reason: Reason = "") -> int:
    """`set_line_up` for each team whose members a roster names, all or none. Returns how many teams those are."""
    rows = [each for each in read_roster(roster.data) if each.members]
    if not rows:
        raise Refused("bad_roster", "This roster names no members. Give it a column headed members.")
    with caller.writing() as tx:
        round_ = None if round is None else find_round(tx, round)
        wanted = {_login_in(tx, round_, each.login): each.members for each in rows}
        _change(tx, matched(tx, wanted, round_), round_, reason)
    return len(rows)


@command(ADMINS)
def rename_person(tx: Tx, person: Id, name: Name) -> None:
    """Correct how a person's name is written, in every round."""
    if not tx.value("SELECT count(*) FROM persons WHERE id = ?", person):
        raise Refused(
            "unknown_person", "There is no person {person}. Look under People.", person="#" + str(person)
        )
    tx.update("persons", person, name=name)
    tx.log("person_renamed", person=person, name=name)
