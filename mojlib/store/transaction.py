"""Queries in one transaction, answered from memory where that is sure to give the same rows.

A transaction notes all that it reads and writes, wherever the answer came from.
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar, overload

from duckdb import DuckDBPyConnection

from mojlib.record import Record, Struct
from mojlib.store.changes import (
    KEY_COLUMNS,
    ChangeLog,
    Entry,
    ResultCache,
    Topic,
    row_topics,
    table_topic,
    unknown_rows_topic,
)
from mojlib.store.index import INDEXES, Change, Group, Groups, Indexes, Stored, changed, row_type
from mojlib.store.rows import StoredClaim, StoredJudging, StoredReview, StoredSubmission, StoredVote
from mojlib.store.statements import Schema, parsed

S = TypeVar("S", bound=Struct)
Values = Collection[object]
Rows = tuple[list[str], list[tuple[Any, ...]]]  # column names, and rows

MAX_FOLLOWED_CHANGES = 100  # to one table; past that, reading it again is quicker
KEPT_ROWS = 4000  # of one query: enough for the members of 1,000 teams
KEPT_ROWS_IN_ALL = 100_000
QUERY_ROWS = 10  # what keeping a query costs beside its rows


@dataclass
class Memory:
    """What all of a database's transactions share."""

    schema: Schema = field(default_factory=Schema)
    indexes: Indexes = field(default_factory=Indexes)
    queries: ResultCache[Rows] = field(default_factory=lambda: ResultCache(KEPT_ROWS_IN_ALL))
    changes: ChangeLog = field(default_factory=ChangeLog)


@dataclass
class Transaction:
    cursor: Callable[[], DuckDBPyConnection]
    memory: Memory
    as_of_change: int  # the last change that it is sure to see
    as_of: int  # and the last commit
    read: set[Topic] = field(default_factory=set)
    touched: set[Topic] = field(default_factory=set)
    written: dict[str, list[Change] | None] = field(default_factory=dict)
    _optimises: bool = True

    def _execute(self, query: str, values: Sequence[object], *, by_key: bool = False) -> DuckDBPyConnection:
        """Parsing and optimising would take as long as all the rest of a write `by_key`."""
        if self._optimises == by_key:
            self._optimises = not by_key
            self.cursor().execute(parsed(f"SET SESSION enable_optimizer = {self._optimises}"))
        return self.cursor().execute(parsed(query) if by_key else query, values)

    def run(self, query: str, values: Sequence[object]) -> DuckDBPyConnection:
        statement = self.memory.schema.statement(query)
        self.read.update(statement.topics(values))
        for table in statement.writes:
            self.written[table] = None
            self._touch(table, None)
        return self._execute(query, values)

    def fetch(self, query: str, values: Sequence[object]) -> Rows:
        """The query must depend on its tables and parameters alone."""
        memory, key = self.memory, (query, repr(values))
        statement = memory.schema.statement(query)
        if statement.writes or not statement.tables or not statement.tables.isdisjoint(self.written):
            return _rows(self.run(query, values))
        kept = memory.queries.get(key)
        if (
            kept
            and memory.changes.committing.isdisjoint(kept.topics)
            and memory.changes.last_change(kept.topics) <= min(kept.as_of, self.as_of_change)
        ):
            self.read.update(kept.topics)
            return kept.value
        rows = _rows(self.run(query, values))
        if len(rows[1]) <= KEPT_ROWS:
            size = len(rows[1]) + QUERY_ROWS
            memory.queries.put(key, Entry(rows, statement.topics(values), self.as_of_change, size))
        return rows

    def find(self, table: str, column: str, values: Collection[Any]) -> Groups[Any]:
        self.read.update(row_topics(table, column, values))
        index, own = self.memory.indexes.of(table, column), self.written.get(table, [])
        if own is None:
            return self._read_groups(table, column, values)
        found = index.get(values, self.as_of)
        if column == "id":
            found |= {new.id: () for _old, new in own if new.id in values}
        if missing := [value for value in values if value not in found]:
            found |= (groups := self._read_groups(table, column, missing))
            if not own:
                index.keep(groups, self.as_of)
        return {value: changed(group, column, value, own) for value, group in found.items()} if own else found

    def _read_groups(self, table: str, column: str, values: Collection[Any]) -> Groups[Any]:
        groups: dict[Any, list[Stored]] = {value: [] for value in values}
        if len(groups) == 1:
            query, given = f"SELECT * FROM {table} WHERE {column} IS NOT DISTINCT FROM ?", [*groups]
        else:
            query, given = f"SELECT * FROM {table} WHERE {column} IN ?", [[*groups]]
        names, rows = _rows(self._execute(query, given))
        stored, place = row_type(*names), names.index(column)
        for row in sorted(rows):
            groups[row[place]].append(stored._make(row))
        return {value: tuple(group) for value, group in groups.items()}

    def insert(self, table: str, row: dict[str, object]) -> Stored:
        query = f"INSERT INTO {table} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))}) RETURNING *"
        followed = self._followed(table)
        names, [values] = _rows(self._execute(query, [*row.values()], by_key=True))
        stored = row_type(*names)._make(values)
        self._touch(table, [stored])
        if followed is not None:
            followed.append(Change(None, stored))
        return values

    def update(self, table: str, column: str, key: object, changes: dict[str, object]) -> None:
        followed = self._followed(table)
        found = () if followed is None else self.find(table, column, [key])[key]
        query = f"UPDATE {table} SET {', '.join(f'{name} = ?' for name in changes)} WHERE {column} = ?"
        self._execute(query, [*changes.values(), key], by_key=True)
        made = [Change(old, old._replace(**changes)) for old in found]
        self._touch(table, None if followed is None else [row for change in made for row in change])
        if followed is not None:
            followed.extend(made)

    def _touch(self, table: str, rows: list[Stored] | None) -> None:
        self.touched.add(table_topic(table))
        if rows is None:
            self.touched.add(unknown_rows_topic(table))
        for row in rows or ():
            self.touched.update((table, key, getattr(row, key)) for key in KEY_COLUMNS if key in row._fields)

    def _followed(self, table: str) -> list[Change] | None:
        """Notes that the table is written. Where its changes are followed row by row, this is their list."""
        changes = self.written.setdefault(table, [])
        if table not in INDEXES or len(changes or ()) >= MAX_FOLLOWED_CHANGES:
            self.written[table] = None
        return self.written[table]


def _rows(cursor: DuckDBPyConnection) -> Rows:
    return [column[0] for column in cursor.description], cursor.fetchall()


class Sql:
    """Values travel as parameters; table and column names come from our code."""

    def __init__(self, transaction: Transaction) -> None:
        self.transaction = transaction

    def follow(self, *topics: Topic) -> None:
        """Notes a reading of something outside the database."""
        self.transaction.read.update(topics)

    def touch(self, *topics: Topic) -> None:
        """Notes a change of something outside the database, to be announced with the commit."""
        self.transaction.touched.update(topics)

    def run(self, query: str, *values: object) -> DuckDBPyConnection:
        return self.transaction.run(query, values)

    def tuples(self, query: str, *values: object) -> Sequence[tuple[Any, ...]]:
        return self.transaction.fetch(query, values)[1]

    def rows(self, query: str, *values: object) -> list[Record]:
        return self.rows_as(Record, query, *values)

    def rows_as(self, kind: type[S], query: str, *values: object) -> list[S]:
        names, rows = self.transaction.fetch(query, values)
        return [kind(zip(names, row, strict=True)) for row in rows]

    def row(self, query: str, *values: object) -> Record | None:
        return self.row_as(Record, query, *values)

    def row_as(self, kind: type[S], query: str, *values: object) -> S | None:
        return next(iter(self.rows_as(kind, query, *values)), None)

    def column(self, query: str, *values: object) -> list[Any]:
        return [row[0] for row in self.tuples(query, *values)]

    def value(self, query: str, *values: object) -> Any:
        return next(iter(self.column(query, *values)), None)

    @overload
    def find(self, table: Literal["submissions"], /, **wanted: object) -> Group[StoredSubmission]: ...
    @overload
    def find(self, table: Literal["judgings"], /, **wanted: object) -> Group[StoredJudging]: ...
    @overload
    def find(self, table: Literal["reviews"], /, **wanted: object) -> Group[StoredReview]: ...
    @overload
    def find(self, table: Literal["claims"], /, **wanted: object) -> Group[StoredClaim]: ...
    @overload
    def find(self, table: Literal["votes"], /, **wanted: object) -> Group[StoredVote]: ...
    def find(self, table: str, /, **wanted: object) -> Group[Any]:
        """`find("votes", review_id=7)`: rows by one of the columns in `INDEXES`, usually with no query."""
        [(column, value)] = wanted.items()
        return self.groups(table, column, [value])[value]

    @overload
    def find_each(self, table: Literal["submissions"], /, **wanted: Values) -> Groups[StoredSubmission]: ...
    @overload
    def find_each(self, table: Literal["judgings"], /, **wanted: Values) -> Groups[StoredJudging]: ...
    @overload
    def find_each(self, table: Literal["reviews"], /, **wanted: Values) -> Groups[StoredReview]: ...
    @overload
    def find_each(self, table: Literal["votes"], /, **wanted: Values) -> Groups[StoredVote]: ...
    def find_each(self, table: str, /, **wanted: Values) -> Groups[Any]:
        """`find` for many values, with one query at most."""
        [(column, values)] = wanted.items()
        return self.groups(table, column, values)

    def groups(self, table: str, column: str, values: Values) -> Groups[Any]:
        return self.transaction.find(table, column, values) if values else {}

    def insert(self, table: str, /, **row: object) -> Any:
        """Returns the new row's first column, which is its key."""
        return self.transaction.insert(table, row)[0]

    def update(self, table: str, key: object, /, **changes: object) -> None:
        """`key` is the row's id, or an account's login."""
        self.transaction.update(table, "login" if table == "accounts" else "id", key, changes)
