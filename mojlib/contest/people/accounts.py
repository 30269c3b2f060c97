"""Accounts. A login never changes, and an account is never erased: it is marked as removed."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, StringConstraints

from mojlib.contest.engine.arguments import File, Name, Word
from mojlib.contest.engine.context import Caller, Tx
from mojlib.contest.engine.lookups import find_account
from mojlib.contest.engine.operations import command, view
from mojlib.contest.people import passwords
from mojlib.contest.review.claims import end_claims
from mojlib.contest.rounds.entry import refuse_clashes
from mojlib.formats.tables.roster import MAX_PEOPLE, Person, parse_roster, read_roster
from mojlib.record import Record, Struct, Timestamp
from mojlib.rules.refusal import Refused
from mojlib.rules.review import check_quorum
from mojlib.rules.roles import ADMINS, JURY, LOGIN, MEMBERS, Role, role_of
from mojlib.store.rows import AccountRow

Logins = Annotated[
    list[Name],
    Field(min_length=1, max_length=MAX_PEOPLE),
    BeforeValidator(lambda given: given.replace(",", " ").split() if isinstance(given, str) else given),
]
"""A list, or one text with commas or blanks between the logins."""

Password = Annotated[str, StringConstraints(max_length=200)]
IMPORTED_FIELDS = ("login", "name", "password", "guest", "group", "role")  # of a roster


class LoginSlip(Struct):
    login: str
    name: str
    password: str


class Account(Struct):
    login: str
    name: str
    role: Role
    group: str
    guest: bool
    removed: bool
    last_login_at: Timestamp | None
    present: bool


class RosterEffect(Struct):
    login: str
    name: str
    guest: bool
    role: Role
    group: str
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


def create_accounts(caller: Caller, people: Sequence[Person]) -> list[Person]:
    """All of them or none. Returns them with their passwords, which are never seen again."""
    people, hashes = _with_passwords(people)
    with caller.writing() as tx:
        _insert(tx, people, hashes)
    return people


def _with_passwords(people: Sequence[Person]) -> tuple[list[Person], list[str]]:
    people = [replace(person, password=person.password or passwords.new_password()) for person in people]
    return people, passwords.hash_all(person.password for person in people)


def _insert(tx: Tx, people: Sequence[Person], hashes: Sequence[str]) -> None:
    taken = set(tx.column("SELECT lower(login) FROM accounts"))
    for person, password_hash in zip(people, hashes, strict=True):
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
        )
    if people:
        tx.log("accounts_created", logins=[person.login for person in people])


def _slips(people: Sequence[Person]) -> list[LoginSlip]:
    return [LoginSlip(login=each.login, name=each.name, password=each.password) for each in people]


def voters(tx: Tx) -> list[str]:
    return tx.column("SELECT login FROM accounts WHERE role IN ? AND NOT removed ORDER BY login", list(JURY))


@view(ADMINS, follows=["presence"], shared=True)
def accounts(tx: Tx) -> list[Account]:
    """Every account, removed ones too, and whether it has a page open."""
    rows = tx.rows(
        'SELECT login, name, role, team_group AS "group", guest, removed, last_login_at FROM accounts '
        "ORDER BY role = ?, role, lower(login)",
        Role.TEAM,
    )
    return [Account(row, present=row.login in tx.contest.present) for row in rows]


@command(ADMINS, slow=True)
def add_account(
    caller: Caller,
    login: Name,
    name: Word = "",
    password: Password = "",
    guest: bool = False,
    group: Word = "",
) -> LoginSlip:
    """Add one account, and return its `login`, `name` and `password`. The login's suffix gives the role."""
    if not LOGIN.fullmatch(login):
        raise Refused(
            "bad_name", "“{login}” is not a login. Use up to 64 letters, digits and . _ @ -", login=login
        )
    return _slips(create_accounts(caller, [Person(login, name or login, password, guest, group)]))[0]


def _changes(account: AccountRow, person: Person) -> dict[str, object]:
    """An empty cell changes nothing."""
    wanted = {
        "name": person.name if person.name != person.login else None,
        "guest": person.guest,
        "team_group": person.group or None,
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
                imported=column.field in IMPORTED_FIELDS,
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
        known = _by_login(tx)
    preview = []
    for person in people:
        after = Record(
            login=person.login, name=person.name, guest=bool(person.guest), team_group=person.group
        )
        effect = "new"
        if account := known.get(person.login.lower()):
            changes = _changes(account, person)
            after = Record(account | changes)
            effect = "removed" if account.removed else "changed" if changes else "same"
        shown = after.pick("login", "name", "guest")
        preview.append(RosterEffect(shown, role=role_of(person.login), group=after.team_group, effect=effect))
    return preview


@command(ADMINS, slow=True)
def import_roster(caller: Caller, roster: File) -> list[LoginSlip]:
    """Add a roster's accounts, all or none, and return the new ones with their passwords.

    An account that exists takes the roster's name, group and guest mark. It keeps its password.
    """
    people = read_roster(roster.data)
    with caller.reading() as tx:
        known = _by_login(tx)
    new, hashes = _with_passwords([person for person in people if person.login.lower() not in known])
    with caller.writing() as tx:
        known = _by_login(tx)
        _insert(tx, new, hashes)
        for person in people:
            if account := known.get(person.login.lower()):
                _change(tx, account, _changes(account, person))
    return _slips(new)


@command(ADMINS)
def edit_account(
    tx: Tx, login: Name, name: Name | None = None, guest: bool | None = None, group: Word | None = None
) -> None:
    """Rename an account, make it a guest (on the board, but unranked), or put it in a group."""
    wanted = {"name": name, "guest": guest, "team_group": group}
    _change(
        tx, find_account(tx, login), {column: value for column, value in wanted.items() if value is not None}
    )


def _change(tx: Tx, account: AccountRow, changes: dict[str, object]) -> None:
    if changes:
        tx.update("accounts", account.login, **changes)
        tx.log("account_changed", login=account.login, **changes)
    if changes.keys() & {"team_group", "removed"}:
        refuse_clashes(tx)


@command(ADMINS, slow=True)
def reset_passwords(caller: Caller, logins: Logins, password: Password = "") -> list[LoginSlip]:
    """Give accounts new passwords, log them out, and return each `login`, `name` and `password`.

    The passwords are generated, unless you choose the `password` of a single account. You stay logged in.
    """
    with caller.reading() as tx:
        found = {account.login: account.name for account in (find_account(tx, login) for login in logins)}
    if password and len(found) > 1:
        raise Refused("shared_password", "Choose a password for one account at a time.")
    people, hashes = _with_passwords([Person(login, name, password) for login, name in found.items()])
    with caller.writing() as tx:
        for person, password_hash in zip(people, hashes, strict=True):
            tx.update("accounts", person.login, password_hash=password_hash)
        tx.run("DELETE FROM sessions WHERE login IN ? AND id != ?", list(found), tx.user.session)
        tx.log("passwords_reset", logins=list(found))
    caller.contest.guesses.clear(found)
    caller.contest.topics.touch("guesses")
    return _slips(people)


@command(ADMINS)
def remove_account(tx: Tx, login: Name) -> None:
    """Shut an account out and take it off the board. Its runs and votes are kept, for `restore_account`."""
    account = find_account(tx, login)
    if account.removed:
        return
    _change(tx, account, {"removed": True})
    if not tx.value("SELECT count(*) FROM accounts WHERE role = ? AND NOT removed", Role.ADMIN):
        raise Refused("last_admin", "{login} is the only admin. Add another first.", login=account.login)
    if account.role in JURY:
        check_quorum(tx.settings.quorum, len(voters(tx)))
        end_claims(tx, "not_needed", judge=account.login)
    tx.run("DELETE FROM sessions WHERE login = ?", account.login)


@command(ADMINS)
def restore_account(tx: Tx, login: Name) -> None:
    """Undo `remove_account`. The password is the one that it had."""
    _change(tx, find_account(tx, login), {"removed": False})


@command(MEMBERS)
def set_locale(tx: Tx, locale: Literal["en", "pt_BR", "zh_CN"]) -> None:
    """Choose the language of your own screens and messages."""
    tx.update("accounts", tx.user.login, locale=locale)
