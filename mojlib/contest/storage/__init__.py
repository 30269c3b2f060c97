"""The contest's folder as a whole: making it, backing it up, restoring it, and snapshots for analysis."""

__all__ = ["backups", "checking", "creation", "restoring"]
