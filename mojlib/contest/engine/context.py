"""What an operation is given: who asks, the time, and one transaction."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pydantic_core import to_json

from mojlib.contest.engine.settings import Settings, load_settings
from mojlib.record import Record
from mojlib.rules.roles import JURY, Role
from mojlib.store.acknowledged import Progress
from mojlib.store.transaction import Sql
from mojlib.validation import refusing_invalid

if TYPE_CHECKING:
    from mojlib.contest.engine.core import Contest


@dataclass(frozen=True)
class User:
    login: str
    name: str
    role: Role
    locale: str = "en"
    session: str = ""  # the id of the login in use


DAEMON = User("", "", Role.ADMIN)
OWNER = User("admin.admin", "Administrator", Role.ADMIN)


def topics_of(run: Record, *, team: bool = True) -> list[str]:
    """For a change in a run, which the jury's lists may show, and perhaps its team's."""
    return ["runs", f"run:{run.id}", *[f"team:{run.login}"] * team, *(f"runs:{role}" for role in JURY)]


class Tx(Sql):
    def __init__(self, sql: Sql, contest: "Contest", user: User) -> None:
        super().__init__(sql.transaction)
        self.contest = contest
        self.files = contest.files
        self.user = user
        self.now = contest.clock()
        self.touched: set[str] = set()
        self.progress = Progress()
        self._settings: Settings | None = None

    @property
    def settings(self) -> Settings:
        self._settings = self._settings or load_settings(self)
        return self._settings

    def change_settings(self, /, **changes: object) -> None:
        with refusing_invalid():
            self._settings = Settings.model_validate(dict(self.settings) | changes)
        values = self.settings.model_dump(mode="json", include=set(changes))
        for key, value in values.items():
            self.run("INSERT OR REPLACE INTO settings VALUES (?, ?)", key, json.dumps(value))
        self.log("settings", **values)

    def touch(self, *topics: str) -> None:
        self.touched.update(topics)

    def touch_run(self, run: Record) -> None:
        self.touch(*topics_of(run))

    def log(self, kind: str, submission: int | None = None, /, **details: object) -> None:
        [(event,)] = self.run(
            "INSERT INTO events (logged_at, actor, kind, submission_id, details) VALUES (?, ?, ?, ?, ?) RETURNING id",
            *(self.now, self.user.login, kind, submission, to_json(details).decode()),
        ).fetchall()
        self.progress = Progress(event, max(self.progress.run, submission or 0))


@dataclass(frozen=True)
class Caller:
    """Someone who has yet to open a transaction."""

    contest: "Contest"
    user: User = DAEMON
    touches: Iterable[str] = ()

    @contextmanager
    def reading(self) -> Iterator[Tx]:
        with self.contest.database.reading() as sql:
            yield Tx(sql, self.contest, self.user)

    @contextmanager
    def writing(self) -> Iterator[Tx]:
        with self.contest.database.writing() as sql:
            yield (tx := Tx(sql, self.contest, self.user))
        self.contest.acknowledged.note(tx.progress)
        self.contest.topics.touch(*self.touches, *tx.touched)
