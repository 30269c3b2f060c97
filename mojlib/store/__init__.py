"""What a contest keeps on disk: one DuckDB database, and files by content hash."""

__all__ = [
    "acknowledged",
    "backups",
    "changes",
    "dashboards",
    "database",
    "files",
    "index",
    "layout",
    "private",
    "rows",
    "runs",
    "transaction",
]
