"""Agreement and pace, through a day and from round to round."""

import numpy as np
import pandas as pd

from mojlib.analysis.camp import Camp
from mojlib.analysis.coefficients import BALLOT, table_agreement
from mojlib.rules.statistics import period_minutes

PERIODS = 6
READ = [*BALLOT, "seconds"]
COLUMNS = ["label", "votes", "raw", "alpha", "median_seconds"]


def clock_label(minute: float) -> str:
    return f"{minute // 60:.0f}:{minute % 60:02.0f}"


def _row(label: str, votes: pd.DataFrame) -> list[object]:
    agreement = table_agreement(votes)
    return [label, len(votes), agreement.raw, agreement.coefficient, votes["seconds"].median()]


def trend_by_period(camp: Camp) -> pd.DataFrame:
    """By the contest minute at which the run was sent, from `start` up to `end`."""
    votes, minutes = camp.votes[READ], camp.votes["minute"].to_numpy().clip(min=0)
    step = period_minutes(minutes.max(initial=0), most=PERIODS)
    periods = (minutes / step).astype(int)
    rows = []
    for period in np.flatnonzero(np.bincount(periods)).tolist():
        start, end = period * step, (period + 1) * step
        rows.append([*_row(f"{clock_label(start)}–{clock_label(end)}", votes[periods == period]), start, end])
    return pd.DataFrame(rows, columns=[*COLUMNS, "start", "end"])


def trend_by_round(camp: Camp) -> pd.DataFrame:
    rounds = camp.round_names().items()
    rows = [[*_row(name, camp.votes.loc[camp.votes["round"] == id_, READ]), id_] for id_, name in rounds]
    return pd.DataFrame(rows, columns=[*COLUMNS, "round"])
