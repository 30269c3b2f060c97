"""Arbiter's `result/day<x>/<ID>/<ID>.result` files.

The codes for a compiled program, a failed compilation, a right output and a total are Arbiter's. Its codes
for other outcomes are not known, so FAILED stands for them all, and the text beside it tells them apart.
"""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from pathlib import Path

from mojlib.formats.tables.sheets import number_text
from mojlib.grading.job import TestResult
from mojlib.rules.verdicts import Verdict

COMPILED, NOT_COMPILED, RIGHT, TOTAL, FAILED = 100, -101, 101, 102, -1


def result_path(day: int, player: str) -> Path:
    return Path(f"day{day}", player, f"{player}.result")


def task_block(
    task: str, tests: Iterable[tuple[TestResult, Fraction]] | None, total: Fraction
) -> Iterator[str]:
    """`tests` has each with the points that it earned. It is None if no program was built."""
    if tests is None:
        yield f"{{{task} {NOT_COMPILED} Compile failed.\n"
    else:
        yield f"{{{task} {COMPILED} Compile successfully\n"
    for test, points in tests or ():
        code, text = (RIGHT, "Right Output!!!") if test.verdict is Verdict.AC else (FAILED, test.verdict)
        words = " ".join([text, *(test.message.split() if code == FAILED else ())])
        yield f"{code} {number_text(points)} {test.cpu_seconds:.3f} {words}\n"
    yield f"}}{TOTAL} {number_text(total)}\n"
