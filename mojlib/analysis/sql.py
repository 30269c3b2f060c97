"""SQL over frames. It runs in the asker's own process, on a database in memory that can open no file."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import duckdb
import pandas as pd

from mojlib.rules.refusal import Refused

CONFIG: dict[str, Any] = {
    "allow_persistent_secrets": False,
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "python_enable_replacements": False,
    "temp_directory": "",  # or it would spill the contest into the working folder
}
LOCKS = "SET enable_progress_bar = false; SET enable_external_access = false; SET lock_configuration = true"


@contextmanager
def answering(
    query: str, parameters: Mapping[str, object], tables: Mapping[str, pd.DataFrame], time_zone: str | None
) -> Iterator[duckdb.DuckDBPyRelation]:
    """The rows of a query, to be fetched inside the block. With no `time_zone`, times are in this machine's."""
    with duckdb.connect(config=CONFIG) as database:
        if time_zone:
            database.execute("SET TimeZone = ?", [time_zone])
        for name, frame in tables.items():
            database.register(name, frame)
        database.execute(LOCKS)
        try:
            rows = database.sql(query, params=parameters or None)
            if rows is None:
                raise Refused(
                    "bad_query",
                    "Give a query, such as SELECT * FROM submissions. A snapshot cannot be changed.",
                )
            yield rows
        except duckdb.PermissionException:
            raise Refused(
                "bad_query", "A query reads only the contest's tables, and no file. SHOW TABLES lists them."
            ) from None
        except duckdb.Error as error:
            raise Refused("bad_query", "The query failed. {error}", error=error) from None
