"""Checks the rows that the store keeps in memory against the database itself."""

from collections import defaultdict

from mojlib.store.index import INDEXES


def audit_memory(database):
    if not database._closed:
        with database.reading() as sql:
            audit(sql)


def audit(sql):
    for table, columns in INDEXES.items():
        cursor = sql.run(f"SELECT * FROM {table} ORDER BY id")
        names, rows = [column[0] for column in cursor.description], cursor.fetchall()
        for column in columns:
            stored = defaultdict(list)
            for row in rows:
                stored[row[names.index(column)]].append(row)
            kept = list(sql.transaction.memory.indexes.of(table, column)._groups)
            for value in kept:
                assert list(sql.find(table, **{column: value})) == stored[value], (table, column, value)
