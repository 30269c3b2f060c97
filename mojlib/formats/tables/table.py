"""Rows of text from a CSV file or a spreadsheet, however it was saved."""

import csv
import io
import json
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice

from mojlib.formats import confined
from mojlib.i18n import _
from mojlib.rules.refusal import Refused
from mojlib.text import decode

SEPARATORS = ",;\t|，"
SPREADSHEETS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # how xlsx and ods, and xls, begin
HEADER_WITHIN_ROWS = 20
SNIFFED_CHARACTERS = 20_000
MAX_COLUMNS = 16_384  # as in Excel
MAX_SHEET_CELLS = 2_000_000  # in the rectangle around all that is filled in
CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1f\x7f]")  # all but white space


@dataclass(frozen=True)
class TableRow:
    line: int
    cells: tuple[str, ...]  # trimmed, and without the empty ones at the end

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def read_rows(data: bytes, most_rows: int) -> list[TableRow]:
    """The rows that hold anything. It stops after one more than the limit, which tells that it is over."""
    try:
        rows = _sheet_rows(data) if data.startswith(SPREADSHEETS) else _separated_rows(decode(data))
        return list(islice(rows, most_rows + 1))
    except csv.Error as error:
        raise _not_a_table(error) from None


def _not_a_table(error: object) -> Refused:
    return Refused("bad_table", "This file is not a table ({error}). Save it as CSV.", error=str(error))


def find_header(
    rows: list[TableRow], is_header: Callable[[TableRow], bool]
) -> tuple[TableRow, list[TableRow]] | None:
    """The first such row, and those below it that do not repeat it."""
    for index, row in enumerate(rows[:HEADER_WITHIN_ROWS]):
        if is_header(row):
            return row, [below for below in rows[index + 1 :] if below.cells != row.cells]
    return None


def places_of(headings: Iterable[str], spellings: Mapping[str, Collection[str]]) -> dict[str, int]:
    """The column of each field. A field takes the earliest of its spellings that the headings have."""
    names = list(map(folded, headings))
    places: dict[str, int] = {}
    for field, words in spellings.items():
        found = (names.index(word) for word in map(folded, words) if word in names)
        if (place := next((each for each in found if each not in places.values()), None)) is not None:
            places[field] = place
    return places


def folded(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name))).casefold()


def _rows_split(text: str, separator: str) -> tuple[int, int]:
    """How well a separator fits: the rows that it splits, then those whose first cell it leaves as one word."""
    split = [row for row in _text_rows(text, separator) if len(row.cells) > 1]
    return len(split), sum(not set(row.cells[0]) & set(SEPARATORS) for row in split)


def _separated_rows(text: str) -> Iterator[TableRow]:
    start = text[:SNIFFED_CHARACTERS]
    return _text_rows(text, max(SEPARATORS, key=lambda each: _rows_split(start, each)))


def _text_rows(text: str, separator: str) -> Iterator[TableRow]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    return (row for cells in reader if any(cells) and (row := clean_row(reader.line_num, cells)).cells)


def _sheet_rows(data: bytes) -> Iterator[TableRow]:
    """The library makes room for every cell up to the farthest, and ends the process if there is none."""
    try:
        [text] = confined.read_each(f"{__name__}:_sheet_as_json", [data])
    except confined.Overrun:
        raise _sheet_too_large() from None
    return (row for line, cells in json.loads(text) if (row := clean_row(line, cells)).cells)


def _sheet_as_json(data: bytes) -> str:
    """The first sheet's rows, each with its line."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheet = book.get_sheet_by_index(0, load_merged_cells=False)
    except CalamineError as error:
        raise _not_a_table(error) from None
    if sheet.height * sheet.width > MAX_SHEET_CELLS:
        raise _sheet_too_large()
    rows = [
        (line, [str(int(each) if isinstance(each, float) and each.is_integer() else each) for each in values])
        for line, values in enumerate(sheet.to_python(), start=(sheet.start or (0, 0))[0] + 1)
        if values.count("") < len(values)
    ]
    return json.dumps(rows)


def _sheet_too_large() -> Refused:
    return Refused(
        "too_large",
        "This spreadsheet is damaged, or spans more than {count} cells. "
        "Delete any stray cell far from the table, or save it as CSV.",
        count=MAX_SHEET_CELLS,
    )


def clean_row(line: int, cells: list[str]) -> TableRow:
    if len(cells) > MAX_COLUMNS:
        raise _not_a_table(_("line {line} has more than {count} cells").format(line=line, count=MAX_COLUMNS))
    cells = [clean_cell(cell) for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return TableRow(line, tuple(cells))


def clean_cell(cell: str) -> str:
    return CONTROLS.sub("", unicodedata.normalize("NFC", cell)).replace("\xa0", " ").strip()


def as_text_cell(text: str) -> str:
    """Users' text for a CSV cell, so that a spreadsheet does not take it for a formula."""
    return f"'{text}" if text.startswith(("=", "+", "-", "@", "\t", "\r")) else text
