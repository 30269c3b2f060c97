"""An open contest folder, and what is kept in memory beside it."""

import fcntl
import os
import time
from collections import Counter
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, closing, nullcontext
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Any, Self

from mojlib.contest.engine.side_jobs import SideJobs
from mojlib.grading.generate.progress import Progress
from mojlib.grading.job import Graders
from mojlib.grading.problem import Problem
from mojlib.memo import Memo
from mojlib.rules.guessing import Guesses
from mojlib.rules.refusal import Refused
from mojlib.rules.verdicts import Status
from mojlib.store.acknowledged import Acknowledged, stored_in
from mojlib.store.backups import BackupFolder
from mojlib.store.changes import ResultCache
from mojlib.store.dashboards import Dashboards
from mojlib.store.database import Database
from mojlib.store.files import Files
from mojlib.store.layout import BACKUPS, DASHBOARDS, DATABASE, FILES

KEPT_VIEW_BYTES = 96 * 2**20


class ContestState:
    def __init__(self, folder: Path, *, clock: Callable[[], float], new: bool = False) -> None:
        self.folder = folder.resolve()
        if not new and not os.access(self.folder / DATABASE, os.W_OK):
            raise Refused(
                "no_contest",
                "{folder} holds no contest that you may open. Make one with mojlib init.",
                folder=folder,
            )
        self.clock = clock
        self.uploads = self.folder / "run" / "uploads"
        self.backup_folder = cache(BackupFolder)  # by path
        with ExitStack() as resources:
            self._lock_folder(resources)
            self.files = Files(self.folder / FILES)
            self.acknowledged = resources.enter_context(closing(Acknowledged(self.folder)))
            self.database = Database(self.folder / DATABASE, self._back_up_before_migrating)
            resources.callback(self.database.close)
            self._check_nothing_is_lost()
            self._resources = resources.pop_all()
        self.topics = self.database.changes
        self.views: ResultCache[Any] = ResultCache(KEPT_VIEW_BYTES)
        self.memo = Memo()
        self.package = lru_cache(maxsize=128)(partial(self.files.read_model, Problem))
        self.graders: Graders | None = None  # set by the daemon
        self.present: Counter[str] = Counter()  # open pages, by login; replaced, never changed
        self.dashboards = Dashboards(self.folder / DASHBOARDS, partial(self.topics.touch, "dashboards"))
        self.side_jobs = SideJobs(lambda: self.clock(), self.topics.touch)
        self.guesses = Guesses()  # of passwords
        self.awaited: set[float] = set()  # the times at which some view will differ
        self.builds: dict[object, Progress] = {}  # of the packages that are being imported
        self.in_flight: dict[int, Status] = {}  # by judging; after a restart they are simply graded again

    def _lock_folder(self, resources: ExitStack) -> None:
        descriptor = os.open(self.folder, os.O_RDONLY)
        resources.callback(os.close, descriptor)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise Refused(
                "in_use",
                "Another mojlib has {folder} open. Use that one, or stop it first.",
                folder=self.folder,
            ) from None

    def _back_up_before_migrating(self, database: Database) -> None:
        (folder := self.folder / BACKUPS).mkdir(mode=0o700, exist_ok=True)
        self.backup_folder(folder).write(database, self.files, "migration", time.time())

    def _check_nothing_is_lost(self) -> None:
        with self.database.reading() as sql:
            found = stored_in(sql)
        promised = self.acknowledged.progress
        if found.event < promised.event:
            raise Refused(
                "lost_changes",
                "The database has lost its latest changes: it ends at change {event} of {events}, "
                "and at run {run} of {runs}. Bring back a backup with mojlib restore {backups} NEW, "
                "or keep what is left with mojlib restore {folder} NEW",
                event=found.event,
                events=promised.event,
                run=found.run,
                runs=max(found.run, promised.run),
                backups=self.folder / BACKUPS,
                folder=self.folder,
            )
        self.acknowledged.note(found)

    def some_graders(self) -> AbstractContextManager[Graders]:
        """The daemon's or, with no daemon, a pool for the moment."""
        from mojlib.grading.grader import physical_cores
        from mojlib.grading.pool import LocalGraders

        if self.graders and self.graders.capacity:
            return nullcontext(self.graders)
        return closing(LocalGraders(physical_cores()))

    def close(self) -> None:
        self._resources.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()
