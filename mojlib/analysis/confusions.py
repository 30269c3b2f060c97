"""Which verdicts are taken for which."""

from typing import Any

import numpy as np
import pandas as pd

from mojlib.analysis.camp import Camp
from mojlib.analysis.frames import plain
from mojlib.rules.verdicts import Verdict


def disagreements(camp: Camp) -> pd.DataFrame:
    """One row for each two votes on a run that differ. `confused` names their verdicts, as in `PE/WA`.

    Votes that differ only in the penalty give the same verdict twice.
    """
    own = ["review", "judge", "verdict", "penalty"]
    votes = plain(camp.votes.loc[camp.votes["conflict"], [*own, "submission", "problem_id", "language"]])
    others = votes[own].set_axis(["review", "other", "other_verdict", "other_penalty"], axis="columns")
    met = votes.merge(others, on="review")
    differ = (met["verdict"] != met["other_verdict"]) | (met["penalty"] != met["other_penalty"])
    met = met[(met["judge"] < met["other"]) & differ]
    names = np.sort(met[["verdict", "other_verdict"]].to_numpy(object), axis=1)
    return met.assign(confused=pd.Series(names[:, 0] + "/" + names[:, 1], met.index, dtype=str))


def confusions(differing: pd.DataFrame, by: str) -> pd.DataFrame:
    """From `disagreements`: the runs for each confusion, commonest first, by `problem_id` or `language`."""
    runs = differing.drop_duplicates(["review", "confused"])
    counts = runs.groupby([by, "confused"]).size().unstack(fill_value=0)
    return pd.DataFrame(counts[counts.sum().sort_values(ascending=False, kind="stable").index])


def checked_reviews(camp: Camp) -> pd.DataFrame:
    """The machine's verdicts on which people had the last word, with whether they were `overturned`."""
    reviews = camp.reviews
    machine, final = reviews["machine"], reviews["final"]
    graded = machine.notna() & (machine != Verdict.JE.value) & (final != Verdict.JE.value)
    checked = reviews["how"].notna() & (reviews["how"] != "machine")
    return reviews.assign(overturned=machine != final)[graded & checked]


def overturns(checked: pd.DataFrame) -> pd.DataFrame:
    """From `checked_reviews`: runs by the machine's verdict (rows) and the one that people released (columns)."""
    counts: dict[Any, int] = checked.groupby(["machine", "final"], observed=True).size().to_dict()
    rows, columns = (
        [each.value for each in Verdict if each in {key[axis] for key in counts}] for axis in (0, 1)
    )
    cells = [[counts.get((machine, final), 0) for final in columns] for machine in rows]
    return pd.DataFrame(cells, pd.Index(rows, name="machine"), pd.Index(columns, name="final"))
