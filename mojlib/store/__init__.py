"""What a contest keeps on disk: one DuckDB database, and files by content hash."""
