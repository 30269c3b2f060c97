"""Laying text out on pages, so that the count that a team is told is the count that comes out."""

import re
from collections.abc import Iterator
from unicodedata import east_asian_width

COLUMNS = 96
LINES = 64

PrintedLine = tuple[int | None, str]
"""Its number, or None for the rest of one that was too long, and its text."""


def pages_of(text: str) -> list[list[PrintedLine]]:
    lines: list[PrintedLine] = [
        (None if part else number, piece)
        for number, line in enumerate(re.split(r"\r\n|\r|\n", text.rstrip()), 1)
        for part, piece in enumerate(_wrapped(line.rstrip().expandtabs(4)))
    ]
    return [lines[start : start + LINES] for start in range(0, len(lines), LINES)]


def _wrapped(line: str) -> Iterator[str]:
    start = width = 0
    for index, character in enumerate(line):
        cells = 2 if east_asian_width(character) in "WF" else 1
        if width + cells > COLUMNS:
            yield line[start:index]
            start, width = index, 0
        width += cells
    yield line[start:]
