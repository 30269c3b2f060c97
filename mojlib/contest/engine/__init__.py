"""The registry of operations, their arguments, and the transactions in which they run."""

__all__ = ["arguments", "context", "operations", "reading", "side_jobs", "timekeeping"]
