"""Work for the graders that changes no verdict, such as a try run. It gets only a core that no judging wants.

Side jobs and their results are kept in memory alone: after a restart, people ask again.
"""

import threading
from collections.abc import Callable, Collection, Hashable
from dataclasses import dataclass, field, replace
from enum import StrEnum
from itertools import count
from typing import Any, Generic, TypeVar

from mojlib.grading.job import Grade
from mojlib.rules.fairness import Share, Usage, Waiting
from mojlib.rules.refusal import Refused
from mojlib.store.changes import Topic

T = TypeVar("T")

MAX_WAITING = 200
MAX_KEPT = 3000


class SideState(StrEnum):
    WAITING = "waiting"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"  # by our fault


@dataclass(frozen=True)
class SideJob(Generic[T]):
    key: Hashable  # it takes the place of an earlier one with this key
    share: Share
    work: Callable[[Grade], T] | None  # it has a core until it returns, and is dropped then
    languages: Collection[str] = ()  # those that the core's node must have
    subject: Any = None  # whatever its views need to say what it is about
    state: SideState = SideState.WAITING
    result: T | None = None
    id: int = field(default=0, kw_only=True)
    queued_at: float = field(default=0, kw_only=True)

    @property
    def is_over(self) -> bool:
        return self.state in (SideState.DONE, SideState.FAILED)


def side_topic(key: Hashable) -> Topic:
    return "side", key


class SideJobs:
    """Safe on any thread. A view that calls `get` must follow the key's `side_topic`."""

    def __init__(self, clock: Callable[[], float], touch: Callable[..., None]) -> None:
        self._clock, self._touch = clock, touch
        self._lock = threading.Lock()
        self._ids = count(1)
        self._jobs: dict[Hashable, SideJob[Any]] = {}  # the oldest first
        self._usage = Usage()
        self._running: set[int] = set()

    def get(self, key: Hashable) -> SideJob[Any] | None:
        return self._jobs.get(key)

    def unfinished(self) -> list[SideJob[Any]]:
        with self._lock:
            return [each for each in self._jobs.values() if not each.is_over]

    def add(self, job: SideJob[Any]) -> int:
        """Returns its id. Long work goes in slices, each of which adds the next under the same key."""
        if len(self.unfinished()) >= MAX_WAITING:
            raise Refused("throttled", "The graders have too much to do. Try again in a minute.")
        with self._lock:
            self._jobs.pop(job.key, None)
            self._jobs[job.key] = job = replace(job, id=next(self._ids), queued_at=self._clock())
            if len(self._jobs) > MAX_KEPT:
                del self._jobs[next(key for key, each in self._jobs.items() if each.is_over)]
        self._touch(side_topic(job.key), "jobs")
        return job.id

    def start_next(self, languages: Collection[str]) -> SideJob[Any] | None:
        """The one whose turn it is on a node with these languages. It must then be given to `run`."""
        with self._lock:
            able = {
                each.id: each
                for each in self._jobs.values()
                if each.state is SideState.WAITING and all(one in languages for one in each.languages)
            }
            if not able:
                return None
            now, waiting = self._clock(), (Waiting(id, job.share, job.queued_at) for id, job in able.items())
            job = able[self._usage.in_order(waiting, now)[0]]
            self._usage.start(job.id, job.share, now)
            self._running.add(job.id)
            self._jobs[job.key] = replace(job, state=SideState.RUNNING)
        self._touch(side_topic(job.key))
        return job

    def run(self, job: SideJob[Any], grade: Grade, retried: tuple[type[Exception], ...] = ()) -> None:
        """After an error that is `retried` it waits again. Any other fails it, and is raised."""
        assert job.work
        outcome = replace(job, state=SideState.FAILED, work=None)
        try:
            outcome = replace(outcome, state=SideState.DONE, result=job.work(grade))
        except retried:
            outcome = job
        finally:
            with self._lock:
                self._running.remove(job.id)
                self._usage.end_all_but(self._running, self._clock())
                if self._jobs.get(job.key, job).id == job.id:
                    self._jobs[job.key] = outcome
            self._touch(side_topic(job.key))
