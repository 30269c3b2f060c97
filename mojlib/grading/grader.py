"""Grades jobs in this process, with one thread and one slot for each core that it may use."""

import os
import threading
import traceback
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Self

from mojlib.grading.assessment import Assessment, Task
from mojlib.grading.build import CompileError
from mojlib.grading.job import Job, OnStatus, Result
from mojlib.grading.messages import worded, wording_of
from mojlib.grading.slot import GradingError, Slot, Workspace
from mojlib.rules.refusal import Refused
from mojlib.rules.verdicts import Verdict
from mojlib.sandbox.runs import SandboxError


def physical_cores() -> int:
    """Two programs on the two threads of one core would slow each other, and be timed for it."""
    cpus = os.sched_getaffinity(0)
    try:
        return len(
            {Path(f"/sys/devices/system/cpu/cpu{n}/topology/thread_siblings").read_text() for n in cpus}
        )
    except OSError:
        return len(cpus)


@dataclass(eq=False)
class _Entry:
    assessment: Assessment
    future: Future[Result]
    running: int = 0


class Grader:
    """Jobs start in order, one to a core. A core with no job of its own takes tests from another's."""

    def __init__(self, workers: int) -> None:
        self.capacity = workers
        self.workspace = Workspace()
        self._changed = threading.Condition()
        self._entries: deque[_Entry] = deque()
        self._busy = 0  # tasks that are running, apart from those that wait to run alone
        self._wanting_quiet = 0
        self._closed = False
        self._threads = [threading.Thread(target=self._work, daemon=True) for _worker in range(workers)]
        for thread in self._threads:
            thread.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    def submit(self, job: Job, on_status: OnStatus | None = None) -> Future[Result]:
        entry = _Entry(Assessment(job, on_status or (lambda _status: None), self._alone), Future())
        entry.future.set_running_or_notify_cancel()
        with self._changed:
            if self._closed:
                entry.future.set_result(stopped_result())
            else:
                self._entries.append(entry)
                self._changed.notify_all()
        return entry.future

    def grade_all(self, jobs: Iterable[Job]) -> Iterator[Result]:
        """In the order given. It reads only a little ahead, so memory does not grow with their number."""
        futures: deque[Future[Result]] = deque()
        for job in jobs:
            futures.append(self.submit(job))
            if len(futures) > 16 * self.capacity:
                yield futures.popleft().result()
        while futures:
            yield futures.popleft().result()

    def close(self) -> None:
        """Unfinished jobs get JE."""
        with self._changed:
            self._closed = True
            unfinished, self._entries = self._entries, deque()
            self._changed.notify_all()
        for entry in unfinished:
            entry.assessment.result = stopped_result()
            entry.future.set_result(stopped_result())
        self.workspace.closing.set()
        for thread in self._threads:
            thread.join()

    def _work(self) -> None:
        slot, entry = Slot(self.workspace), None
        while taken := self._take(slot, entry):
            entry, task = taken
            if failure := _attempt(task, slot):
                entry.assessment.result = entry.assessment.result or failure
            with self._changed:
                self._busy -= 1
                entry.running -= 1
                result = entry.assessment.result if entry in self._entries else None
                if result:
                    self._entries.remove(entry)
                self._changed.notify_all()
            if result:
                entry.future.set_result(result)
        slot.close()

    def _take(self, slot: Slot, last: _Entry | None) -> tuple[_Entry, Task] | None:
        with self._changed:
            while not self._closed:
                started = () if self._wanting_quiet else islice(self._entries, self.capacity)
                for entry in sorted(started, key=lambda entry: (entry.running, entry is not last)):
                    if task := entry.assessment.next_task(slot, entry.running):
                        entry.running += 1
                        self._busy += 1
                        return entry, task
                self._changed.wait()
            return None

    @contextmanager
    def _alone(self) -> Iterator[None]:
        """Inside a task: lets the other tasks end, and starts none meanwhile."""
        with self._changed:
            self._wanting_quiet += 1
            self._busy -= 1
            self._changed.wait_for(lambda: self._busy == 0)
            self._busy += 1
        try:
            yield
        finally:
            with self._changed:
                self._wanting_quiet -= 1


def _judge_error(message: str) -> Result:
    return Result(Verdict.JE, message=message, wording=wording_of(message))


def stopped_result() -> Result:
    return _judge_error(worded("The grader stopped before it had finished."))


def _attempt(task: Task, slot: Slot, tries: int = 2) -> Result | None:
    """The job's result, if this task ends it early."""
    try:
        task(slot)
    except CompileError as error:
        return Result(Verdict.CE, compiler_output=str(error), compiler_wording=wording_of(str(error)))
    except SandboxError as error:
        slot.close()
        if tries > 1 and not slot.workspace.closing.is_set():
            return _attempt(task, slot, tries - 1)
        return _judge_error(worded("The sandbox failed: {error}", error=error))
    except Refused as refusal:
        return _judge_error(worded(refusal.template, **refusal.values))
    except (GradingError, OSError) as error:
        slot.close()
        return _judge_error(str(error))
    except Exception:
        slot.close()
        return _judge_error(traceback.format_exc())
    return None
