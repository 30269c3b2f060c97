"""Grading a batch on the contest's graders, one batch at a time."""

import json
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from mojlib.batch import Results, grade
from mojlib.contest.batches.stored import (
    find_batch,
    request_and_edits,
    store_downloads,
    summarise,
)
from mojlib.contest.batches.work import store_work
from mojlib.contest.engine.context import Caller
from mojlib.contest.engine.lookups import live_rounds
from mojlib.contest.engine.state import ContestState
from mojlib.i18n import _
from mojlib.rules.clock import Phase
from mojlib.rules.refusal import Refused

TOPIC = "batches"
NEWS_SECONDS = 0.5


@dataclass
class Progress:
    batch: int
    done: int = 0
    total: int = 0
    stopping: bool = False
    told_at: float = 0.0

    def refusal(self) -> Refused:
        return Refused("batch_running", "Batch {batch} is being graded. Wait, or stop it.", batch=self.batch)


_running: WeakKeyDictionary[ContestState, Progress] = WeakKeyDictionary()
_starting = threading.Lock()


def progress_of(contest: ContestState, batch: int) -> Progress | None:
    progress = _running.get(contest)
    return progress if progress and progress.batch == batch else None


@contextmanager
def reserved(caller: Caller, batch: int) -> Iterator[Progress]:
    """Meanwhile nobody else grades or changes a batch."""
    contest = caller.contest
    with caller.reading() as tx:
        find_batch(tx, batch)
    with _starting:
        if other := _running.get(contest):
            raise other.refusal()
        progress = _running[contest] = Progress(batch)
    contest.topics.touch(TOPIC)
    try:
        yield progress
    finally:
        del _running[contest]
        contest.topics.touch(TOPIC)


def grade_stored(caller: Caller, progress: Progress, *, regrade: bool = False) -> Results:
    """Reads the folder as it is now, grades what has changed, and stores the outcome."""
    contest = caller.contest
    with _noting_failure(caller, progress):
        request, edits = request_and_edits(caller, progress.batch)
        with caller.reading() as tx:
            teams_at_work = any(
                each.phase(tx.now) is Phase.RUNNING for each in live_rounds(tx) if not each.homework
            )
        plan = request.plan(caller, edits)
        with contest.some_graders() as graders:

            def on_progress(done: int, total: int) -> None:
                if progress.stopping or not graders.capacity:
                    raise Refused("batch_stopped", "Grading was stopped. Grade it again to resume.")
                progress.done, progress.total = done, total
                if time.monotonic() - progress.told_at > NEWS_SECONDS or done == total:
                    progress.told_at = time.monotonic()
                    contest.topics.touch(TOPIC)

            jobs = max(1, graders.capacity // 2 if teams_at_work else graders.capacity)
            results = grade(plan, graders, jobs=jobs, on_progress=on_progress, regrade=regrade)
        outcome = {
            "summary_digest": contest.files.put(summarise(plan, results)),
            "downloads": json.dumps(store_downloads(contest.files, results)),
            "work_digest": store_work(contest.files, results),
            "failure": "",
        }
        with caller.writing() as tx:
            tx.update("batches", progress.batch, title=plan.title, graded_at=tx.now, **outcome)
            tx.log("batch_graded", batch=progress.batch)
    return results


@contextmanager
def _noting_failure(caller: Caller, progress: Progress) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        graders = caller.contest.graders
        if graders is None or graders.capacity:  # otherwise the daemon is on its way out
            failure = error.sentence(_) if isinstance(error, Refused) else repr(error)
            with caller.writing() as tx:
                tx.update("batches", progress.batch, failure=failure)
        raise
