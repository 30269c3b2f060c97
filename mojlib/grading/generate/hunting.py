"""A spell of searching in a process of its own, which may be killed at any moment.

It is given a folder that holds its `Assignment`, and keeps its `HuntOutcome` there up to date.
"""

import os
import pickle
import random
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from mojlib.grading.generate.search import Counterexample, Search, Suspect
from mojlib.grading.generate.stress import smallest_counterexample
from mojlib.grading.generate.workshop import Workshop
from mojlib.grading.problem import Problem
from mojlib.priority import yield_to_the_daemon

ASSIGNMENT, OUTCOME = "assignment", "outcome"
REPORT_SECONDS = 0.5


@dataclass(frozen=True)
class Assignment:
    problem: Problem
    suspects: tuple[Suspect, ...]
    seconds: float
    accept_presentation: bool = False
    cleared: frozenset[int] = frozenset()  # suspects that have been caught already
    max_bytes: int | None = None
    failed_test: str = ""  # which is worth making smaller, and no find may exceed


@dataclass(frozen=True)
class HuntOutcome:
    tried: int = 0
    found: Counterexample | None = None


def command_for(assignment: Assignment, folder: Path, workers: int) -> list[str]:
    """Give the process a pipe for its input: it ends when that closes."""
    (folder / ASSIGNMENT).write_bytes(pickle.dumps(assignment))
    return [sys.executable, "-P", "-c", f"from {__name__} import main; main()", str(folder), str(workers)]


def outcome_in(folder: Path) -> HuntOutcome:
    with suppress(FileNotFoundError):
        outcome: HuntOutcome = pickle.loads((folder / OUTCOME).read_bytes())
        return outcome
    return HuntOutcome()


def carry_out(assignment: Assignment, folder: Path, workers: int) -> None:
    problem = assignment.problem
    search = Search(
        problem,
        assignment.suspects,
        folder,
        random.getrandbits(32),
        max_bytes=assignment.max_bytes,
        accept_presentation=assignment.accept_presentation,
    )
    search.cleared |= assignment.cleared
    for test in problem.tests:
        if test.name == assignment.failed_test:
            search.variations.focus(test)
            search.max_bytes = min(test.input.stat().st_size, search.max_bytes or sys.maxsize)
    lock, reported, reported_at = threading.Lock(), HuntOutcome(), 0.0

    def report(best: Counterexample | None, *, final: bool = False) -> None:
        nonlocal reported, reported_at
        with lock:
            if final or best is not reported.found or time.monotonic() > reported_at + REPORT_SECONDS:
                reported, reported_at = HuntOutcome(search.tried, best or reported.found), time.monotonic()
                (draft := folder / f"{OUTCOME}.part").write_bytes(pickle.dumps(reported))
                draft.rename(folder / OUTCOME)

    with Workshop(workers) as workshop:
        report(smallest_counterexample(search, workshop, assignment.seconds, report), final=True)


def _end_with_the_daemon() -> None:
    os.read(0, 1)
    os._exit(1)


def main() -> None:
    yield_to_the_daemon()
    threading.Thread(target=_end_with_the_daemon, daemon=True).start()
    folder = Path(sys.argv[1])
    carry_out(pickle.loads((folder / ASSIGNMENT).read_bytes()), folder, int(sys.argv[2]))
