"""Which verdicts are taken for which."""

import numpy as np
import pandas as pd

from mojlib.analysis.camp import Camp
from mojlib.rules.verdicts import Verdict


def disagreements(camp: Camp) -> pd.DataFrame:
    """One row for each two votes on a run that differ. `confused` names their verdicts, as in `PE/WA`.

    Votes that differ only in the penalty give the same verdict twice.
    """
    votes = camp.votes[camp.votes["conflict"]]
    own = ["review", "judge", "verdict", "penalty"]
    others = votes[own].set_axis(["review", "other", "other_verdict", "other_penalty"], axis="columns")
    met = votes[[*own, "submission", "problem_id", "language"]].merge(others, on="review")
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
    graded = reviews["machine"].notna() & ~reviews[["machine", "final"]].isin([Verdict.JE.value]).any(axis=1)
    checked = reviews[graded & reviews["how"].isin(["votes", "ruling", "correction"])]
    return checked.assign(overturned=checked["machine"] != checked["final"])


def overturns(camp: Camp) -> pd.DataFrame:
    """Runs by the machine's verdict (rows) and the one that people released (columns)."""
    checked = checked_reviews(camp)
    counts = checked.groupby(["machine", "final"]).size().unstack(fill_value=0)
    rows, columns = ([each.value for each in Verdict if each.value in axis] for axis in counts.axes)
    return pd.DataFrame(counts.loc[rows, columns])
