"""The registry of operations, their arguments, and the transactions in which they run."""

__all__ = ["arguments", "context", "lookups", "operations", "reading", "settings", "side_jobs", "timekeeping"]
