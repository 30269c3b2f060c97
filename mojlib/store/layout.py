"""What is where in a contest's folder."""

DATABASE = "contest.duckdb"
FILES = "files"
BACKUPS = "backups"
LOG = "contest.duckdb.wal"
ACKNOWLEDGED = "acknowledged"
DASHBOARDS = "dashboards"
