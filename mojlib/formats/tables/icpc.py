"""The files of accounts and of teams that the ICPC and DOMjudge use, as a table with headings."""

import re
from dataclasses import replace

from mojlib.formats.documents import parse_json, parse_yaml
from mojlib.formats.tables.columns import RosterColumn, columns_named
from mojlib.formats.tables.table import TableRow, clean_row, folded
from mojlib.rules.refusal import Refused

Table = tuple[list[RosterColumn], list[TableRow]]

ACCOUNTS = {"type": "role", "name": "name", "username": "login", "password": "password", "ip": ""}
TEAMS = {
    "id": "login",
    "icpc_id": "",
    "group_id": "",
    "name": "name",
    "institution": "institution",
    "institution_short_name": "",
    "country": "",
    "institution_id": "",
}
MAX_KEYS = 100
LIST_OF_OBJECTS = re.compile(r"\s*(?:(?P<json>\[\s*\{)|(?:#.*\s+|---\s+)*-\s+\w+:\s)")


def from_tsv(rows: list[TableRow]) -> Table | None:
    """accounts.tsv and teams.tsv begin with their kind and a version, and have no headings."""
    start = next((index for index, row in enumerate(rows) if len(row.cells) > 1), None)
    if start is None:
        return None
    (kind, version, *others), body = rows[start].cells, rows[start + 1 :]
    if others or not version.isdecimal() or folded(kind) not in ("accounts", "teams", "fileversion"):
        return None
    if any(len(row.cells) < 3 for row in body[:1]):
        raise Refused("bad_roster", "This file lists no teams or accounts. Choose teams.tsv or accounts.tsv.")
    is_accounts = folded(kind) == "accounts" or any(
        row.cells[0].isalpha() for row in body[:1] if row.cells[0] != "null"
    )
    layout, width = ACCOUNTS if is_accounts else TEAMS, max((len(row.cells) for row in body), default=0)
    columns = [RosterColumn(heading, field) for heading, field in layout.items()][:width]
    columns += [RosterColumn("", "")] * (width - len(columns))
    return columns, body if is_accounts else [_with_login(row, 0, row.cell(1)) for row in body]


def from_objects(text: str) -> Table | None:
    """accounts.yaml, accounts.json and teams.json. An entry's number stands for its line."""
    if not (start := LIST_OF_OBJECTS.match(text)):
        return None
    try:
        entries = parse_json(text) if start["json"] else parse_yaml(text)
    except ValueError as error:
        raise Refused(
            "bad_roster", "This list of accounts cannot be read: {error}", error=str(error)
        ) from None
    objects = [each if isinstance(each, dict) else {} for each in entries]
    keys = list(dict.fromkeys(key for each in objects for key in each))
    if len(keys) > MAX_KEYS:
        raise Refused("bad_roster", "This file lists no teams or accounts. Choose teams.tsv or accounts.tsv.")
    columns = columns_named(TableRow(0, tuple(keys)))
    rows = [
        clean_row(number, [_text(each.get(key)) for key in keys]) for number, each in enumerate(objects, 1)
    ]
    if "username" not in keys and "id" in keys:
        rows = [_with_login(row, keys.index("id")) for row in rows]
    return columns, rows


def _text(value: object) -> str:
    if isinstance(value, dict):
        value = value.get("description")  # of a team's location
    if isinstance(value, list):
        return ", ".join(str(each) for each in value if isinstance(each, str | int))
    return "" if value is None else str(value)


def _with_login(row: TableRow, place: int, otherwise: str = "") -> TableRow:
    """Team 7 is `team007`, as in accounts.tsv, so that both files speak of the same accounts."""
    team = otherwise if row.cell(place) in ("", "null") else row.cell(place)
    login = f"team{team.lstrip('0'):0>3}" if team.isdecimal() else team
    return replace(row, cells=(*row.cells[:place], login, *row.cells[place + 1 :]))
