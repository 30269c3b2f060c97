"""The few KiB of a failing test that a judge gets to see."""

from pathlib import Path

from mojlib.grading.compare.outputs import Mismatch
from mojlib.grading.compare.pieces import start_of_line
from mojlib.grading.job import Difference
from mojlib.sandbox.runs import Content

EXCERPT_BYTES = 4096
LINES_BEFORE = 3


def _head(content: Content) -> bytes:
    if isinstance(content, Path):
        with content.open("rb") as file:
            return file.read(EXCERPT_BYTES)
    return content[:EXCERPT_BYTES]


def _both_ends(text: bytes) -> bytes:
    half = EXCERPT_BYTES // 2
    return text if len(text) <= EXCERPT_BYTES else text[:half] + b"\n[...]\n" + text[-half:]


def _around(text: bytes, line: int, offset: int) -> bytes:
    """From that line on. A long line loses its beginning, so that the fault stays in sight."""
    start = start_of_line(text, line)
    if offset - start > EXCERPT_BYTES // 2:
        return b"[...]" + text[offset - 200 : offset - 200 + EXCERPT_BYTES]
    return text[start : start + EXCERPT_BYTES]


def difference(
    input: Content, answer: Content, output: bytes, stderr: bytes, mismatch: Mismatch | None
) -> Difference:
    if mismatch is None:
        return Difference(_head(input), _head(answer), _head(output), 1, _both_ends(stderr), len(output))
    answer = answer.read_bytes() if isinstance(answer, Path) else answer
    sides = ((answer, mismatch.answer_offset), (output, mismatch.output_offset))
    faulty_line = min(text.count(b"\n", 0, offset) for text, offset in sides)
    first = max(faulty_line - LINES_BEFORE, 0)
    if any(offset - start_of_line(text, first) > EXCERPT_BYTES // 2 for text, offset in sides):
        first = faulty_line
    expected, got = (_around(text, first, offset) for text, offset in sides)
    return Difference(_head(input), expected, got, first + 1, _both_ends(stderr), len(output))
