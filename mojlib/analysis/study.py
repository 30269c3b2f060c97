"""The whole analysis of the judges' agreement, and the cases behind each of its cells."""

from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mojlib.analysis.camp import Camp
from mojlib.analysis.estimates import Integers
from mojlib.analysis.findings import Finding, findings_of
from mojlib.analysis.measures import Measures
from mojlib.analysis.performance import MEASURES
from mojlib.rules.refusal import Refused
from mojlib.rules.risk import Hold

ENDINGS = {"expiries": "expired", "give_ups": "gave_up"}
KINDS = ("", "agreements", "conflicts", "departed", "sample", *ENDINGS, *MEASURES)
CASE_COLUMNS = ["id", "submission", "round", "problem", "language", "machine", "final", "how", "conflict"]


class Study(Measures):
    """The measures, what they show, and the cases behind them."""

    @cached_property
    def findings(self) -> list[Finding]:
        """Plain sentences."""
        return findings_of(self)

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
            chosen = _having(reviews, reason=Hold.SAMPLE.value if kind == "sample" else "")
            differs = reviews["overturned"].to_numpy()
        else:
            reviews = self.camp.reviews
            chosen, differs = (
                np.isin(reviews["id"], ids) for ids in self._judged(kind, judge, other, confused)
            )
        chosen &= _having(reviews, problem_id=problem_id, language=language, machine=machine, final=final)
        if start is not None and end is not None:
            minutes = reviews["minute"].to_numpy().clip(min=0)
            chosen &= (start <= minutes) & (minutes < end)
        places = np.flatnonzero(chosen)
        places = places[np.lexsort([reviews["id"].to_numpy()[places], differs[places]])[::-1]]
        found = reviews[CASE_COLUMNS].take(places)
        return found.assign(differs=differs[places]).rename(columns={"id": "review"})

    def _judged(self, kind: str, judge: str, other: str, confused: str) -> tuple[Integers, Integers]:
        """The ids of the reviews, and of those with a difference."""
        votes, between = self.votes, self.disagreements
        pair = {"judge": min(judge, other), "other": max(judge, other)} if other else {}
        differing = _reviews(between, _having(between, **pair))
        if confused or (other and kind == "conflicts"):
            return _reviews(between, _having(between, **pair, confused=confused)), differing
        if kind in ENDINGS:
            claims = self.camp.claims
            return _reviews(claims, _having(claims, judge=judge, ending=ENDINGS[kind])), differing
        chosen = _having(votes, judge=judge)
        if other:
            chosen &= np.isin(votes["review"], _reviews(votes, _having(votes, judge=other)))
        elif kind in MEASURES:
            missed = _having(votes, **{kind: False})
            return _reviews(votes, chosen & votes[kind].notna().to_numpy()), _reviews(votes, chosen & missed)
        if kind == "departed":
            chosen &= _having(votes, departed=True) & votes["with_colleagues"].notna().to_numpy()
        elif kind in ("agreements", "conflicts"):
            chosen &= _having(votes, with_colleagues=kind == "agreements")
        return _reviews(votes, chosen), differing


def _having(frame: pd.DataFrame, **values: object) -> NDArray[np.bool_]:
    """Which rows have these values. One that is empty matches any."""
    chosen = np.ones(len(frame), bool)
    for column, value in values.items():
        if value not in ("", None):
            chosen &= (frame[column] == value).to_numpy(bool, na_value=False)
    return chosen


def _reviews(frame: pd.DataFrame, chosen: NDArray[np.bool_]) -> Integers:
    return frame["review"].to_numpy()[chosen]


def analyse(camp: Camp) -> Study:
    """Of all the rounds in `camp`. For one, use `analyse(camp.round())`."""
    return Study(camp)
