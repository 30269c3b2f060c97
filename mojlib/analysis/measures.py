"""Every figure on the judges' agreement."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from mojlib.analysis.camp import Camp
from mojlib.analysis.coefficients import BALLOT, Agreement, pair_agreements, table_agreement
from mojlib.analysis.confusions import checked_reviews, confusions, disagreements, overturns
from mojlib.analysis.performance import drill_performance, marked_votes, performance_of
from mojlib.analysis.sampling import SampleBound, sample_bound
from mojlib.analysis.trends import trend_by_period


@dataclass(frozen=True, eq=False, repr=False)
class Measures:
    """Each part is worked out when it is first asked for."""

    camp: Camp

    @cached_property
    def votes(self) -> pd.DataFrame:
        """See `marked_votes`."""
        return marked_votes(self.camp)

    @cached_property
    def judges(self) -> pd.DataFrame:
        return performance_of(self.camp, self.votes)

    @cached_property
    def table(self) -> Agreement:
        return table_agreement(self.votes)

    @cached_property
    def departed(self) -> Agreement:
        """On the runs where some vote differs from the machine."""
        return table_agreement(self.votes.loc[self.votes["departed"], BALLOT])

    @cached_property
    def blind(self) -> Agreement:
        """On drill cases whose machine verdict was hidden or wrong."""
        answers = self.camp.drill_answers
        return table_agreement(answers[answers["mode"] != "shown"])

    @cached_property
    def pairs(self) -> pd.DataFrame:
        return pair_agreements(self.votes)

    @cached_property
    def disagreements(self) -> pd.DataFrame:
        return disagreements(self.camp)

    @cached_property
    def by_problem(self) -> pd.DataFrame:
        return confusions(self.disagreements, "problem_id")

    @cached_property
    def by_language(self) -> pd.DataFrame:
        return confusions(self.disagreements, "language")

    @cached_property
    def overturns(self) -> pd.DataFrame:
        return overturns(self._checked)

    @cached_property
    def periods(self) -> pd.DataFrame:
        return trend_by_period(self.camp)

    @cached_property
    def drills(self) -> pd.DataFrame:
        return drill_performance(self.camp)

    @cached_property
    def sample(self) -> SampleBound:
        return sample_bound(self.camp)

    @cached_property
    def _checked(self) -> pd.DataFrame:
        return checked_reviews(self.camp)
