"""How far a build is."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Progress:
    problem: str
    stage: str  # in English, to be translated where it is shown
    done: int
    total: int  # 0 if there is no telling


OnProgress = Callable[[Progress], None]
