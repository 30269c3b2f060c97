"""Walks two texts in step, as tokens or as lines, a block at a time."""

import re
from collections.abc import Callable
from itertools import compress, count, islice
from operator import ne
from typing import Any, NamedTuple

BLOCK_BYTES = 1 << 16  # the pieces of a block stay in the processor's cache

FirstFault = Callable[[list[Any], list[Any]], int | None]
"""Given as many pieces of the output as of the answer, the index of the first that is wrong."""


class Fault(NamedTuple):
    output_offset: int
    answer_offset: int


class Cutting(NamedTuple):
    separators: bytes  # a block may end at any of these
    split: Callable[[bytes], list[Any]]
    start: bytes  # a pattern that matches once at the start of each piece


TOKENS = Cutting(b" \t\n\r\v\f", bytes.split, rb"\S+")
LINES = Cutting(b"\n", lambda block: list(map(bytes.rstrip, block.split(b"\n"))), rb"(?m)^")
LINES_OF_TOKENS = Cutting(
    b"\n", lambda block: list(map(b" ".join, map(bytes.split, block.split(b"\n")))), rb"(?m)^"
)


class _Reader:
    def __init__(self, text: bytes, start: int, cutting: Cutting, case_sensitive: bool) -> None:
        self.text = text
        self.cutting = cutting
        self.case_sensitive = case_sensitive
        self.separator = re.compile(b"[%s]" % cutting.separators)
        self.block = b""
        self.block_offset = self.next_offset = start
        self.pieces: list[Any] = []
        self.used = 0

    def available(self) -> int:
        """How many pieces can be looked at now; 0 only at the end."""
        while self.used == len(self.pieces) and self.next_offset < len(self.text):
            separator = self.separator.search(self.text, self.next_offset + BLOCK_BYTES)
            end = separator.start() if separator else len(self.text)
            self.block, self.block_offset = self.text[self.next_offset : end], self.next_offset
            self.pieces = self.cutting.split(self.block if self.case_sensitive else self.block.lower())
            self.next_offset, self.used = end + 1, 0
        return len(self.pieces) - self.used

    def peek(self, number: int) -> list[Any]:
        return self.pieces[self.used : self.used + number]

    def offset_of(self, index: int) -> int:
        """Where a piece starts, counting from the next one; past the last, where the text ends."""
        found = next(islice(re.finditer(self.cutting.start, self.block), self.used + index, None), None)
        return self.block_offset + found.start() if found else len(self.text)


def first_unequal(ours: list[Any], theirs: list[Any]) -> int | None:
    return next(compress(count(), map(ne, ours, theirs)), None)


def find_fault(
    output: bytes,
    answer: bytes,
    cutting: Cutting,
    case_sensitive: bool,
    first_fault: FirstFault = first_unequal,
) -> Fault | None:
    start = end_of_common_pieces(output, answer, cutting)
    ours, theirs = (_Reader(text, start, cutting, case_sensitive) for text in (output, answer))
    while number := min(ours.available(), theirs.available()):
        found, expected = ours.peek(number), theirs.peek(number)
        if found != expected and (index := first_fault(found, expected)) is not None:
            return Fault(ours.offset_of(index), theirs.offset_of(index))
        ours.used += number
        theirs.used += number
    if ours.available() or theirs.available():
        return Fault(ours.offset_of(0), theirs.offset_of(0))
    return None


def end_of_common_pieces(output: bytes, answer: bytes, cutting: Cutting) -> int:
    """Where the piece starts in which their bytes first differ."""
    end = common_prefix(output, answer)
    return max(output.rfind(separator, 0, end) for separator in cutting.separators) + 1


def start_of_line(text: bytes, line: int) -> int:
    """Where the line of this number, from 0, begins."""
    offset = 0
    while offset < len(text) and (passed := text.count(b"\n", offset, offset + BLOCK_BYTES)) < line:
        offset, line = offset + BLOCK_BYTES, line - passed
    for _earlier in range(line):
        offset = text.find(b"\n", offset) + 1 or len(text)
    return offset


def common_prefix(left: bytes, right: bytes) -> int:
    """The number of bytes with which both start."""
    offset, end = 0, min(len(left), len(right))
    for step in (BLOCK_BYTES, 256, 1):
        while offset + step <= end and left.startswith(right[offset : offset + step], offset):
            offset += step
    return offset
