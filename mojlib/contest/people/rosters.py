"""Importing a roster into a contest that may have its accounts already."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from typing import Literal

from mojlib.contest.engine.arguments import File
from mojlib.contest.engine.context import Caller, Tx
from mojlib.contest.engine.operations import command
from mojlib.contest.people.accounts import (
    LoginSlip,
    change_account,
    details_of,
    insert_accounts,
    members_wanted,
    slips,
    take_members,
    with_known_groups,
    with_passwords,
)
from mojlib.contest.people.matching import Known, name_key
from mojlib.contest.people.membership import everyone, matched, members_by_team
from mojlib.formats.tables.roster import Person, parse_roster, read_roster
from mojlib.i18n import _
from mojlib.record import Record, Struct
from mojlib.rules.roles import ADMINS, Role, role_of
from mojlib.store.rows import AccountRow


class RosterEffect(Struct):
    login: str
    name: str
    guest: bool
    role: Role
    group: str
    seat: str
    institution: str
    members: list[str]
    notes: list[str]  # of people who change teams, and of namesakes
    effect: Literal["new", "changed", "same", "removed"]


class RosterColumn(Struct):
    heading: str
    field: str
    number: int
    example: str
    imported: bool


class LeftOutRow(Struct):
    line: int
    text: str


class RosterReading(Struct):
    people: list[RosterEffect]
    columns: list[RosterColumn]
    left_out: list[LeftOutRow]


def _changes(account: AccountRow, person: Person) -> dict[str, object]:
    """An empty cell changes nothing."""
    wanted = {
        "name": person.name if person.name != person.login else None,
        "guest": person.guest,
        "team_group": person.group or None,
        "seat": person.seat or None,
        "institution": person.institution or None,
        "details": details_of(person, account.details) if person.others else None,
    }
    return {column: value for column, value in wanted.items() if value not in (None, account[column])}


def _by_login(tx: Tx) -> dict[str, AccountRow]:
    return {row.login.lower(): row for row in tx.rows_as(AccountRow, "SELECT * FROM accounts")}


@command(ADMINS, slow=True)
def preview_roster(caller: Caller, roster: File) -> list[RosterEffect]:
    """What `import_roster` would do. Each row's `effect` is `new`, `changed`, `same` or `removed`."""
    return _effects(caller, read_roster(roster.data))


@command(ADMINS, slow=True)
def explain_roster(caller: Caller, roster: File) -> RosterReading:
    """How a roster is read: its `people` as in `preview_roster`, its `columns`, and the rows that are `left_out`.

    A column has its `heading`, an `example`, the `field` that it was taken for, and whether that is `imported`.
    """
    read = parse_roster(roster.data)
    return RosterReading(
        people=_effects(caller, read.people),
        columns=[
            RosterColumn(
                asdict(column),
                number=number,
                example="" if column.field == "password" else example[:80],
                imported=bool(column.field or column.heading),
            )
            for number, (column, example) in enumerate(zip(read.columns, read.examples, strict=True), 1)
        ],
        left_out=[
            LeftOutRow(line=row.line, text=" · ".join(filter(None, row.cells[:2]))[:80])
            for row in read.left_out
        ],
    )


def _effects(caller: Caller, people: Sequence[Person]) -> list[RosterEffect]:
    with caller.reading() as tx:
        known, line_ups, people = _by_login(tx), members_by_team(tx), with_known_groups(tx, people)
        wanted = matched(tx, members_wanted(tx, people))
        teams_by_name: dict[str, list[str]] = defaultdict(list)
        for each in everyone(tx):
            teams_by_name[name_key(each.name)] += filter(None, [each.team])
    preview = []
    for person in people:
        after = Record(asdict(person), guest=bool(person.guest), team_group=person.group)
        effect, account = "new", known.get(person.login.lower())
        login = account.login if account else person.login
        if account:
            changes = _changes(account, person)
            moves = login in wanted and {each.id for each in wanted[login]} != {
                each.id for each in line_ups.get(login, [])
            }
            after = Record(account | changes)
            effect = "removed" if account.removed else "changed" if changes or moves else "same"
        notes = [_note(each, login, teams_by_name[name_key(each.name)]) for each in wanted.get(login, [])]
        preview.append(
            RosterEffect(
                after.pick("login", "name", "guest", "seat", "institution"),
                role=role_of(person.login),
                group=after.team_group,
                members=[each.name for each in wanted.get(login, [])],
                notes=list(filter(None, notes)),
                effect=effect,
            )
        )
    return preview


def _note(member: Known, login: str, namesakes_teams: Sequence[str]) -> str:
    if member.id is None and namesakes_teams:
        note = _("{name} is taken for a new person, and not for the one in {team}.")
        return note.format(name=member.name, team=namesakes_teams[0])
    if member.team not in (None, login):
        return _("{name} leaves {team}.").format(name=member.name, team=member.team)
    return ""


@command(ADMINS, slow=True)
def import_roster(caller: Caller, roster: File) -> list[LoginSlip]:
    """Add a roster's accounts, all or none, and return the new ones with their passwords.

    An account that exists takes whatever the roster fills in, but keeps its password. Closed rounds are left alone.
    """
    people = read_roster(roster.data)
    with caller.reading() as tx:
        known, people = _by_login(tx), with_known_groups(tx, people)
    new, hashes = with_passwords([person for person in people if person.login.lower() not in known])
    with caller.writing() as tx:
        known = _by_login(tx)
        insert_accounts(tx, new, hashes)
        for person in people:
            if account := known.get(person.login.lower()):
                change_account(tx, account, _changes(account, person))
        take_members(tx, people, new)
    return slips(new)
