"""The whole analysis of the judges' agreement, and the cases behind each of its cells."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from mojlib.analysis.camp import Camp
from mojlib.analysis.coefficients import Agreement, pair_agreements, table_agreement
from mojlib.analysis.confusions import checked_reviews, confusions, disagreements, overturns
from mojlib.analysis.findings import Finding, findings_of
from mojlib.analysis.performance import MEASURES, drill_performance, judge_performance, marked_votes
from mojlib.analysis.sampling import SampleBound, sample_bound
from mojlib.analysis.trends import trend_by_period
from mojlib.rules.refusal import Refused
from mojlib.rules.risk import Hold

ENDINGS = {"expiries": "expired", "give_ups": "gave_up"}
KINDS = ("", "agreements", "conflicts", "departed", "sample", *ENDINGS, *MEASURES)
CASE_COLUMNS = ["id", "submission", "round", "problem", "language", "machine", "final", "how", "conflict"]


@dataclass(frozen=True, eq=False, repr=False)
class Study:
    camp: Camp
    votes: pd.DataFrame  # see `marked_votes`
    judges: pd.DataFrame
    table: Agreement
    departed: Agreement  # on the runs where some vote differs from the machine
    blind: Agreement  # on drill cases whose machine verdict was hidden or wrong
    pairs: pd.DataFrame
    disagreements: pd.DataFrame
    by_problem: pd.DataFrame
    by_language: pd.DataFrame
    overturns: pd.DataFrame
    periods: pd.DataFrame
    drills: pd.DataFrame
    sample: SampleBound

    @cached_property
    def findings(self) -> list[Finding]:
        """Plain sentences."""
        return findings_of(self)

    @cached_property
    def _checked(self) -> pd.DataFrame:
        return checked_reviews(self.camp)

    def cases(
        self,
        kind: str = "",
        *,
        judge: str = "",
        other: str = "",
        confused: str = "",
        problem_id: int | None = None,
        language: str = "",
        machine: str = "",
        final: str = "",
        start: float | None = None,
        end: float | None = None,
    ) -> pd.DataFrame:
        """The reviews behind a figure: those with a difference first, and then the newest.

        `kind` is a column of `judges`, or `departed`, or `sample`. With `other`, both judges voted.
        """
        if kind not in KINDS:
            raise Refused("bad_argument", "Choose a kind of case from: {kinds}.", kinds=", ".join(KINDS[1:]))
        if kind == "sample" or machine or final:
            reviews = self._checked
            reviews = reviews[reviews["reason"] == Hold.SAMPLE.value] if kind == "sample" else reviews
            differing = reviews.loc[reviews["overturned"], "id"]
        else:
            ids, differing = self._judged(kind, judge, other, confused)
            reviews = self.camp.reviews[self.camp.reviews["id"].isin(ids)]
        reviews = _having(reviews, problem_id=problem_id, language=language, machine=machine, final=final)
        if start is not None and end is not None:
            reviews = reviews[reviews["minute"].clip(lower=0).between(start, end, inclusive="left")]
        found = reviews[CASE_COLUMNS].assign(differs=reviews["id"].isin(differing))
        return found.sort_values(["differs", "id"], ascending=False).rename(columns={"id": "review"})

    def _judged(self, kind: str, judge: str, other: str, confused: str) -> tuple["pd.Series[int]", ...]:
        """The ids of the reviews, and of those with a difference."""
        between = self.disagreements
        if other:
            between = _having(between, judge=min(judge, other), other=max(judge, other))
        if confused or (other and kind == "conflicts"):
            return _having(between, confused=confused)["review"], between["review"]
        if kind in ENDINGS:
            return _having(self.camp.claims, judge=judge, ending=ENDINGS[kind])["review"], between["review"]
        votes = _having(self.votes, judge=judge)
        if other:
            votes = votes[votes["review"].isin(_having(self.votes, judge=other)["review"])]
        elif kind in MEASURES:
            votes = votes[votes[kind].notna()]
            return votes["review"], votes.loc[~votes[kind], "review"]
        if kind == "departed":
            votes = votes[votes["departed"] & votes["with_colleagues"].notna()]
        elif kind in ("agreements", "conflicts"):
            votes = votes[votes["with_colleagues"] == (kind == "agreements")]
        return votes["review"], between["review"]


def _having(frame: pd.DataFrame, **values: object) -> pd.DataFrame:
    for column, value in values.items():
        if value not in ("", None):
            frame = frame[frame[column] == value]
    return frame


def analyse(camp: Camp) -> Study:
    """Of all the rounds in `camp`. For one, use `analyse(camp.round())`."""
    votes, differing, answers = marked_votes(camp), disagreements(camp), camp.drill_answers
    return Study(
        camp=camp,
        votes=votes,
        judges=judge_performance(camp),
        table=table_agreement(votes),
        departed=table_agreement(votes[votes["departed"]]),
        blind=table_agreement(answers[answers["mode"] != "shown"]),
        pairs=pair_agreements(votes),
        disagreements=differing,
        by_problem=confusions(differing, "problem_id"),
        by_language=confusions(differing, "language"),
        overturns=overturns(camp),
        periods=trend_by_period(camp),
        drills=drill_performance(camp),
        sample=sample_bound(camp),
    )
