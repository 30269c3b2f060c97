"""Review by risk: which machine verdicts people must see, on top of what the matrix holds."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, partial

from mojlib.rules.matrix import Rule, releases
from mojlib.rules.refusal import Refused
from mojlib.rules.verdicts import Verdict


class Hold(StrEnum):
    """Why a run is held. The first that applies is its reason."""

    FIRST_SOLVE = "first_solve"
    NEAR_LIMIT = "near_limit"
    MATRIX = "matrix"
    SAMPLE = "sample"


@dataclass(frozen=True)
class Risks:
    first_solves: bool = False
    near_limit_percent: float = 0  # how far below the time limit counts as near it; 0 for never
    sample_percent: float = 0

    def __post_init__(self) -> None:
        if not (0 <= self.near_limit_percent <= 100 and 0 <= self.sample_percent <= 100):
            raise Refused("bad_percent", "Give each percentage as a number from 0 to 100.")


@dataclass(frozen=True)
class Facts:
    problem: int
    language: str
    verdict: Verdict
    may_be_first: bool  # its team is ranked, and no earlier run of a ranked team is accepted
    share_of_time_limit: float | None  # on its tightest test; None if it was cut off, far past the limit


class Policy:
    def __init__(self, matrix: Iterable[Rule], risks: Risks) -> None:
        self._releases = cache(partial(releases, tuple(matrix)))
        self.risks = risks

    def hold_for(self, run: Facts) -> Hold | None:
        """None for a run that goes straight to its team, unless it is sampled."""
        if self.risks.first_solves and run.verdict is Verdict.AC and run.may_be_first:
            return Hold.FIRST_SOLVE
        margin, used = self.risks.near_limit_percent, run.share_of_time_limit
        if margin and used is not None and 100 * used >= 100 - margin:
            return Hold.NEAR_LIMIT
        return None if self._releases(run.problem, run.language, run.verdict) else Hold.MATRIX

    def samples(self, draw: float) -> bool:
        """`draw` is the run's lot, from 0 up to 1. A larger sample keeps all of a smaller one."""
        return 100 * draw < self.risks.sample_percent
