"""Work that is done again only when what it is made from has changed."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

T = TypeVar("T")
KEPT_RESULTS = 12_000  # of each function


class Memo:
    """Each function's latest result under each key. Results are shared, so nobody may change them.

    Inputs are compared by value, which is instant where they are the same objects. Safe on any thread.
    """

    def __init__(self) -> None:
        self._results: dict[Hashable, dict[Hashable, tuple[tuple[Any, ...], Any]]] = defaultdict(dict)

    def __call__(self, key: Hashable, make: Callable[..., T], *inputs: Any, name: str = "") -> T:
        """`name` stands for a function that is itself made anew each time."""
        results = self._results[name or make]
        kept = results.get(key)
        result: T = kept[1] if kept and kept[0] == inputs else make(*inputs)
        if len(results) >= KEPT_RESULTS:
            results.clear()
        results[key] = inputs, result
        return result
