"""Readers and writers at the edge, one module a format."""

from mojlib.formats.packages.discovery import find_problems, read_problem

__all__ = [
    "contest_api",
    "contests",
    "exams",
    "find_problems",
    "limits",
    "packages",
    "read_problem",
    "scratch",
    "statements",
    "tables",
]
