"""Accounts. A login never changes, and an account is never erased: it is marked as removed."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, Field, StringConstraints

from mojlib.contest.engine.arguments import Name, Reason, Word
from mojlib.contest.engine.context import Caller, Tx
from mojlib.contest.engine.entry import group_speller, refuse_clashes
from mojlib.contest.engine.lookups import find_account, logins_of, voters
from mojlib.contest.engine.operations import command, view
from mojlib.contest.people import passwords
from mojlib.contest.people.matching import name_key
from mojlib.contest.people.membership import Member, add_teams_of_one, matched, members_by_team, place
from mojlib.contest.review.claims import end_claims
from mojlib.formats.tables.roster import MAX_MEMBERS, MAX_PEOPLE, Person
from mojlib.record import Struct, Timestamp
from mojlib.rules.refusal import Refused
from mojlib.rules.review import check_quorum
from mojlib.rules.roles import ADMINS, JURY, LOGIN, MEMBERS, Role, role_of
from mojlib.store.rows import AccountRow

LoginList = Annotated[
    list[Name],
    Field(min_length=1, max_length=MAX_PEOPLE),
    BeforeValidator(lambda given: given.replace(",", " ").split() if isinstance(given, str) else given),
]
"""A list, or one text with commas or blanks between the logins."""

Password = Annotated[str, StringConstraints(max_length=200)]
Members = Annotated[list[Name], Field(max_length=MAX_MEMBERS)]


class Detail(BaseModel):
    heading: Name
    text: Reason


class LoginSlip(Struct):
    login: str
    name: str
    password: str
    seat: str


class Account(Struct):
    login: str
    name: str
    role: Role
    group: str
    guest: bool
    seat: str
    institution: str
    members: list[Member]
    details: dict[str, str]  # the roster's other cells, by heading
    removed: bool
    last_login_at: Timestamp | None
    present: bool


def create_accounts(caller: Caller, people: Sequence[Person]) -> list[Person]:
    """All of them or none. Returns them with their passwords, which are never seen again."""
    people, hashes = with_passwords(people)
    with caller.writing() as tx:
        insert_accounts(tx, people, hashes)
        take_members(tx, people, people)
    return people


def with_passwords(people: Sequence[Person]) -> tuple[list[Person], list[str]]:
    people = [replace(person, password=person.password or passwords.new_password()) for person in people]
    return people, passwords.hash_all(person.password for person in people)


def with_known_groups(tx: Tx, people: Sequence[Person]) -> list[Person]:
    spelt = group_speller(tx)
    return [replace(person, group=spelt(person.group)) for person in people]


def insert_accounts(tx: Tx, people: Sequence[Person], hashes: Sequence[str]) -> None:
    taken = set(tx.column("SELECT lower(login) FROM accounts"))
    for person, password_hash in zip(with_known_groups(tx, people), hashes, strict=True):
        if person.login.lower() in taken:
            raise Refused(
                "login_taken", "The login {login} exists already. Choose another.", login=person.login
            )
        taken.add(person.login.lower())
        tx.insert(
            "accounts",
            login=person.login,
            name=person.name,
            role=role_of(person.login),
            password_hash=password_hash,
            guest=bool(person.guest),
            team_group=person.group,
            seat=person.seat,
            institution=person.institution,
            details=details_of(person),
        )
    if people:
        tx.log("accounts_created", logins=[person.login for person in people])


def details_of(person: Person, stored: str | None = None) -> str:
    """As JSON, over what is stored. Cells under the same heading are joined."""
    known, cells = json.loads(stored or "{}"), defaultdict(list)
    spelling = {name_key(heading): heading for heading in known}
    for heading, text in person.others:
        cells[heading if heading in known else spelling.get(name_key(heading), heading)].append(text)
    joined = {heading: "; ".join(texts) for heading, texts in cells.items()}
    return json.dumps(known | joined)


def members_wanted(tx: Tx, rows: Sequence[Person]) -> dict[str, Sequence[str]]:
    """By login, as its account spells it. An empty cell changes nothing, and nor does a removed team's."""
    known = {row.login.lower(): row for row in tx.rows("SELECT login, removed FROM accounts")}
    wanted: dict[str, Sequence[str]] = {}
    for row in rows:
        account = known.get(row.login.lower())
        if row.members and role_of(row.login) is Role.TEAM and not (account and account.removed):
            wanted[account.login if account else row.login] = row.members
    return wanted


def take_members(tx: Tx, rows: Sequence[Person], new: Sequence[Person]) -> None:
    place(tx, matched(tx, members_wanted(tx, rows)))
    add_teams_of_one(tx, [each.login for each in new if role_of(each.login) is Role.TEAM])


def slips(people: Sequence[Person]) -> list[LoginSlip]:
    return [
        LoginSlip(login=each.login, name=each.name, password=each.password, seat=each.seat) for each in people
    ]


@view(ADMINS, follows=["presence"], shared=True)
def accounts(tx: Tx) -> list[Account]:
    """Every account, removed ones too, and whether it has a page open."""
    rows = tx.rows(
        'SELECT login, name, role, team_group AS "group", guest, seat, institution, details, removed, '
        "last_login_at FROM accounts ORDER BY role = ?, role, lower(login)",
        Role.TEAM,
    )
    members = members_by_team(tx)
    return [
        Account(
            row,
            members=members.get(row.login, []),
            details=json.loads(row.details),
            present=row.login in tx.contest.present,
        )
        for row in rows
    ]


@command(ADMINS, slow=True)
def add_account(
    caller: Caller,
    login: Name,
    name: Word = "",
    password: Password = "",
    guest: bool = False,
    group: Word = "",
    members: Members = [],  # noqa: B006 (pydantic copies it)
    seat: Word = "",
    institution: Word = "",
) -> LoginSlip:
    """Add one account, and return its `login`, `name` and `password`. The login's suffix gives the role."""
    if not LOGIN.fullmatch(login):
        raise Refused(
            "bad_name", "“{login}” is not a login. Use up to 64 letters, digits and . _ @ -", login=login
        )
    row = Person(login, name or login, password, guest, group, tuple(members), seat, institution)
    return slips(create_accounts(caller, [row]))[0]


@command(ADMINS)
def edit_account(
    tx: Tx,
    login: Name,
    name: Name | None = None,
    guest: bool | None = None,
    group: Word | None = None,
    seat: Word | None = None,
    institution: Word | None = None,
    details: Annotated[list[Detail], Field(max_length=200)] | None = None,
) -> None:
    """Change an account; what is left out stays. A guest is on the board, but unranked. Closed rounds are left alone.

    `details` replaces the roster's other cells, as in `[{"heading": "T-shirt", "text": "M"}]`.
    """
    group = group and group_speller(tx)(group)
    wanted = {"name": name, "guest": guest, "team_group": group, "seat": seat, "institution": institution}
    if details is not None:
        wanted["details"] = json.dumps({each.heading: each.text for each in details if each.text})
    change_account(
        tx, find_account(tx, login), {column: value for column, value in wanted.items() if value is not None}
    )


def change_account(tx: Tx, account: AccountRow, changes: dict[str, object]) -> None:
    if changes:
        tx.update("accounts", account.login, **changes)
        tx.log("account_changed", login=account.login, **changes)
    if "name" in changes:
        query = "UPDATE persons SET name = ? WHERE own_login = ? AND name = ?"
        tx.run(query, changes["name"], account.login, account.name)
    if changes.keys() & {"team_group", "removed"}:
        refuse_clashes(tx)


@command(ADMINS, slow=True)
def reset_passwords(caller: Caller, logins: LoginList, password: Password = "") -> list[LoginSlip]:
    """Give accounts new passwords, log them out, and return each `login`, `name` and `password`.

    The passwords are generated, unless you choose the `password` of a single account. You stay logged in.
    """
    with caller.reading() as tx:
        found = {account.login: account for account in (find_account(tx, login) for login in logins)}
    if password and len(found) > 1:
        raise Refused("shared_password", "Choose a password for one account at a time.")
    people, hashes = with_passwords(
        [Person(login, each.name, password, seat=each.seat or "") for login, each in found.items()]
    )
    with caller.writing() as tx:
        for person, password_hash in zip(people, hashes, strict=True):
            tx.update("accounts", person.login, password_hash=password_hash)
        tx.run("DELETE FROM sessions WHERE login IN ? AND id != ?", list(found), tx.user.session)
        tx.log("passwords_reset", logins=list(found))
    caller.contest.guesses.clear(found)
    caller.contest.topics.touch("guesses")
    return slips(people)


@command(ADMINS)
def remove_account(tx: Tx, login: Name) -> None:
    """Shut an account out and take it off the board. Its runs and votes are kept, for `restore_account`."""
    account = find_account(tx, login)
    if account.removed:
        return
    change_account(tx, account, {"removed": True})
    if not logins_of(tx, Role.ADMIN):
        raise Refused("last_admin", "{login} is the only admin. Add another first.", login=account.login)
    if account.role in JURY:
        check_quorum(tx.settings.quorum, len(voters(tx)))
        end_claims(tx, "not_needed", judge=account.login)
    tx.run("DELETE FROM sessions WHERE login = ?", account.login)


@command(ADMINS)
def restore_account(tx: Tx, login: Name) -> None:
    """Undo `remove_account`. The password is the one that it had."""
    change_account(tx, find_account(tx, login), {"removed": False})


@command(MEMBERS)
def set_locale(tx: Tx, locale: Literal["en", "pt_BR", "zh_CN"]) -> None:
    """Choose the language of your own screens and messages."""
    tx.update("accounts", tx.user.login, locale=locale)
