"""Problem packages, one reader a format."""

__all__ = ["archive", "building", "normalise", "package", "settings"]
