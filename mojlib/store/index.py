"""Rows of the busy tables, kept in memory by the value of one column, and changed as the writer changes them.

These tables are written many times a second, so no query's result would last. A group of rows is read
from the database when it is first asked for. It follows each `insert` and `update`, and any other statement
that writes its table forgets it.
"""

import threading
from bisect import bisect_left
from collections import deque, namedtuple
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any, NamedTuple, TypeVar

INDEXES = {
    "submissions": ("id", "login"),
    "judgings": ("id", "submission_id", "state"),
    "reviews": ("id", "state"),
    "claims": ("id", "ended_at", "ending"),
    "votes": ("review_id",),
}
PARENTS = {("judgings", "submission_id"): "submissions", ("votes", "review_id"): "reviews"}
"""Nothing refers yet to a row that has just been inserted, so these groups need no reading."""
KEPT_GROUPS = 25_000  # in each index
KEPT_COMMITS = 1000

Stored = Any
"""A whole row of any of them, as a named tuple that begins with its id. `rows.py` has each one's type."""
T = TypeVar("T")
Group = tuple[T, ...]
"""The rows that share a value, by id. It stays the same object for as long as none of them changes."""
Groups = dict[Any, Group[T]]


class Change(NamedTuple):
    old: Stored | None
    new: Stored


Written = Mapping[str, list[Change] | None]
"""What a transaction did to each table. None stands for changes that are not known row by row."""


@cache
def row_type(*columns: str) -> Any:
    return namedtuple("Stored", columns, rename=True)


def changed(group: Group[Stored], column: str, value: object, changes: Iterable[Change]) -> Group[Stored]:
    """A change that the group has had already does no harm, if those after it follow."""
    for _old, new in changes:
        place = bisect_left(group, (new.id,))
        was_in = place < len(group) and group[place].id == new.id
        is_in = getattr(new, column) == value
        if was_in or is_in:
            group = group[:place] + (new,) * is_in + group[place + was_in :]
    return group


def _values(column: str, change: Change) -> set[object]:
    return {getattr(row, column) for row in change if row}


class Index:
    """One table by one column. Each group is the newest, and has the number of the commit since which it is so."""

    def __init__(self, column: str) -> None:
        self._column = column
        self._groups: dict[object, tuple[int, Group[Stored]]] = {}
        self._commits: deque[tuple[int, list[Change]]] = deque()
        self._remembers_after = 0  # `_commits` has all those with higher numbers
        self._lock = threading.Lock()

    def get(self, values: Iterable[object], as_of: int) -> dict[object, Group[Stored]]:
        """Those that are kept, and that have not changed since commit `as_of`."""
        groups = self._groups
        return {value: kept[1] for value in values if (kept := groups.get(value)) and kept[0] <= as_of}

    def keep(self, groups: Mapping[object, Group[Stored]], as_of: int) -> None:
        """They are brought up to date first, or a long reading would never be kept while runs arrive."""
        with self._lock:
            if as_of < self._remembers_after or len(groups) > KEPT_GROUPS:
                return
            fresh = {value: (as_of, group) for value, group in groups.items() if value not in self._groups}
            for number, changes in self._commits:
                if number > as_of:
                    self._apply(fresh, number, changes)
            self._add(fresh)

    def begin(self, values: Iterable[object], number: int) -> None:
        with self._lock:
            self._add(dict.fromkeys(values, (number, ())))

    def committing(self, number: int, changes: list[Change] | None) -> None:
        with self._lock:
            if changes is None:
                self._groups, self._commits, self._remembers_after = {}, deque(), number
                return
            self._apply(self._groups, number, changes)
            if self._column == "id":
                self._add({new.id: (number, (new,)) for _old, new in changes})
            self._commits.append((number, changes))
            if len(self._commits) > KEPT_COMMITS:
                self._remembers_after = self._commits.popleft()[0]

    def _apply(
        self, groups: dict[object, tuple[int, Group[Stored]]], number: int, changes: list[Change]
    ) -> None:
        for change in changes:
            for value in _values(self._column, change):
                if kept := groups.get(value):
                    groups[value] = number, changed(kept[1], self._column, value, [change])

    def _add(self, groups: dict[object, tuple[int, Group[Stored]]]) -> None:
        if len(self._groups) + len(groups) > KEPT_GROUPS:
            self._groups = {}
        self._groups.update(groups)


class Indexes:
    def __init__(self) -> None:
        self._tables = {table: {each: Index(each) for each in columns} for table, columns in INDEXES.items()}

    def of(self, table: str, column: str) -> Index:
        return self._tables[table][column]

    def committing(self, number: int, written: Written) -> None:
        for (table, column), parent in PARENTS.items():
            if new_ids := [new.id for old, new in written.get(parent) or () if old is None]:
                self.of(table, column).begin(new_ids, number)
        for table in self._tables.keys() & written.keys():
            for index in self._tables[table].values():
                index.committing(number, written[table])
