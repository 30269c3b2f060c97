"""Runs that were made at another time, as they stood at a moment of the viewer's clock."""

import math
from bisect import bisect_right
from collections.abc import Iterable
from typing import NamedTuple

from mojlib.rules.scoring import Run, Scoring, Tally, tally


class Moment(NamedTuple):
    seconds: float  # later runs have not been made yet
    frozen_since: float | None  # runs from then on are pending


class Track:
    """One team's runs, numbered as for `tally`. Viewers at any moments share each tally that they have in common."""

    def __init__(self, runs: Iterable[tuple[int, Run]], scoring: Scoring, first_solves: bool) -> None:
        self._runs, self._scoring, self._first_solves = list(runs), scoring, first_solves
        self._times = sorted(run.seconds for _number, run in self._runs)
        self._tallies: dict[tuple[int, float | None], Tally] = {}

    def tally_at(self, moment: Moment) -> Tally:
        key = bisect_right(self._times, moment.seconds), moment.frozen_since
        if key not in self._tallies:
            frozen_since = math.inf if moment.frozen_since is None else moment.frozen_since
            made = [
                (number, run if run.seconds < frozen_since else Run(run.team, run.problem, run.seconds, None))
                for number, run in self._runs
                if run.seconds <= moment.seconds
            ]
            found = tally(made, self._scoring)
            self._tallies[key] = found if self._first_solves else found._replace(contenders={})
        return self._tallies[key]

    def next_run_seconds(self, moment: Moment) -> float:
        made = bisect_right(self._times, moment.seconds)
        return self._times[made] if made < len(self._times) else math.inf
