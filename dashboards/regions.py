"""A part of a page: what it was drawn from, and how to send it again cheaply."""

from collections import deque
from collections.abc import Callable, Hashable, Mapping
from typing import Any, NamedTuple

from mojlib.rules.refusal import Refused

Patch = list[str | list[int]]
"""Pieces to be joined by line ends: new text, or [start, stop] of the lines sent before."""
Read = Callable[[str, Mapping[str, Any]], Any]


class Region(NamedTuple):
    """`drawn_from` has the views, their arguments and their values, unless one was refused or was a download."""

    html: str
    drawn_from: list[tuple[str, Mapping[str, Any], Any]] | None

    def is_current(self, read: Read) -> bool:
        """Drawing costs far more than seeing that nothing which it was drawn from has changed."""
        if self.drawn_from is None:
            return False
        try:
            for place, (name, given, old) in enumerate(self.drawn_from):
                if (now := read(name, given)) is not old and now != old:
                    return False
                self.drawn_from[place] = name, given, now  # so that an equal board is compared only once
        except Refused:
            return False
        return True


def drawn(draw: Callable[[Read], str], read: Read) -> Region:
    drawn_from: list[tuple[str, Mapping[str, Any], Any]] = []
    asked = 0

    def noting(name: str, given: Mapping[str, Any]) -> Any:
        nonlocal asked
        asked += 1
        if not isinstance(value := read(name, given), bytes):  # a download is not read just to compare it
            drawn_from.append((name, given, value))
        return value

    html = draw(noting)
    return Region(html, drawn_from if len(drawn_from) == asked else None)


class SharedRegions:
    """The latest regions and patches, for screens that many watch, such as the scoreboard.

    A page is given another's region only if its own user reads the very same from every view.
    """

    def __init__(self) -> None:
        self._regions: list[tuple[Hashable, Region]] = []  # newest first; replaced, never changed
        self._patches: deque[tuple[str, str, Patch]] = deque(maxlen=6)

    def drawn(self, key: Hashable, draw: Callable[[Read], str], read: Read, own: Region | None) -> Region:
        """The page's `own` may still be right, though the boards of virtual teams have pushed it out."""
        for drawn_for, region in self._regions:
            if drawn_for == key and region.is_current(read):
                return region
        if own and own.is_current(read):
            return own
        others = [each for each in self._regions if each[1] is not own]
        self._regions = [(key, region := drawn(draw, read)), *others[:5]]
        return region

    def patch(self, old: str, new: str) -> Patch:
        for before, after, pieces in list(self._patches):
            if before is old and after is new:
                return pieces
        self._patches.appendleft((old, new, pieces := patch(old, new)))
        return pieces


def patch(old: str, new: str) -> Patch:
    """A change of one row on a board of a thousand costs one row to send. No change is no piece at all."""
    if old == new:
        return []
    before = old.split("\n")
    places = {line: place for place, line in enumerate(before)}
    pieces: Patch = []
    for line in new.split("\n"):
        last = pieces[-1] if pieces else ""
        if isinstance(last, list) and last[1] < len(before) and before[last[1]] == line:
            last[1] += 1
        else:
            pieces.append([places[line], places[line] + 1] if line in places else line)
    return pieces
