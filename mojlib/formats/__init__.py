"""Readers and writers at the edge, one module a format."""

from mojlib.formats.packages.discovery import find_problems, read_problem

__all__ = ["find_problems", "read_problem"]
