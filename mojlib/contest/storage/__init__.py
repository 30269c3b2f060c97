"""The contest's folder as a whole: backing it up, restoring it, and snapshots for analysis."""

__all__ = ["backups", "checking", "folders", "restoring"]
