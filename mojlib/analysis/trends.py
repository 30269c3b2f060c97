"""Agreement and pace, through a day and from round to round."""

import pandas as pd

from mojlib.analysis.camp import Camp
from mojlib.analysis.coefficients import table_agreement
from mojlib.rules.statistics import period_minutes

PERIODS = 6
COLUMNS = ["label", "votes", "raw", "alpha", "median_seconds"]


def clock_label(minute: float) -> str:
    return f"{minute // 60:.0f}:{minute % 60:02.0f}"


def _row(label: str, votes: pd.DataFrame) -> list[object]:
    agreement = table_agreement(votes)
    return [label, len(votes), agreement.raw, agreement.coefficient, votes["seconds"].median()]


def trend_by_period(camp: Camp) -> pd.DataFrame:
    """By the contest minute at which the run was sent, from `start` up to `end`."""
    votes = camp.votes
    step = period_minutes(max(votes["minute"].max(), 0) if len(votes) else 0, most=PERIODS)
    starts = (votes["minute"].clip(lower=0) // step).astype(int) * step
    rows = [
        [
            *_row(f"{clock_label(start)}–{clock_label(start + step)}", votes[starts == start]),
            start,
            start + step,
        ]
        for start in sorted(starts.unique().tolist())
    ]
    return pd.DataFrame(rows, columns=[*COLUMNS, "start", "end"])


def trend_by_round(camp: Camp) -> pd.DataFrame:
    rounds = zip(camp.rounds["id"], camp.rounds["name"], strict=True)
    rows = [[*_row(name, camp.votes[camp.votes["round"] == id_]), id_] for id_, name in rounds]
    return pd.DataFrame(rows, columns=[*COLUMNS, "round"])
