"""The views that one page reads, and the topics on which it therefore depends."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from mojlib.contest import Contest
from mojlib.contest.engine.context import User
from mojlib.contest.engine.operations import EVERYTHING
from mojlib.contest.engine.topics import Reading
from mojlib.rules.refusal import Refused


class _Held(NamedTuple):
    reading: Reading
    topics: list[str]


class Readings:
    """For one look at a page. Given those of the look before, it reads again only what may have changed."""

    def __init__(
        self, contest: Contest, user: User, as_of: int | None = None, before: "Readings | None" = None
    ) -> None:
        self._contest, self._user = contest, user
        self._as_of = contest.topics.latest if as_of is None else as_of
        self._patient = before is not None
        self._before: dict[tuple[str, str], _Held] = before._held if before and before._user == user else {}
        self._held: dict[tuple[str, str], _Held] = {}
        self.topics = {EVERYTHING}

    def reading(self, name: str, arguments: Mapping[str, Any]) -> Reading:
        key = name, repr(arguments)
        if key not in self._held:
            held = self._before.get(key)
            topics = held.topics if held else self._contest.followed(self._user, name, arguments)
            self.topics.update(topics)
            self._held[key] = (
                held if held and not self._is_behind(held) else self._read(name, arguments, topics)
            )
        return self._held[key].reading

    def _read(self, name: str, arguments: Mapping[str, Any], topics: list[str]) -> _Held:
        result = self._contest.call(self._user, name, arguments, self._as_of, patient=self._patient)
        if not isinstance(result, Reading):
            raise Refused("not_a_view", "{name} is a download, and cannot be watched.", name=name)
        return _Held(result, topics)

    def _is_behind(self, held: _Held) -> bool:
        return held.reading.as_of < self._contest.topics.last_change(held.topics)

    def value(self, name: str, arguments: Mapping[str, Any]) -> Any:
        return self.reading(name, arguments).value

    def are_stale(self) -> bool:
        changed_since = self._contest.topics.last_change(self.topics) > self._as_of
        return changed_since or any(map(self._is_behind, self._held.values()))
