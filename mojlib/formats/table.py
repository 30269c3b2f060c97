"""Rows of text from a CSV file or a spreadsheet, however it was saved."""

import csv
import io
import re
import unicodedata
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from mojlib.formats.text import decode
from mojlib.rules.refusal import Refused

SEPARATORS = ",;\t|，"
SPREADSHEETS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # how xlsx and ods, and xls, begin
HEADER_WITHIN_ROWS = 20
CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1f\x7f]")  # all but white space


@dataclass(frozen=True)
class Row:
    line: int
    cells: tuple[str, ...]  # trimmed, and without the empty ones at the end

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


def read_rows(data: bytes) -> list[Row]:
    """The rows that hold anything."""
    if data.startswith(SPREADSHEETS):
        return _sheet_rows(data)
    text = decode(data)
    start = "\n".join(text[:20_000].splitlines()[:-1]) or text
    try:
        separator = max(SEPARATORS, key=lambda each: _rows_split(start, each))
        return _text_rows(text, separator)
    except csv.Error as error:
        raise Refused(
            "bad_table", "This file is not a table ({error}). Save it as CSV.", error=error
        ) from None


def find_header(
    rows: list[Row], spellings: Mapping[str, Collection[str]], required: Collection[str]
) -> tuple[dict[str, int], list[Row]] | None:
    """The column of each field, and the rows below the first row that names all the required fields.

    A field takes the earliest of its spellings that the row has.
    """
    for index, row in enumerate(rows[:HEADER_WITHIN_ROWS]):
        names = [_folded(cell) for cell in row.cells]
        columns: dict[str, int] = {}
        for field, words in spellings.items():
            found = (names.index(word) for word in map(_folded, words) if word in names)
            if (column := next((each for each in found if each not in columns.values()), None)) is not None:
                columns[field] = column
        if all(field in columns for field in required):
            return columns, [below for below in rows[index + 1 :] if below.cells != row.cells]
    return None


def _folded(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name))).casefold()


def _rows_split(text: str, separator: str) -> tuple[int, int]:
    """How well a separator fits: the rows that it splits, then those whose first cell it leaves as one word."""
    split = [row for row in _text_rows(text, separator) if len(row.cells) > 1]
    return len(split), sum(not set(row.cells[0]) & set(SEPARATORS) for row in split)


def _text_rows(text: str, separator: str) -> list[Row]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    return [row for cells in reader if (row := _row(reader.line_num, cells)).cells]


def _sheet_rows(data: bytes) -> list[Row]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheet = book.get_sheet_by_index(0, load_merged_cells=False)
    except CalamineError as error:
        raise Refused(
            "bad_table", "This file is not a table ({error}). Save it as CSV.", error=error
        ) from None
    rows = []
    for line, values in enumerate(sheet.to_python(), start=(sheet.start or (0, 0))[0] + 1):
        cells = [str(int(each) if isinstance(each, float) and each.is_integer() else each) for each in values]
        rows.append(_row(line, cells))
    return [row for row in rows if row.cells]


def _row(line: int, cells: list[str]) -> Row:
    cells = [
        CONTROLS.sub("", unicodedata.normalize("NFC", cell)).replace("\xa0", " ").strip() for cell in cells
    ]
    while cells and not cells[-1]:
        cells.pop()
    return Row(line, tuple(cells))


def as_text_cell(text: str) -> str:
    """Users' text for a CSV cell, so that a spreadsheet does not take it for a formula."""
    return f"'{text}" if text.startswith(("=", "+", "-", "@", "\t", "\r")) else text
