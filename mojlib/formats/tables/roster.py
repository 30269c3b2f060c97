"""A roster: `login,name` rows, with or without a header, as CSV or a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable
from dataclasses import dataclass

from mojlib.formats.tables.table import Row, as_text_cell, find_header, read_rows
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import LOGIN

MAX_ROSTER_BYTES = 5 * 2**20
MAX_PEOPLE = 5000
MOST_ROWS = 2 * MAX_PEOPLE  # with titles, and a header that each printed page repeats
MAX_NAME_CHARACTERS = 200
SPELLINGS = {
    "login": (
        *("login", "username", "user", "account", "handle", "usuário", "账号", "用户名"),
        *("id", "team id", "student id", "matrícula", "编号", "选手编号", "考号", "准考证号", "学号"),
    ),
    "name": (
        *("name", "full name", "team name", "team"),
        *("nome", "nome completo", "nome da equipe", "equipe", "time"),
        *("姓名", "选手姓名", "队名", "名字", "名称"),
    ),
    "password": ("password", "senha", "密码"),
    "guest": ("guest", "convidado", "打星"),
    "group": ("group", "grupo", "turma", "分组", "组别"),
}
YES = {"yes", "y", "true", "1", "x", "sim", "s", "verdadeiro", "是"}
NO = {"", "no", "n", "false", "0", "não", "nao", "falso", "否"}


@dataclass(frozen=True)
class Person:
    login: str
    name: str
    password: str = ""  # empty: one is generated
    guest: bool | None = None  # None where the roster does not say
    group: str = ""


def read_roster(data: bytes, logins: re.Pattern[str] = LOGIN) -> list[Person]:
    """All of the people, or a refusal that names the first bad line."""
    if len(data) > MAX_ROSTER_BYTES:
        raise Refused("too_large", "A roster may take up to {mib} MiB. Split it.", mib=MAX_ROSTER_BYTES >> 20)
    rows = read_rows(data, MOST_ROWS)
    header = find_header(rows, SPELLINGS, ["login", "name"]) or _header_without_names(rows)
    columns, body = header or ({"login": 0, "name": 1}, _without_title(rows, logins))
    if not body:
        raise Refused("bad_roster", "The roster names nobody. Give each person a row: login, name.")
    if len(body) > MAX_PEOPLE or len(rows) > MOST_ROWS:
        raise Refused("too_large", "A roster may have up to {most} rows. Split it.", most=MAX_PEOPLE)

    above = [len(row.cells) for row in rows if row.line < body[0].line]
    width = max(above) if header else min(max(len(row.cells), 2) for row in body)
    lines: dict[str, int] = {}
    people = []
    for row in body:
        if len(row.cells) > width:
            raise Refused(
                "bad_roster",
                "Line {line} has more cells than the others. Put a name with a comma in quotes.",
                line=row.line,
            )
        person = _person(row, columns, logins)
        if (earlier := lines.setdefault(person.login.lower(), row.line)) != row.line:
            raise Refused(
                "bad_roster",
                "Line {line}: the login {login} is on line {earlier} too. Give each person their own.",
                line=row.line,
                login=person.login,
                earlier=earlier,
            )
        people.append(person)
    return people


def _header_without_names(rows: list[Row]) -> tuple[dict[str, int], list[Row]] | None:
    """A header that we know only in part must not become an account, nor its columns be guessed."""
    first = next((index for index, row in enumerate(rows) if len(row.cells) > 1), None)
    if first is None:
        return find_header(rows, SPELLINGS, ["login"])
    columns, body = find_header(rows[first:], SPELLINGS, []) or ({}, [])
    if "login" in columns and len(columns) == len(rows[first].cells):
        return columns, body
    if columns:
        raise Refused(
            "bad_roster",
            "Line {line} looks like a header, but has no column “{column}”. Give one that heading.",
            line=rows[first].line,
            column="name" if "login" in columns else "login",
        )
    return None


def _without_title(rows: list[Row], logins: re.Pattern[str]) -> list[Row]:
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


def _person(row: Row, columns: dict[str, int], logins: re.Pattern[str]) -> Person:
    login, name, password, guest, group = (row.cell(columns.get(field)) for field in SPELLINGS)
    if not logins.fullmatch(login):
        raise Refused(
            "bad_roster",
            "Line {line}: “{login}” is not a login. Use up to 64 letters, digits and . _ @ -",
            line=row.line,
            login=login[:80],
        )
    if max(len(name), len(group), len(password)) > MAX_NAME_CHARACTERS:
        raise Refused(
            "bad_roster",
            "Line {line}: keep each cell within {most} characters.",
            line=row.line,
            most=MAX_NAME_CHARACTERS,
        )
    if guest.lower() not in YES | NO:
        raise Refused("bad_roster", "Line {line}: write yes or no under guest.", line=row.line)
    is_guest = guest.lower() in YES if guest else None
    return Person(login, " ".join(name.split()) or login, password, is_guest, group)


def credentials_csv(people: Iterable[Person]) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["login", "name", "password"])
    writer.writerows([each.login, as_text_cell(each.name), as_text_cell(each.password)] for each in people)
    return text.getvalue()
