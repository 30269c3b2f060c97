"""For the camp's screens."""

from collections.abc import Iterable, Sequence


def lines_in(stretches: Iterable[Sequence[int]]) -> set[int]:
    return {line for first, last in stretches for line in range(first, last + 1)}
