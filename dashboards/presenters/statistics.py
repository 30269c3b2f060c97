"""The scale of the statistics' bars."""

from collections.abc import Iterable

from mojlib.record import Record


def most_runs(groups: Iterable[Record]) -> int:
    return max((sum(group.verdicts.values()) for group in groups), default=0)
