"""Whose run is graded next. The dispatcher and each relay keep one `Usage`, and ask it."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable
from enum import IntEnum, auto
from typing import NamedTuple

HALF_LIFE_SECONDS = 120  # of the time that a team has used
LEAST_CHARGE_SECONDS = 1  # for a run that has not ended, so that cores which are free together are shared
PATIENCE_SECONDS = 60


class Priority(IntEnum):
    """A job starts only when nothing above it waits for that grader."""

    LIVE = auto()
    LATE = auto()
    PRACTICE = auto()
    REJUDGE = auto()
    AWAITED = auto()  # a side job for which someone waits, such as a try run
    BACKGROUND = auto()  # any other side job


class Share(NamedTuple):
    """Who is charged for a job. A team's practice, or a rejudge of its runs, costs it nothing in the round."""

    priority: Priority
    login: str


class Waiting(NamedTuple):
    id: int
    share: Share
    queued_at: float


class Usage:
    """The graders' time that each share has lately had."""

    def __init__(self) -> None:
        self._running: dict[int, tuple[Share, float]] = {}  # by job, with when it started
        self._past: dict[Share, tuple[float, float]] = {}  # the seconds, as of when its last job ended

    def start(self, job: int, share: Share, now: float) -> None:
        self._running[job] = share, now

    def end_all_but(self, running: Collection[int], now: float) -> None:
        for job in self._running.keys() - running:
            share, started_at = self._running.pop(job)
            self._past[share] = self._past_seconds(share, now) + now - started_at, now

    def in_order(self, waiting: Iterable[Waiting], now: float) -> list[int]:
        """By priority. Then the teams that are owed a start, and then whoever has lately used the least time.

        A team's own runs keep the order of their ids.
        """
        charged: dict[Share, float] = defaultdict(float)
        for share, started_at in self._running.values():
            charged[share] += max(now - started_at, LEAST_CHARGE_SECONDS)
        places = []
        for job in sorted(waiting):
            owed = not charged[job.share] and self._is_owed(job, now)
            used_seconds = self._past_seconds(job.share, now) + charged[job.share]
            places.append((job.share.priority, not owed, used_seconds, job.id))
            charged[job.share] += LEAST_CHARGE_SECONDS
        return [place[-1] for place in sorted(places)]

    def _is_owed(self, job: Waiting, now: float) -> bool:
        """Its team had nothing else to be graded when it came, or has been passed over for long."""
        _seconds, ended_at = self._past.get(job.share, (0, -math.inf))
        return ended_at <= max(job.queued_at, now - PATIENCE_SECONDS)

    def _past_seconds(self, share: Share, now: float) -> float:
        seconds, ended_at = self._past.get(share, (0, now))
        return seconds * math.exp2(min(0, ended_at - now) / HALF_LIFE_SECONDS)
