"""The views' answers that a panel holds, and how the daemon's feed keeps them current."""

import json
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any

from mojlib.client.feed import Feed, Update
from mojlib.client.transport import Answer
from mojlib.record import tag_of

Post = Callable[[str, Mapping[str, Any]], Answer]


class _Held:
    def __init__(self, answer: Answer) -> None:
        self._answer = answer
        self.tag = tag_of(answer.body)

    @cached_property
    def value(self) -> Any:
        return self._answer.value()


class Answers:
    """Each drawing is a `begin`, some `read`s and an `end`."""

    def __init__(self, post: Post, feed: Feed) -> None:
        self._post, self._feed = post, feed
        self._good: dict[str, _Held] = {}
        self._used: dict[str, _Held] = {}
        self._told: dict[str, str] = {}  # the tags that the daemon takes us to hold

    def begin(self, updates: list[Update], *, doubted: bool) -> None:
        """What is `doubted` is all read again."""
        good, self._used = self._used, {}
        for update in updates:
            if not self._feed.has_crossed(update):
                good[update.key] = fresh = _Held(update.answer)
                self._told[update.key] = fresh.tag
        self._good = {} if doubted else good

    def read(self, view: str, arguments: Mapping[str, Any]) -> Any:
        key = json.dumps([view, arguments])
        if key not in self._good:
            answer = self._post(view, arguments)
            if answer.is_file:  # neither kept nor followed
                return answer.body
            self._good[key] = _Held(answer)
        self._used[key] = self._good[key]
        return self._used[key].value

    def end(self) -> None:
        """From now on, it follows just what was read."""
        if (tags := {key: held.tag for key, held in self._used.items()}) != self._told:
            self._feed.follow(tags)
            self._told = tags
