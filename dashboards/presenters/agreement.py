"""The analysis of the judges, for the chief's panel and for the report. It never runs in the daemon."""

import base64
import math
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from mojlib.analysis import Camp, Study, analyse, problem_summary, trend_by_round
from mojlib.analysis.camp import read_snapshot
from mojlib.dashboards.console import Params, Views
from mojlib.dashboards.markup import all_styles, link, render
from mojlib.grading.languages.definitions import LANGUAGES
from mojlib.i18n import _
from mojlib.record import Record
from mojlib.rules.refusal import Refused
from mojlib.rules.rounds import round_called

ALL_ROUNDS = "all"
FRESH_SECONDS = 60
REPORTED_CASES = 12
CASE_FILTERS: dict[str, Callable[[str], object]] = {
    **dict.fromkeys(("kind", "judge", "other", "confused", "language", "machine", "final"), str),
    **dict.fromkeys(("problem_id", "start", "end"), int),
}


def rows(frame: pd.DataFrame) -> list[Record]:
    """With None for what is missing."""
    columns = [
        np.where(each.isna(), np.array(None), each.to_numpy(object)).tolist() for _name, each in frame.items()
    ]
    return [Record(zip(frame.columns, row, strict=True)) for row in zip(*columns, strict=True)]


class Sheet:
    """One round of a snapshot, or all its official rounds, as the templates need it. All of it is kept."""

    def __init__(self, whole: Camp, scope: str = "") -> None:
        """`scope` is a round's id or name, or `all`. Empty is the current round."""
        self.whole = whole
        if scope == ALL_ROUNDS:
            self.camp, self.title = whole.official(), _("All official rounds")
        else:
            self.camp = whole.round(round_called(scope or whole.current_round, whole.round_names()))
            self.title = self.camp.rounds["name"].iloc[0]
        self.study: Study = analyse(self.camp)
        self.problems = self.camp.problem_labels()
        self.languages = {key: language.name for key, language in LANGUAGES.items()}
        self._charts: dict[str, str] = {}
        self._cases: dict[str, Record] = {}

    @cached_property
    def judges(self) -> list[Record]:
        return sorted(rows(self.study.judges.reset_index()), key=lambda row: not row.votes)

    @cached_property
    def pairs(self) -> list[Record]:
        return rows(self.study.pairs.reset_index(names="id"))

    @cached_property
    def periods(self) -> list[Record]:
        return rows(self.study.periods)

    @cached_property
    def drills(self) -> list[Record]:
        return rows(self.study.drills.reset_index())

    @cached_property
    def _rounds(self) -> pd.DataFrame:
        """A warm-up shows only where it is asked for."""
        return trend_by_round(self.camp if self.camp.rounds["warmup"].any() else self.whole.official())

    @cached_property
    def rounds(self) -> list[Record]:
        return rows(self._rounds)

    @cached_property
    def problem_summary(self) -> list[Record]:
        return rows(problem_summary(self.camp).reset_index())

    def chart(self, name: str) -> str:
        from mojlib.analysis import charts  # matplotlib loads only for a part that has figures

        drawers = {
            "accuracy": lambda: charts.accuracy_chart(self.study),
            "pace": lambda: charts.pace_chart(self.study),
            "kappa": lambda: charts.kappa_chart(self.study),
            "periods": lambda: charts.trend_chart(self.study.periods, _("Agreement through the day")),
            "rounds": lambda: charts.trend_chart(self._rounds, _("Agreement from round to round")),
            "verdicts": lambda: charts.verdict_chart(self.camp),
            "arrivals": lambda: charts.arrivals_chart(self.camp),
            "waiting": lambda: charts.waiting_chart(self.camp),
        }
        if name not in self._charts:
            self._charts[name] = drawers[name]().svg
        return self._charts[name]

    def cases(self, params: Mapping[str, Any], most: int) -> Record:
        """The `count` of the cases that the parameters select, and the first of them, `shown` with their votes."""
        try:
            filters = {
                name: read(params[name]) for name, read in CASE_FILTERS.items() if params.get(name, "") != ""
            }
        except ValueError:
            raise Refused(
                "bad_argument", "This address is damaged. Open the cases from their table."
            ) from None
        if (key := repr((filters, most))) not in self._cases:
            found = self.study.cases(**filters)  # type: ignore[arg-type]
            shown, votes = found.head(most), self.study.votes
            cast = np.flatnonzero(np.isin(votes["review"], shown["review"]))
            ballots = rows(votes[["review", "judge", "verdict", "label"]].take(cast))
            listed = [
                Record(case, ballots=[each for each in ballots if each.review == case.review])
                for case in rows(shown)
            ]
            self._cases[key] = Record(count=len(found), shown=listed, filters=filters)
        return self._cases[key]

    @cached_property
    def report(self) -> str:
        """One HTML file that needs nothing else. Each cell that the templates link opens its cases in place."""
        selections: list[dict[str, Any]] = []

        def opens(**selection: Any) -> str | None:
            if selection.keys() & {"round", "drills"}:  # their cases are not this sheet's
                return None
            if selection not in selections:
                selections.append(selection)
            return f"#cases-{selections.index(selection) + 1}"

        context = {"sheet": self, "opens": opens, "selections": selections, "most": REPORTED_CASES}
        return render("report.html", styles=all_styles(), **context)

    @cached_property
    def report_address(self) -> str:
        return f"data:text/html;charset=utf-8;base64,{base64.b64encode(self.report.encode()).decode()}"


def latest_reviewed(camp: Camp) -> str:
    """The scope of the latest round that has votes or, if none has, runs."""
    voted = camp.votes["round"]
    return str(camp.latest().rounds["id"].item() if voted.empty else voted.iloc[-1])


def case_links(params: Params) -> Callable[..., str]:
    """The panel's `opens`."""

    def opens(drills: bool = False, **selection: object) -> str:
        if drills:
            return link("drill_desk")
        return link("agreement", part="cases", **{"round": params["round"]} | selection)

    return opens


def largest_off_diagonal(cells: Mapping[object, Mapping[object, int]]) -> int:
    return max(
        (count for key, row in cells.items() for column, count in row.items() if column != key), default=0
    )


def heat(value: float, coldest: float, hottest: float) -> float:
    """From 0 to 1."""
    if math.isnan(value) or hottest == coldest:
        return 0.0
    return round(min(max((value - coldest) / (hottest - coldest), 0.0), 1.0), 2)


@dataclass
class _Kept:
    mark: str
    camp: Camp
    refresh: str
    taken_at: float = field(default_factory=time.monotonic)
    sheets: dict[str, Sheet] = field(default_factory=dict)

    def serves(self, mark: str, params: Params) -> bool:
        aged = time.monotonic() - self.taken_at > FRESH_SECONDS and params["part"] != "cases"
        return mark == self.mark and params["refresh"] in ("", self.refresh) and not aged


_kept: _Kept | None = None  # a kernel serves one page of one user


def sheet_for(view: Views, params: Params) -> Sheet:
    """From a snapshot that is kept while votes come in, since each of them draws the screen again.

    It is taken anew on Refresh, when the round or a setting changes, and at the first drawing once it is
    a minute old. A list of cases always comes from the same snapshot as the cell that led to it.
    """
    global _kept
    mark = view.snapshot_mark()
    if _kept is None or not _kept.serves(mark, params):
        _kept = _Kept(mark, read_snapshot(view.snapshot(), categorical=True), params["refresh"])
    if (scope := params["round"]) not in _kept.sheets:
        _kept.sheets[scope] = Sheet(_kept.camp, scope)
    return _kept.sheets[scope]
