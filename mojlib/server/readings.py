"""The views that one look at a page reads, and the topics on which the page therefore depends."""

from collections.abc import Mapping
from itertools import chain
from typing import Any

from mojlib.contest import Contest
from mojlib.contest.engine.context import User
from mojlib.contest.engine.operations import operation_named
from mojlib.contest.engine.reading import Reading
from mojlib.rules.refusal import Refused
from mojlib.store.changes import Entry, Topic, table_topic

Key = tuple[str, str]  # a view, and its arguments

USER_TOPICS = frozenset(
    map(table_topic, ("accounts", "sessions"))
)  # for a new name or language, or a log-out


class Readings:
    def __init__(
        self, contest: Contest, user: User, as_of: int | None = None, before: "Readings | None" = None
    ) -> None:
        """A page that has had a look `before` keeps the answers that still hold, and a throttled view's last."""
        self._contest, self._user, self._allow_stale = contest, user, before is not None
        self._as_of = contest.topics.latest if as_of is None else as_of
        self._used: dict[Key, list[Entry[Any]]] = {}
        self._answers: dict[Key, Reading] = {}
        self._before = (before._used, before._answers) if before and before._user == user else ({}, {})

    def reading(self, name: str, arguments: Mapping[str, Any]) -> Reading:
        key, (used, answers) = (name, repr(arguments)), self._before
        if key not in self._answers:
            if key in answers and not any(map(self._contest.is_stale, used[key])):
                self._used[key], self._answers[key] = used[key], answers[key]
            else:
                self._answers[key] = self._call(name, arguments, self._used.setdefault(key, []))
        return self._answers[key]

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
        return USER_TOPICS.union(*(entry.topics for entry in chain(*self._used.values())))

    def are_stale(self) -> bool:
        return any(map(self._contest.is_stale, chain(*self._used.values())))
