"""Problem packages, one reader a format."""

__all__ = ["archive", "normalise", "package", "settings"]
