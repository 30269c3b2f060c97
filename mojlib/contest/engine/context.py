"""What an operation is given: who asks, the time, and one transaction."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from pydantic_core import to_json

from mojlib.contest.engine.settings import Settings, load_settings
from mojlib.contest.engine.state import ContestState
from mojlib.rules.roles import Role
from mojlib.store.acknowledged import written_by
from mojlib.store.changes import Topic
from mojlib.store.transaction import Sql
from mojlib.validation import refusing_invalid


@dataclass(frozen=True)
class User:
    login: str
    name: str
    role: Role
    locale: str = "en"
    session: str = ""  # the id of the login in use
    left_out: frozenset[int] | None = None  # the rounds that a team is not in, where they are known already


DAEMON = User("", "", Role.ADMIN)
OWNER = User("admin.admin", "Administrator", Role.ADMIN)


def time_topic(time: float) -> Topic:
    return "at", time


class Tx(Sql):
    def __init__(self, sql: Sql, contest: ContestState, user: User) -> None:
        super().__init__(sql.transaction)
        self.contest = contest
        self.files = contest.files
        self.user = user
        self.now = contest.clock()
        self._settings: Settings | None = None

    @property
    def settings(self) -> Settings:
        self._settings = self._settings or load_settings(self)
        return self._settings

    def is_before(self, time: float) -> bool:
        """If so, a view that asked is computed again when that time comes."""
        if self.now < time:
            self.follow(time_topic(time))
            self.contest.awaited.add(time)
        return self.now < time

    def change_settings(self, /, **changes: object) -> None:
        with refusing_invalid():
            self._settings = Settings.model_validate(dict(self.settings) | changes)
        values = self.settings.model_dump(mode="json", include=set(changes))
        for key, value in values.items():
            self.run("INSERT OR REPLACE INTO settings VALUES (?, ?)", key, json.dumps(value))
        self.log("settings", **values)

    def log(self, kind: str, submission: int | None = None, /, **details: object) -> None:
        row = {"logged_at": self.now, "actor": self.user.login, "kind": kind, "submission_id": submission}
        self.insert("events", **row, details=to_json(details).decode())


@dataclass(frozen=True)
class Caller:
    """Someone who has yet to open a transaction."""

    contest: ContestState
    user: User = DAEMON

    @contextmanager
    def reading(self) -> Iterator[Tx]:
        with self.contest.database.reading() as sql:
            yield Tx(sql, self.contest, self.user)

    @contextmanager
    def writing(self) -> Iterator[Tx]:
        with self.contest.database.writing() as sql:
            yield Tx(sql, self.contest, self.user)
            progress = written_by(sql)
        self.contest.acknowledged.note(progress)
