"""Problem packages, one reader a format."""

__all__ = [
    "archive",
    "assembling",
    "building",
    "export",
    "normalise",
    "package",
    "settings",
    "sorting",
    "testlib",
]
