"""The type of each table's row, from the migrations, which alone declare it."""

import re
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from mojlib.store.database import Database
from mojlib.store.index import INDEXES

TYPES = {"VARCHAR": "str", "INTEGER": "int", "BIGINT": "int", "DOUBLE": "float", "BOOLEAN": "bool"}
HEAD = '''"""The row of each table and view. Do not edit: `python -m tests.generated` writes it from the migrations.

A busy table's is the named tuple that `find` returns. Any other is for `rows_as`, with `SELECT *`.
DuckDB does not say which columns of a view may be NULL, so those are `| Any`.
"""

from typing import Any, NamedTuple

from mojlib.record import Struct
'''
COLUMNS = """
    SELECT table_name, table_type = 'VIEW',
        list((column_name, data_type, is_nullable = 'YES') ORDER BY ordinal_position)
    FROM information_schema.columns JOIN information_schema.tables USING (table_name) GROUP BY ALL ORDER BY ALL
"""


def class_name(table):
    singular = re.sub(r"(?<=ch)es$|(?<!^new)s$", "", table).title().replace("_", "")
    return f"Stored{singular}" if table in INDEXES else f"{singular}Row"


def rows():
    with (
        TemporaryDirectory() as scratch,
        closing(Database(Path(scratch, "empty.duckdb"))) as database,
        database.reading() as sql,
    ):
        tables = sql.run(COLUMNS).fetchall()
    classes, views = [HEAD], {}
    for table, is_view, columns in tables:
        unsure = " | Any" if is_view else " | None"
        fields = [f"    {name}: {TYPES.get(kind, 'Any')}{unsure * null}\n" for name, kind, null in columns]
        base = "NamedTuple" if table in INDEXES else "Struct"
        if is_view:  # one that adds columns to another can stand for it
            views[class_name(table)] = all_fields = fields
            for other, inherited in views.items():
                if len(inherited) < len(all_fields) and inherited == all_fields[: len(inherited)]:
                    base, fields = other, all_fields[len(inherited) :]
        classes.append(f"class {class_name(table)}({base}):\n{''.join(fields)}")
    return "\n\n".join(classes)


FILES = {Path(__file__).parents[2] / "mojlib/store/rows.py": rows}
