"""Problem packages, one reader a format."""

__all__ = ["archive", "assembling", "building", "normalise", "package", "settings", "sorting", "testlib"]
