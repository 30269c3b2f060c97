"""All the machines of a contest as one set of graders. Workers come and go while it runs."""

import threading
import time
from collections import Counter, deque
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial

from mojlib.cluster.machine import Lost, Machine, OnStatus, Profile
from mojlib.grading.grader import stopped_result
from mojlib.grading.job import Job, Result
from mojlib.grading.needs import languages_of
from mojlib.rules.verdicts import Verdict


@dataclass(frozen=True)
class Seat:
    """A machine that is here, or was."""

    profile: Profile
    languages: frozenset[str]
    since: float
    lost: bool = False


@dataclass(frozen=True)
class _Errand:
    job: Job
    on_status: OnStatus | None
    future: Future[Result]


class Fleet:
    """The dispatcher places submissions on the `machines` itself. `submit` is for all other work.

    Each of the two gives a machine at most one job for each core, so neither can crowd the other out.
    """

    def __init__(self) -> None:
        self.resources = ExitStack()
        self.on_change: Callable[[], None] = lambda: None
        self._lock = threading.Lock()
        self._joined: dict[Machine, float] = {}  # replaced, never changed
        self._lost: dict[str, Seat] = {}
        self._errands: deque[_Errand] = deque()
        self._running: Counter[Machine] = Counter()

    @property
    def machines(self) -> list[Machine]:
        """Those that can take work."""
        return [machine for machine in self._joined if machine.languages]

    @property
    def capacity(self) -> int:
        return sum(machine.profile.cores for machine in self._joined)

    @property
    def languages(self) -> frozenset[str]:
        return frozenset(language for machine in self._joined for language in machine.languages)

    def seats(self) -> list[Seat]:
        with self._lock:
            here = [Seat(each.profile, each.languages, since) for each, since in self._joined.items()]
            names = {seat.profile.name for seat in here}
            return here + [seat for name, seat in self._lost.items() if name not in names]

    def join(self, machine: Machine) -> None:
        """Again each time that its profile changes."""
        with self._lock:
            self._joined = self._joined | {machine: self._joined.get(machine, time.time())}
            self._lost.pop(machine.profile.name, None)
        self._changed()

    def part(self, machine: Machine, *, lost: bool) -> None:
        with self._lock:
            self._joined = {each: since for each, since in self._joined.items() if each is not machine}
            if lost:
                self._lost[machine.profile.name] = Seat(machine.profile, machine.languages, time.time(), True)
        self._changed()

    def submit(self, job: Job, on_status: OnStatus | None = None) -> Future[Result]:
        errand = _Errand(job, on_status, Future())
        errand.future.set_running_or_notify_cancel()
        with self._lock:
            self._errands.append(errand)
        self._place()
        return errand.future

    def close(self) -> None:
        with self._lock:
            self._joined = {}
        self._place()
        self.resources.close()

    def _changed(self) -> None:
        self._place()
        self.on_change()

    def _place(self) -> None:
        while placed := self._next_placed():
            errand, machine = placed
            if machine is None:
                errand.future.set_result(stopped_result())
            else:
                future = machine.submit(errand.job, errand.on_status)
                future.add_done_callback(partial(self._finish, errand, machine))

    def _next_placed(self) -> tuple[_Errand, Machine | None] | None:
        """If no machine has the languages, any will do: its judge error then says what is missing."""
        with self._lock:
            if not self._errands:
                return None
            if not self._joined:
                return self._errands.popleft(), None
            needed = languages_of(self._errands[0].job) & self.languages
            able = [each for each in self.machines if needed <= each.languages] or list(self._joined)
            machine = max(able, key=self._free_cores)
            if self._free_cores(machine) <= 0:
                return None
            self._running[machine] += 1
            return self._errands.popleft(), machine

    def _free_cores(self, machine: Machine) -> int:
        return machine.profile.cores - self._running[machine]

    def _finish(self, errand: _Errand, machine: Machine, done: Future[Result]) -> None:
        lost = done.cancelled() or isinstance(done.exception(), Lost)
        with self._lock:
            self._running -= Counter([machine])
            if lost:
                self._errands.appendleft(errand)
        if not lost:
            error = done.exception()
            errand.future.set_result(Result(Verdict.JE, message=repr(error)) if error else done.result())
        self._place()
