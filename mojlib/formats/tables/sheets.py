"""Tables for people who will open them in a spreadsheet. Text stays text, and numbers stay numbers."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction

from mojlib.formats.tables.table import as_text_cell

Cell = str | int | float | Fraction | None
Rows = Iterable[Sequence[Cell]]
"""The header comes first."""

DECIMALS = 6
MAX_TITLE_CHARACTERS = 31
MAX_COLUMN_WIDTH = 60
SHOWN_AS_TYPED = re.compile(r"0|[1-9][0-9]{0,10}")
READ_AS_A_VALUE = re.compile(
    r"\.?[0-9][0-9 .,:/%e+-]*|(jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec)[ /-]?[0-9]{1,4}",
    re.IGNORECASE,
)


def number_text(value: float | Fraction) -> str:
    """`100`, `37.5` or `33.333333`: no exponent, and no zeros after the point."""
    return f"{Decimal(str(round(float(value), DECIMALS) or 0)).normalize():f}"


def to_csv(rows: Rows) -> bytes:
    """UTF-8. Excel needs a byte order mark to see that, so there is one unless all of it is ASCII."""
    buffer = io.StringIO()
    csv.writer(buffer).writerows(map(_csv_cell, row) for row in rows)
    text = buffer.getvalue()
    return text.encode("ascii" if text.isascii() else "utf-8-sig", "replace")


def _csv_cell(cell: Cell) -> str:
    """A tab after `007` or `3-1` keeps Excel from making it 7 or a date, and readers that trim drop it."""
    if not isinstance(cell, str):
        return "" if cell is None else number_text(cell)
    if READ_AS_A_VALUE.fullmatch(cell) and not SHOWN_AS_TYPED.fullmatch(cell):
        return f"{cell}\t"
    return as_text_cell(cell)


def to_xlsx(sheets: Mapping[str, Rows]) -> bytes:
    """A workbook with a sheet for each title, and each header bold and frozen."""
    import xlsxwriter

    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"constant_memory": True, "nan_inf_to_errors": True}) as book:
        header, text = book.add_format({"bold": True, "bottom": 1}), book.add_format({"num_format": "@"})
        for title, rows in sheets.items():
            sheet = book.add_worksheet(_sheet_title(title, {each.name.lower() for each in book.worksheets()}))
            widths: dict[int, int] = {}
            for line, row in enumerate(rows):
                for column, cell in enumerate(row):
                    width = len(cell.encode(errors="replace")) if isinstance(cell, str) else 0
                    widths[column] = max(widths.get(column, 7), width)
                    if isinstance(cell, str) and cell.startswith("<r>"):  # xlsxwriter would take it for XML
                        sheet.write_rich_string(line, column, cell[0], cell[1], cell[2:], text)
                    elif isinstance(cell, str):
                        sheet.write_string(line, column, cell, text if line else header)
                    elif cell is not None:
                        sheet.write_number(line, column, round(float(cell), DECIMALS))
            sheet.freeze_panes(1, 0)
            for column, width in widths.items():
                sheet.set_column(column, column, min(width + 2, MAX_COLUMN_WIDTH))
    return buffer.getvalue()


def _sheet_title(title: str, taken: set[str]) -> str:
    """Excel wants titles short, unlike each other, and free of some signs."""
    plain = re.sub(r"[][:*?/\\'\x00-\x1f]", " ", title).strip()[:MAX_TITLE_CHARACTERS]
    if plain and plain.lower() not in taken:
        return plain
    return f"{plain[: MAX_TITLE_CHARACTERS - 6]} ({len(taken) + 1})".strip()
