"""A roster: a table of logins and names, with or without a header, or an ICPC or DOMjudge file of accounts."""

import csv
import io
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from mojlib.formats.tables import icpc
from mojlib.formats.tables.columns import RosterColumn, columns_named, header_of
from mojlib.formats.tables.table import SPREADSHEETS, TableRow, as_text_cell, folded, read_rows
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import LOGIN, Role, role_of
from mojlib.text import decode

MAX_ROSTER_BYTES = 5 * 2**20
MAX_PEOPLE = 5000
MOST_ROWS = 2 * MAX_PEOPLE  # with titles, and a header that each printed page repeats
MAX_NAME_CHARACTERS = 200
MAX_OTHER_CHARACTERS = 2000
MAX_MEMBERS = 20
NOBODY = {"", "na", "none", "tbd", "tba", "nenhum", "无"}  # folded
STRONG_SEPARATORS = re.compile(r"[;|\n；]")  # beside which a comma is part of a name
SEPARATORS = re.compile(r"[,/，、&]|\sand\s|(?<=[一-鿿]{2})\s+(?=[一-鿿]{2})")
YES = {"yes", "y", "true", "1", "x", "sim", "s", "verdadeiro", "是"}
NO = {"", "no", "n", "false", "0", "não", "nao", "falso", "否"}
ROLES = {
    **dict.fromkeys(("", "team", "time", "equipe", "队伍", "选手"), Role.TEAM),
    **dict.fromkeys(("judge", "jury", "juiz", "裁判"), Role.JUDGE),
    **dict.fromkeys(("cjudge", "chiefjudge", "juizchefe", "裁判长"), Role.CHIEF),
    **dict.fromkeys(("admin", "administrador", "管理员"), Role.ADMIN),
    **dict.fromkeys(("staff", "balloon", "志愿者"), Role.STAFF),
    "screen": Role.SCREEN,
}
FOREIGN_ROLES = {
    "analyst",
    "cds",
    "judgehost",
    "apireader",
    "apiwriter",
    "apisourcereader",
    "clarificationrw",
}
TOTAL = re.compile(
    r"((sub|grand )?tota(l|is|ls)|sum|soma|count|contagem|quantidade)\b(?![-._@]\w)\D*(\d+( \D+)?)?"
    r"|(合计|总计|共计|小计|总数|总人数|共).*",
    re.IGNORECASE,
)
AMOUNT = re.compile(r"(\d[\d.,]*( ?\w+)?)?")
USUAL_HEADINGS = {
    "code",
    "codigo",
    "cod",
    "number",
    "numero",
    "num",
    "no",
    "nr",
    "nick",
    "nickname",
    "email",
    "ra",
}


@dataclass(frozen=True)
class Person:
    login: str
    name: str
    password: str = ""  # empty: one is generated
    guest: bool | None = None  # None where the roster does not say
    group: str = ""
    members: tuple[str, ...] = ()
    seat: str = ""
    institution: str = ""
    others: tuple[tuple[str, str], ...] = ()  # the heading and text of each other cell that is filled in


@dataclass(frozen=True)
class Roster:
    people: list[Person]
    columns: list[RosterColumn]
    examples: list[str]  # the first text in each column
    left_out: list[TableRow]  # totals, and accounts of kinds that mojlib does not have


def read_roster(data: bytes, logins: re.Pattern[str] = LOGIN) -> list[Person]:
    """All of the people, or a refusal that names the first bad line."""
    return parse_roster(data, logins).people


def parse_roster(data: bytes, logins: re.Pattern[str] = LOGIN) -> Roster:
    """The people, and how the file was understood."""
    if len(data) > MAX_ROSTER_BYTES:
        raise Refused("too_large", "A roster may take up to {mib} MiB. Split it.", mib=MAX_ROSTER_BYTES >> 20)
    columns, body = _table(data, logins)
    if len(body) > MAX_PEOPLE:
        raise _too_many()
    if not any(column.field == "login" for column in columns) and body:
        raise Refused("bad_roster", "This file lists no teams or accounts. Choose teams.tsv or accounts.tsv.")
    columns = [_as_used(column, place, body) for place, column in enumerate(columns)]
    lines: dict[str, int] = {}
    people, left_out = [], []
    for row in body:
        cells = {column.field: text for column, text in zip(columns, row.cells, strict=False)}
        if _is_total(row, cells.get("login", "")) or folded(cells.get("role", "")) in FOREIGN_ROLES:
            left_out.append(row)
            continue
        if len(row.cells) > len(columns):
            raise Refused(
                "bad_roster",
                "Line {line} has more cells than the others. Put a name with a comma in quotes.",
                line=row.line,
            )
        people.append(person := _person(row, columns, cells, logins))
        if (earlier := lines.setdefault(person.login.lower(), row.line)) != row.line:
            raise Refused(
                "bad_roster",
                "Line {line}: the login {login} is on line {earlier} too. Give each person their own.",
                line=row.line,
                login=person.login,
                earlier=earlier,
            )
    if not people:
        raise Refused("bad_roster", "The roster names nobody. Give each person a row: login, name.")
    examples = [next(filter(None, (row.cell(place) for row in body)), "") for place in range(len(columns))]
    return Roster(people, columns, examples, left_out)


def _too_many() -> Refused:
    return Refused("too_large", "A roster may have up to {most} rows. Split it.", most=MAX_PEOPLE)


def _table(data: bytes, logins: re.Pattern[str]) -> icpc.Table:
    if not data.startswith(SPREADSHEETS) and (listed := icpc.from_objects(decode(data))):
        return listed
    rows = read_rows(data, MOST_ROWS)
    if len(rows) > MOST_ROWS:
        raise _too_many()
    if table := icpc.from_tsv(rows) or header_of(rows, ["login", "name"]) or _header_without_names(rows):
        return table
    body = _without_title(rows, logins)
    people = [row for row in body if not _is_total(row)]
    if people and _is_unlike_the_rest(people[0], people[1:]):
        raise Refused(
            "bad_roster",
            "Line {line} looks like a header, but “{text}” is no heading that mojlib knows. "
            "Head the columns login and name, or put such a header above this line.",
            line=people[0].line,
            text=people[0].cells[0][:80],
        )
    width = min((len(row.cells) for row in people), default=0)
    return [RosterColumn("", "login"), RosterColumn("", "name"), *[RosterColumn("", "")] * (width - 2)], body


def _header_without_names(rows: list[TableRow]) -> icpc.Table | None:
    """A header that we know only in part must not become an account, nor its columns be guessed."""
    first = next((index for index, row in enumerate(rows) if len(row.cells) > 1), None)
    if first is None:
        return header_of(rows, ["login"])
    fields = [column.field for column in columns_named(rows[first])]
    if "login" in fields and all(fields) and "members" not in fields:
        return header_of(rows[first:], [])
    if any(fields) and ("login" in fields or not _has_digits(rows[first].cells[0])):
        raise Refused(
            "bad_roster",
            "Line {line} looks like a header, but has no column “{column}”. Give one that heading.",
            line=rows[first].line,
            column="name" if "login" in fields else "login",
        )
    return None


def _has_digits(text: str) -> bool:
    return any(map(str.isdecimal, text))


def _is_unlike_the_rest(first: TableRow, rest: list[TableRow]) -> bool:
    """Whether it could be a header in words that we do not know."""
    word = first.cells[0]
    if not rest or _has_digits(word) or role_of(word) is not Role.TEAM:
        return False
    teams = [row for row in rest if role_of(row.cells[0]) is Role.TEAM]
    numbered = all(_has_digits(row.cells[0]) for row in teams)
    return (
        folded(word) in USUAL_HEADINGS
        or (numbered and len(teams) > (1 if word.islower() else 0))
        or (not word.islower() and len(rest) > 1 and all(row.cells[0].islower() for row in rest))
    )


def _without_title(rows: list[TableRow], logins: re.Pattern[str]) -> list[TableRow]:
    """With no header, a title is a lone cell above the first row that has a name."""
    first = next((index for index, row in enumerate(rows) if len(row.cells) > 1), 0)
    for row in rows[:first]:
        if logins.fullmatch(row.cells[0]) and row.cells[0].isascii():
            raise Refused(
                "bad_roster",
                "Line {line}: {text} could be a title or a login. Remove it, or add a name beside it.",
                line=row.line,
                text=row.cells[0],
            )
    return rows[first:]


def _as_used(column: RosterColumn, place: int, body: list[TableRow]) -> RosterColumn:
    """Under a heading such as "type" there may be roles, or anything else."""
    if column.field != "role":
        return column
    words = {folded(row.cell(place)) for row in body if not _is_total(row)}
    roles = {ROLES.get(word) for word in words - FOREIGN_ROLES}
    return replace(column, field="") if None in roles and roles <= {None, Role.TEAM} else column


def _is_total(row: TableRow, login: str = "") -> bool:
    """A team may be called Total, but it has a name beside it."""
    labels = (login, next(filter(None, row.cells), ""))
    label = next(filter(TOTAL.fullmatch, labels), None)
    return label is not None and all(cell == label or AMOUNT.fullmatch(cell) for cell in row.cells)


def _login(row: TableRow, cells: dict[str, str], logins: re.Pattern[str]) -> str:
    """With the suffix of its role."""
    login = cells.get("login", "")
    if (role := ROLES.get(folded(cells.get("role", "")))) is None:
        raise Refused(
            "bad_roster",
            "Line {line}: “{role}” is not a role. Write team, judge, cjudge, admin, staff or screen.",
            line=row.line,
            role=cells["role"][:80],
        )
    if login and role not in (Role.TEAM, role_of(login)):
        login = f"{login}.{role}"
    if not logins.fullmatch(login):
        raise Refused(
            "bad_roster",
            "Line {line}: “{login}” is not a login. Use up to 64 letters, digits and . _ @ -",
            line=row.line,
            login=login[:80],
        )
    return login


def _person(
    row: TableRow, columns: list[RosterColumn], cells: dict[str, str], logins: re.Pattern[str]
) -> Person:
    login = _login(row, cells, logins)
    name, password, guest, group, seat, institution = (
        cells.get(field, "") for field in ("name", "password", "guest", "group", "seat", "institution")
    )
    if guest.lower() not in YES | NO:
        raise Refused("bad_roster", "Line {line}: write yes or no under guest.", line=row.line)
    members = _members([row.cell(place) for place, column in enumerate(columns) if column.field == "members"])
    if len(members) > MAX_MEMBERS:
        raise Refused(
            "bad_roster",
            "Line {line}: a team may have up to {most} members.",
            line=row.line,
            most=MAX_MEMBERS,
        )
    filled = ((column, text) for column, text in zip(columns, row.cells, strict=False) if text)
    others = tuple((column.heading, text) for column, text in filled if column.heading and not column.field)
    _check_lengths(row, [name, password, group, seat, institution, *members], MAX_NAME_CHARACTERS)
    _check_lengths(row, [text for pair in others for text in pair], MAX_OTHER_CHARACTERS)
    name, is_guest = " ".join(name.split()) or login, guest.lower() in YES if guest else None
    return Person(login, name, password, is_guest, group, members, seat, institution, others)


def _members(cells: list[str]) -> tuple[str, ...]:
    """From a cell for each, or from one for them all."""
    names = cells
    if len(cells) == 1:
        names = [name for name in STRONG_SEPARATORS.split(cells[0]) if name.strip()]
        names = SEPARATORS.split(names[0]) if len(names) == 1 else names
    return tuple(" ".join(name.split()) for name in names if folded(name) not in NOBODY)


def _check_lengths(row: TableRow, texts: Iterable[str], most: int) -> None:
    if any(len(text) > most for text in texts):
        raise Refused(
            "bad_roster", "Line {line}: keep each cell within {most} characters.", line=row.line, most=most
        )


def credentials_csv(people: Iterable[Person]) -> str:
    rows = [[each.login, *map(as_text_cell, (each.name, each.password, each.seat))] for each in people]
    width = 4 if any(seat for *_slip, seat in rows) else 3
    text = io.StringIO()
    csv.writer(text).writerows(row[:width] for row in [["login", "name", "password", "seat"], *rows])
    return text.getvalue()
