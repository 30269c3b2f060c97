"""A day in figures: what the teams sent, and how long they waited."""

import pandas as pd

from mojlib.analysis.camp import Camp
from mojlib.analysis.frames import plain
from mojlib.rules.roles import Role
from mojlib.rules.verdicts import Verdict

PENDING = "pending"


def counted_runs(camp: Camp) -> pd.DataFrame:
    """The teams' on-time runs, each with its `outcome`, and its delays in seconds.

    `grading_seconds` lasts until the machine's verdict, and `review_seconds` from then until the release.
    """
    runs, accounts = camp.submissions, camp.accounts
    teams = accounts.loc[accounts["role"] == Role.TEAM.value, "login"]
    runs = runs[~runs["late"] & ~runs["practice"] & ~runs["virtual"] & runs["login"].isin(teams)]
    runs = runs.assign(**plain(runs[["verdict", "language"]]))
    return runs.assign(
        outcome=runs["verdict"].fillna(PENDING),
        grading_seconds=(runs["graded_at"] - runs["submitted_at"]).dt.total_seconds(),
        review_seconds=(runs["released_at"] - runs["graded_at"]).dt.total_seconds(),
        total_seconds=(runs["released_at"] - runs["submitted_at"]).dt.total_seconds(),
    )


def outcomes_by(runs: pd.DataFrame, by: "str | pd.Series[int]") -> pd.DataFrame:
    """Counts of `counted_runs`, with a column for each outcome."""
    counts = runs.groupby([by, "outcome"]).size().unstack(fill_value=0)
    return pd.DataFrame(counts[[each for each in (*map(str, Verdict), PENDING) if each in counts]])


def problem_summary(camp: Camp) -> pd.DataFrame:
    """For each problem: its runs, the teams that `tried` and `solved` it, and the minute of its first accept."""
    runs, problems = counted_runs(camp), camp.problems.set_index("id")
    sent, accepted = (
        each.groupby("problem_id") for each in (runs, runs[runs["outcome"] == Verdict.AC.value])
    )
    counts = {"runs": sent.size(), "tried": sent["login"].nunique(), "solved": accepted["login"].nunique()}
    summary = problems[["title"]].assign(
        **{name: count.reindex(problems.index, fill_value=0) for name, count in counts.items()},
        first_minute=(accepted["minute"].min() // 1).astype("Int64").reindex(problems.index),
    )
    return summary.rename(index=camp.problem_labels()).rename_axis("problem")


def waiting_times(camp: Camp) -> pd.DataFrame:
    """Seconds that the released runs waited: for the machine, for people, and in all."""
    waits = counted_runs(camp)[["grading_seconds", "review_seconds", "total_seconds"]].dropna()
    columns = {"median": waits.median(), "p90": waits.quantile(0.9), "longest": waits.max()}
    return pd.DataFrame(columns).round(1)
