"""What the sample says about the verdicts that nobody saw."""

import math
from dataclasses import dataclass

from mojlib.analysis.camp import Camp
from mojlib.analysis.confusions import checked_reviews
from mojlib.analysis.estimates import upper_bound
from mojlib.rules.risk import Hold


@dataclass(frozen=True)
class SampleBound:
    sampled: int
    overturned: int  # of the sampled
    unseen: int  # took part in the draw, and went straight to their teams
    uncovered: int  # went to their teams while nothing was sampled, so that the bound says nothing of them
    highest_rate: float  # of errors among the unseen, with 95% confidence

    @property
    def most_errors(self) -> int:
        """The number of unseen runs that the highest rate amounts to."""
        return math.ceil(self.highest_rate * self.unseen)


def sample_bound(camp: Camp) -> SampleBound:
    checked, reviews = checked_reviews(camp), camp.reviews
    sample = checked[checked["reason"] == Hold.SAMPLE.value]
    unseen = reviews[(reviews["how"] == "machine") & ~reviews["practice"] & ~reviews["virtual"]]
    overturned, drawn = int(sample["overturned"].sum()), int(unseen["drawn"].sum())
    return SampleBound(
        len(sample), overturned, drawn, len(unseen) - drawn, upper_bound(overturned, len(sample))
    )
