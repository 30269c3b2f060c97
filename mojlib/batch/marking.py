"""Grades a plan: every player on every task, as many at once as the graders take."""

import contextvars
import hashlib
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import closing, nullcontext
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import islice
from os import PathLike
from typing import Any

from mojlib.batch.edits import Edit, Kind
from mojlib.batch.examiner import Examiner
from mojlib.batch.handin import Handin
from mojlib.batch.ledger import Ledger, fingerprint
from mojlib.batch.outcome import Mark, shown
from mojlib.batch.plan import Column, Plan, check_folder
from mojlib.batch.players import Player
from mojlib.batch.results import Results
from mojlib.batch.slips import Slip
from mojlib.grading.cache import key_of
from mojlib.grading.doctor import check_sandbox
from mojlib.grading.grader import Grader, physical_cores
from mojlib.grading.job import Executor
from mojlib.grading.languages.definitions import LANGUAGES
from mojlib.grading.languages.toolchain import toolchain_identity
from mojlib.grading.preprocessor import Preprocessor
from mojlib.rules.verdicts import Verdict

OnProgress = Callable[[int, int], None]
"""Is told how many attempts are done, and of how many. What it raises stops the run."""


def grade_folder(
    folder: str | PathLike[str],
    *,
    graders: Executor | None = None,
    on_progress: OnProgress | None = None,
    regrade: bool = False,
    **options: Any,
) -> Results:
    """Check and grade an Arbiter, LemonLime or bare folder. The other keywords are those of `Options`."""
    return grade(check_folder(folder, **options), graders, on_progress=on_progress, regrade=regrade)


def grade(
    plan: Plan,
    graders: Executor | None = None,
    *,
    jobs: int | None = None,
    on_progress: OnProgress | None = None,
    regrade: bool = False,
) -> Results:
    """With no `graders`, on this machine's cores. Only what has changed is graded, unless `regrade`."""
    check_sandbox()
    with nullcontext(graders) if graders else Grader(jobs or physical_cores()) as at_work:
        marker = _Marker(plan, Examiner(at_work, Preprocessor(), plan.options.allow_pragmas), regrade)
        marks: dict[tuple[str, str], Mark] = {}
        report = on_progress or (lambda _done, _total: None)
        total = len(plan.players) * len(plan.columns)
        report(0, total)
        with closing(marker.mark_all(jobs or max(1, at_work.capacity))) as finished:
            for place, mark in finished:
                marks[place] = mark
                report(len(marks), total)
    marker.ledger.forget_old()
    return Results(plan, marks, marker.ledger)


class _Marker:
    def __init__(self, plan: Plan, examiner: Examiner, regrade: bool) -> None:
        self.ledger = Ledger()
        self._plan, self._examiner, self._regrade = plan, examiner, regrade
        self._fingerprints = {column.label: fingerprint(column.task.problem) for column in plan.columns}
        self._compiler = cache(_compiler_key)

    def mark_all(self, at_once: int) -> Generator[tuple[tuple[str, str], Mark], None, None]:
        """As they finish. Sources are read only just before their turn."""
        waiting = ((player, column) for player in self._plan.players for column in self._plan.columns)
        running: dict[Future[Mark], tuple[str, str]] = {}
        threads = ThreadPoolExecutor(at_once, "batch")
        try:
            while True:
                for player, column in islice(waiting, 2 * at_once - len(running)):
                    future = threads.submit(contextvars.copy_context().run, self._mark, player, column)
                    running[future] = (player.id, column.label)
                if not running:
                    return
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    yield running.pop(future), future.result()
        finally:
            self._examiner.preprocessor.close()
            threads.shutdown(wait=False, cancel_futures=True)

    def _mark(self, player: Player, column: Column) -> Mark:
        handin = self._plan.handin(player, column)
        key = self._key(column, handin)
        attempt = None if self._regrade else self.ledger.read(key)
        fresh = attempt is None or attempt.unsettled
        if attempt is None or fresh:
            attempt = self._examiner.examine(column.task, handin)
            self.ledger.write(key, attempt)
        sources = b"".join(part.source or b"" for part in (handin, *handin.others))
        code = b"".join(sources.split()) if handin.language else b""
        mark = Mark(
            score=attempt.result.score if attempt.result else Fraction(0),
            verdict=attempt.result.verdict if attempt.result else None,
            slips=attempt.slips,
            notes=attempt.notes,
            fixed_score=attempt.fixed_score,
            source_name=handin.name,
            likeness=hashlib.sha256(code).hexdigest()[:20] if code else "",
            fresh=fresh and handin.source is not None,
            key=key,
            work=handin.digest,
        )
        return _corrected(mark, column.task.problem.points, self._plan.edits_of(player, column))

    def _key(self, column: Column, handin: Handin) -> str:
        return key_of(
            self._fingerprints[column.label],
            self._plan.options.allow_pragmas,
            self._compiler(handin.language) if handin.language else "",
            repr(replace(handin, source=None)),
            handin.source,
            column.task.parts,
        )


def _compiler_key(language: str) -> str:
    """Changes when the language's tools or settings do."""
    return key_of(toolchain_identity(LANGUAGES[language]), repr(LANGUAGES[language]))


def _corrected(mark: Mark, points: Fraction, edits: Sequence[Edit]) -> Mark:
    """The teacher's last score holds for as long as the work is the same, and keeps its share of the points."""
    files = {edit.values["name"]: edit for edit in edits if edit.kind is Kind.SOURCE}
    replaced = (Slip("replaced", {"found": name, "reason": edit.reason}) for name, edit in files.items())
    notes = (*mark.notes, *replaced)
    scores = [edit for edit in edits if edit.kind is Kind.SCORE]
    if not scores:
        return replace(mark, notes=notes)
    given, reason = scores[-1].values, scores[-1].reason
    score = mark.fixed_score
    if "score" in given:
        score = points * Fraction(given["score"]) / Fraction(given["points"])
    if score is None or given["work"] != mark.work:
        return replace(mark, notes=(*notes, Slip("lapsed")))
    note = Slip("corrected", {"was": shown(mark.score), "score": shown(score), "reason": reason})
    verdict = None if mark.verdict is Verdict.JE else mark.verdict
    return replace(mark, score=score, verdict=verdict, notes=(*notes, note), correction=reason)
