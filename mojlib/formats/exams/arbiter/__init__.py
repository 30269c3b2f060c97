"""Arbiter's folders, comparators and result files."""

from mojlib.formats.exams.arbiter.reader import holds, read

__all__ = ["comparators", "holds", "read", "results"]
