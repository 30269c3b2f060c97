"""What an SQL statement reads and writes, as DuckDB's own parser sees it. Each text is parsed once."""

import json
import threading
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import duckdb
from duckdb import StatementType

from mojlib.store.changes import KEY_COLUMNS, Topic, row_topics, table_topic

KEPT_STATEMENTS = 2000
Node = dict[str, Any]
_parsing = threading.Lock()


class Scan(NamedTuple):
    """A whole table, or only the rows in which a column equals one of some parameters."""

    table: str
    column: str = ""
    parameters: tuple[int, ...] = ()


class ParsedSql(NamedTuple):
    scans: frozenset[Scan]
    tables: frozenset[str]  # all that it may read
    writes: frozenset[str] = frozenset()

    def topics(self, values: Sequence[object]) -> frozenset[Topic]:
        topics: set[Topic] = set()
        for table, column, parameters in self.scans:
            wanted = [values[each] for each in parameters]
            topics.update(row_topics(table, column, wanted) if column else [table_topic(table)])
        return frozenset(topics)


class Schema:
    def __init__(self, columns: Mapping[str, Collection[str]] = {}, views: Mapping[str, str] = {}) -> None:
        self._columns, self._views = columns, views
        self.statement = lru_cache(maxsize=KEPT_STATEMENTS)(self._statement)

    def _statement(self, text: str) -> ParsedSql:
        """Where it cannot tell, a statement reads and writes every table."""
        kind, tree = _parse(text)
        if tree:
            scans = frozenset(self._scans(tree))
            return ParsedSql(scans, frozenset(scan.table for scan in scans))
        if kind not in (StatementType.INSERT, StatementType.UPDATE, StatementType.DELETE):
            return ParsedSql(frozenset(), frozenset(self._columns), frozenset(self._columns))
        words = _words(text)
        named = [word for word in words if word in self._columns]
        tables = frozenset(table for word in words for table in self._tables_behind(word))
        return ParsedSql(frozenset(), tables, frozenset(named if words[0] == "with" else named[:1]))

    def _tables_behind(self, name: str) -> set[str]:
        if name not in self._views:
            return self._columns.keys() & {name}
        return {
            table for word in set(_words(self._views[name])) - {name} for table in self._tables_behind(word)
        }

    def _scans(self, node: Any) -> Iterator[Scan]:
        if isinstance(node, dict):
            if node.get("type") == "BASE_TABLE":
                yield from map(Scan, self._tables_behind(node["table_name"].lower()))
            elif node.get("type") == "SELECT_NODE" and (scan := self._narrow_scan(node)):
                yield scan
                node = node | {"from_table": None}
            node = list(node.values())
        for child in node if isinstance(node, list) else ():
            yield from self._scans(child)

    def _narrow_scan(self, select: Node) -> Scan | None:
        """`FROM one_table WHERE ... AND key = ?`, or `key IN (?, ?)`."""
        table, where = select["from_table"].get("table_name", ""), select.get("where_clause") or {}
        keys = dict(map(_equality, where["children"] if where.get("type") == "CONJUNCTION_AND" else [where]))
        usable = (
            column for column in KEY_COLUMNS if column in keys and column in self._columns.get(table, ())
        )
        return next((Scan(table, column, keys[column]) for column in usable), None)


def _equality(condition: Node) -> tuple[str, tuple[int, ...]]:
    """The column and the places of the parameters, or no column for any other condition."""
    match condition:
        case {"type": "COMPARE_EQUAL", "left": {"column_names": [column]}, "right": right}:
            wanted = [right]
        case {"type": "COMPARE_IN", "children": [{"column_names": [column]}, *wanted]}:
            pass
        case _:
            return "", ()
    if any(each["class"] != "PARAMETER" for each in wanted):
        return "", ()
    return column, tuple(int(each["identifier"]) - 1 for each in wanted)


@cache
def _parser() -> duckdb.DuckDBPyConnection:
    return duckdb.connect(config={"threads": 1})


@lru_cache(maxsize=KEPT_STATEMENTS)
def parsed(text: str) -> duckdb.Statement:
    """One statement, which any connection can execute."""
    with _parsing:
        return _parser().extract_statements(text)[0]


@lru_cache(maxsize=KEPT_STATEMENTS)
def _parse(text: str) -> tuple[StatementType | None, list[Node] | None]:
    """The type of a single statement, and the tree of a SELECT."""
    with _parsing:
        kinds = [each.type for each in _parser().extract_statements(text)]
        if kinds != [StatementType.SELECT]:
            return kinds[0] if len(kinds) == 1 else None, None
        [(tree,)] = _parser().execute("SELECT json_serialize_sql(?, skip_null := true)", [text]).fetchall()
    return StatementType.SELECT, json.loads(tree).get("statements")


@lru_cache(maxsize=KEPT_STATEMENTS)
def _words(text: str) -> list[str]:
    data, starts = text.lower().encode(), [start for start, _kind in duckdb.tokenize(text)]
    return [data[start:end].decode().split()[0].strip('"') for start, end in pairwise([*starts, len(data)])]
