"""The views that one look at a page reads, and the topics on which the page therefore depends."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from mojlib.contest import Contest
from mojlib.contest.engine.context import User
from mojlib.contest.engine.operations import operation_named
from mojlib.contest.engine.reading import Reading
from mojlib.rules.refusal import Refused
from mojlib.store.changes import Entry, Topic, table_topic

Key = tuple[str, str]  # a view, and its arguments

USER_TOPICS = frozenset(map(table_topic, ("accounts", "sessions")))
"""For a new name or language, or a log-out."""


@dataclass(slots=True)
class _Read:
    entries: list[Entry[Any]] = field(default_factory=list)  # of the cache of views
    answer: Reading | None = None  # None if it was refused


class Readings:
    def __init__(
        self, contest: Contest, user: User, as_of: int | None = None, before: "Readings | None" = None
    ) -> None:
        """A page that has had a look `before` keeps the answers that still hold, and a throttled view's last."""
        self._contest, self._user, self._allow_stale = contest, user, before is not None
        self._as_of = contest.topics.latest if as_of is None else as_of
        self._read: dict[Key, _Read] = {}
        self._before = before._read if before and before._user == user else {}

    def reading(self, name: str, arguments: Mapping[str, Any]) -> Reading:
        key = name, repr(arguments)
        if key not in self._read:
            earlier = self._before.get(key)
            self._read[key] = (
                earlier if earlier and earlier.answer and not self._is_stale(earlier) else _Read()
            )
        read = self._read[key]
        read.answer = read.answer or self._call(name, arguments, read.entries)
        return read.answer

    def _is_stale(self, read: _Read) -> bool:
        return any(map(self._contest.is_stale, read.entries))

    def _call(self, name: str, arguments: Mapping[str, Any], used: list[Entry[Any]]) -> Reading:
        operation = operation_named(name)
        operation.permit(self._user.role)
        if operation.writes:
            raise Refused("not_a_view", "{name} is a command. Only views can be watched.", name=name)
        result = self._contest.call(
            self._user, name, arguments, self._as_of, allow_stale=self._allow_stale, used=used
        )
        if not isinstance(result, Reading):
            raise Refused("not_a_view", "{name} is a download, and cannot be watched.", name=name)
        return result

    def value(self, name: str, arguments: Mapping[str, Any]) -> Any:
        return self.reading(name, arguments).value

    @property
    def topics(self) -> frozenset[Topic]:
        return USER_TOPICS.union(*(entry.topics for read in self._read.values() for entry in read.entries))

    def are_stale(self) -> bool:
        return any(map(self._is_stale, self._read.values()))
