"""An open contest folder, and the one way in to its commands and views."""

import errno
import fcntl
import os
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, nullcontext
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, Self

import duckdb

from mojlib.contest.engine.arguments import Download
from mojlib.contest.engine.context import Caller, Tx, User
from mojlib.contest.engine.operations import EVERYTHING, Operation, operation_named
from mojlib.contest.engine.topics import Reading, Topics
from mojlib.grading.job import Graders
from mojlib.grading.problem import Problem
from mojlib.i18n import use_locale
from mojlib.memo import Memo
from mojlib.rules.refusal import Refused
from mojlib.rules.verdicts import Status
from mojlib.store.backups import write_backup
from mojlib.store.database import Database
from mojlib.store.files import Files
from mojlib.store.layout import BACKUPS, DATABASE, FILES


def steady_clock(not_before: float) -> Callable[[], float]:
    """The time of day when it is made, and from then on unmoved by any change of the machine's clock."""
    offset = max(time.time(), not_before) - time.clock_gettime(time.CLOCK_BOOTTIME)
    return lambda: offset + time.clock_gettime(time.CLOCK_BOOTTIME)


class Contest:
    def __init__(self, folder: Path, *, clock: Callable[[], float] | None = None, new: bool = False) -> None:
        self.folder = folder.resolve()
        if not new and not os.access(self.folder / DATABASE, os.W_OK):
            raise Refused(
                "no_contest",
                "{folder} holds no contest that you may open. Make one with mojlib init.",
                folder=folder,
            )
        with ExitStack() as resources:
            self._lock_folder(resources)
            self.database = Database(self.folder / DATABASE, self._back_up_before_migrating)
            resources.callback(self.database.close)
            self.files = Files(self.folder / FILES)
            with self.database.reading() as sql:
                self.clock = clock or steady_clock(sql.value("SELECT max(logged_at) FROM events") or 0)
            self._resources = resources.pop_all()
        self.topics = Topics()
        self.memo = Memo()
        self.package = lru_cache(maxsize=128)(partial(self.files.read_model, Problem))
        self.graders: Graders | None = None  # set by the daemon
        self.present: Counter[str] = Counter()  # open pages, by login; replaced, never changed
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
        write_backup(database, self.folder / FILES, self.folder / BACKUPS, "migration", time.time())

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

    def call(
        self,
        user: User,
        name: str,
        arguments: Mapping[str, Any],
        as_of: int | None = None,
        *,
        patient: bool = False,
    ) -> Reading | Download:
        """Checks the role, then the arguments, and runs a command or view. Safe on any thread.

        A view may leave out changes after the one numbered `as_of`. So hundreds of requests that queued
        together share one reading, however fast changes come. A `patient` caller, who will ask again,
        also takes a costly reading for a little while after it has gone out of date.
        """
        operation = operation_named(name)
        operation.permit(user.role)
        values = operation.validate(arguments)
        with use_locale(user.locale), _naming_a_full_disk():
            if not operation.writes:
                return self._read(
                    user, operation, values, self.topics.latest if as_of is None else as_of, patient
                )
            caller = Caller(self, user, _topics(operation, user, values))
            if operation.slow:
                return _sendable(operation, operation.function(caller, **values))
            with caller.writing() as tx:
                return _sendable(operation, operation.function(tx, **values))

    def followed(self, user: User, name: str, arguments: Mapping[str, Any]) -> list[str]:
        """The topics on which a view depends."""
        operation = operation_named(name)
        operation.permit(user.role)
        if operation.writes:
            raise Refused("not_a_view", "{name} is a command. Only views can be watched.", name=name)
        return _topics(operation, user, operation.validate(arguments))

    def _read(
        self, user: User, operation: Operation, values: dict[str, Any], as_of: int, patient: bool
    ) -> Reading | Download:
        if operation.shared:
            user = User("", "", user.role, user.locale)
        key = (operation.name, repr(values), user.role, user.login, user.locale)
        if kept := self.topics.recall(key):
            followed = [EVERYTHING] if patient and kept.is_resting else _topics(operation, user, values)
            if kept.as_of >= min(as_of, self.topics.last_change(followed)):
                return kept
        latest = self.topics.latest  # first, so that a change that races the reading leaves it stale
        started = time.thread_time()
        found = self.database.read(lambda sql: operation.function(Tx(sql, self, user), **values))
        if isinstance(result := _sendable(operation, found), Reading):
            self.topics.keep(key, result, latest, time.thread_time() - started)
        return result


@contextmanager
def _naming_a_full_disk() -> Iterator[None]:
    try:
        yield
    except (OSError, duckdb.Error) as error:
        if os.strerror(errno.ENOSPC) not in str(error):
            raise
        raise Refused(
            "disk_full", "The contest's disk is full, so nothing was stored. Tell the staff, then try again."
        ) from error


def _topics(operation: Operation, user: User, values: dict[str, Any]) -> list[str]:
    names = {"login": user.login, "role": user.role} | values
    return [topic.format_map(names) for topic in operation.topics]


def _sendable(operation: Operation, result: object) -> Reading | Download:
    return result if isinstance(result, Download) else Reading(result, as_is=operation.as_is)
