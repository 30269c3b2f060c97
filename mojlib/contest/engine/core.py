"""The one way in to a contest's commands and views, and the cache of views."""

import errno
import os
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar, cast

import duckdb

from mojlib.contest.engine.arguments import Download
from mojlib.contest.engine.context import DAEMON, Caller, Tx, User
from mojlib.contest.engine.operations import EVERYTHING, Operation, operation_named
from mojlib.contest.engine.reading import Reading
from mojlib.contest.engine.round import left_out_teams, virtual_logins
from mojlib.contest.engine.state import ContestState
from mojlib.contest.engine.timekeeping import SteadyClock, take_up_time
from mojlib.i18n import use_locale
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import Role
from mojlib.store.changes import Entry, table_topic
from mojlib.store.transaction import Sql

T = TypeVar("T")
BEFORE_LOGIN = ("overview", "operations")  # all that is public while the board is private
COSTLY_SECONDS = 0.01
THROTTLE_FACTOR = 12  # so that no one view takes more than a thirteenth of the daemon
NEVER_THROTTLED = (EVERYTHING, *map(table_topic, ("settings", "rounds", "problems")))
ENTRY_BYTES, TOPIC_BYTES = 2000, 100  # roughly


class Contest(ContestState):
    def __init__(self, folder: Path, *, clock: Callable[[], float] | None = None, new: bool = False) -> None:
        super().__init__(folder, clock=clock or SteadyClock(), new=new)
        try:
            if clock is None:
                with Caller(self).writing() as tx:
                    take_up_time(tx)
        except BaseException:
            self.close()
            raise

    def call(
        self,
        user: User,
        name: str,
        arguments: Mapping[str, Any],
        as_of: int | None = None,
        *,
        allow_stale: bool = False,
        used: list[Entry[Any]] | None = None,
    ) -> Reading | Download:
        """Checks the role, then the arguments, and runs a command or view. Safe on any thread.

        A view may leave out changes after the one numbered `as_of`. So hundreds of requests that queued
        together share one reading, however fast changes come. A caller who will ask again can `allow_stale`
        answers of a throttled view. What a view read is added to `used`, even if it then refused.
        """
        operation = operation_named(name)
        operation.permit(user.role)
        values = operation.validate(arguments)
        with use_locale(user.locale), _naming_a_full_disk():
            if not operation.writes:
                as_of = self.topics.latest if as_of is None else as_of
                return self._view(user, operation, values, as_of, allow_stale, [] if used is None else used)
            caller = Caller(self, user)
            if operation.slow:
                return _sendable(operation, operation.function(caller, **values))
            with caller.writing() as tx:
                return _sendable(operation, operation.function(tx, **values))

    def cached(self, function: Callable[[Tx], T]) -> T:
        """The daemon's own small reading, kept as a view is. The result is shared, so never change it."""
        return cast(T, self._kept(function).value)

    def _kept(self, function: Callable[[Tx], object]) -> Entry[Any]:
        entry = self.views.get(function)
        if entry is None or self.is_stale(entry):
            entry = Entry(None, set(), self.topics.latest, ENTRY_BYTES)
            self._compute(entry, DAEMON, function)
            self.views.put(function, entry)
        return entry

    def is_stale(self, entry: Entry[Any]) -> bool:
        return entry.as_of < self.topics.latest and entry.as_of < self.topics.last_change(entry.topics)

    def _view(
        self,
        user: User,
        operation: Operation,
        values: dict[str, Any],
        as_of: int,
        allow_stale: bool,
        used: list[Entry[Any]],
    ) -> Reading | Download:
        shared, left_out = operation.shared, user.left_out
        if user.role is Role.TEAM:  # teams share a view only with those that are in the same rounds
            used.append(teams := self._kept(_left_out_and_virtual))
            left_out_by_login, virtual = teams.value
            left_out = left_out_by_login.get(user.login, frozenset())
            shared = shared and user.login not in virtual  # on its own clock, it shares with nobody
        login, name, session = ("", "", "") if shared else (user.login, user.name, user.session)
        key = operation.name, repr(values), user.role, login, name, user.locale, left_out
        if kept := self.views.get(key):
            throttled = allow_stale and time.monotonic() < kept.value.refresh_at
            topics = NEVER_THROTTLED if throttled else kept.topics
            if kept.as_of >= as_of or kept.as_of >= self.topics.last_change(topics):
                used.append(kept)
                return cast(Reading, kept.value)
        used.append(entry := Entry[Any](None, set(operation.follows), self.topics.latest))
        started = time.thread_time()
        reader = User(login, name, user.role, user.locale, session, left_out)
        self._compute(entry, reader, lambda tx: _permitted_view(operation, tx, values))
        entry.value = result = _sendable(operation, entry.value)
        if isinstance(result, Reading):
            result.cpu_seconds = time.thread_time() - started
            cost = min(result.cpu_seconds, kept.value.cpu_seconds if kept else 0)  # one may be slow by chance
            pause = cost * THROTTLE_FACTOR if cost > COSTLY_SECONDS else 0
            result.refresh_at = time.monotonic() + max(pause, operation.refresh_seconds)
            entry.size = result.size + ENTRY_BYTES + TOPIC_BYTES * len(entry.topics)
            self.views.put(key, entry)
        return result

    def _compute(self, entry: Entry[Any], user: User, function: Callable[[Tx], object]) -> None:
        """The entry was dated before this, so a change that races the reading leaves it stale."""

        def work(sql: Sql) -> None:
            try:
                entry.value = function(Tx(sql, self, user))
            finally:
                entry.topics = sql.transaction.read.union(entry.topics)

        self.database.read(work)


def _left_out_and_virtual(tx: Tx) -> tuple[Mapping[str, frozenset[int]], set[str]]:
    return left_out_teams(tx), virtual_logins(tx)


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


def _permitted_view(operation: Operation, tx: Tx, values: dict[str, Any]) -> object:
    if tx.user.role is Role.PUBLIC and operation.name not in BEFORE_LOGIN and tx.settings.private_board:
        raise Refused("login_required", "Log in first.")
    return operation.function(tx, **values)


def _sendable(operation: Operation, result: object) -> Reading | Download:
    return result if isinstance(result, Download) else Reading(result, as_is=operation.as_is)
