"""An open contest folder, and the one way in to its commands and views."""

import errno
import fcntl
import os
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, nullcontext
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Any, Self

import duckdb

from mojlib.contest.engine.arguments import Download
from mojlib.contest.engine.context import Caller, Tx, User
from mojlib.contest.engine.operations import EVERYTHING, Operation, operation_named
from mojlib.contest.engine.timekeeping import SteadyClock, take_up_time
from mojlib.contest.engine.topics import Reading, Topics
from mojlib.grading.job import Graders
from mojlib.grading.problem import Problem
from mojlib.i18n import use_locale
from mojlib.memo import Memo
from mojlib.rules.guessing import Guesses
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import Role
from mojlib.rules.verdicts import Status
from mojlib.store.acknowledged import Acknowledged, Progress
from mojlib.store.backups import BackupFolder
from mojlib.store.database import Database
from mojlib.store.files import Files
from mojlib.store.layout import BACKUPS, DATABASE, FILES

BEFORE_LOGIN = ("overview", "operations")  # all that is public while the board is private


class Contest:
    def __init__(self, folder: Path, *, clock: Callable[[], float] | None = None, new: bool = False) -> None:
        self.folder = folder.resolve()
        if not new and not os.access(self.folder / DATABASE, os.W_OK):
            raise Refused(
                "no_contest",
                "{folder} holds no contest that you may open. Make one with mojlib init.",
                folder=folder,
            )
        self.clock = clock or SteadyClock()
        self.topics = Topics()
        self.backup_folder = cache(BackupFolder)  # by path
        with ExitStack() as resources:
            self._lock_folder(resources)
            self.files = Files(self.folder / FILES)
            self.acknowledged = resources.enter_context(closing(Acknowledged(self.folder)))
            self.database = Database(self.folder / DATABASE, self._back_up_before_migrating)
            resources.callback(self.database.close)
            self._check_nothing_is_lost()
            if clock is None:
                with Caller(self).writing() as tx:
                    take_up_time(tx)
            self._resources = resources.pop_all()
        self.memo = Memo()
        self.package = lru_cache(maxsize=128)(partial(self.files.read_model, Problem))
        self.graders: Graders | None = None  # set by the daemon
        self.present: Counter[str] = Counter()  # open pages, by login; replaced, never changed
        self.guesses = Guesses()  # of passwords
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
            found = Progress(
                *(sql.value(f"SELECT max(id) FROM {table}") or 0 for table in ("events", "submissions"))
            )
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
        found = self.database.read(lambda sql: _view(operation, Tx(sql, self, user), values))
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


def _view(operation: Operation, tx: Tx, values: dict[str, Any]) -> object:
    if tx.user.role is Role.PUBLIC and operation.name not in BEFORE_LOGIN and tx.settings.private_board:
        raise Refused("login_required", "Log in first.")
    return operation.function(tx, **values)


def _topics(operation: Operation, user: User, values: dict[str, Any]) -> list[str]:
    names = {"login": user.login, "role": user.role} | values
    return [topic.format_map(names) for topic in operation.topics]


def _sendable(operation: Operation, result: object) -> Reading | Download:
    return result if isinstance(result, Download) else Reading(result, as_is=operation.as_is)
