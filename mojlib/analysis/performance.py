"""Each judge's work: how much, how fast, and how often others saw the same."""

import math

import numpy as np
import pandas as pd

from mojlib.analysis.camp import Camp
from mojlib.analysis.estimates import (
    CONFIDENCE,
    FEWEST_ITEMS,
    Estimate,
    Floats,
    Integers,
    chance_of_so_many,
    share,
)
from mojlib.analysis.frames import plain
from mojlib.rules.roles import Role
from mojlib.rules.verdicts import Verdict

MEASURES = ("with_colleagues", "with_machine", "with_final")
NOTABLE_RATIO = 1.5  # with enough votes, a difference of no importance would pass any test


def marked_votes(camp: Camp) -> pd.DataFrame:
    """The votes, with whether each agrees `with_colleagues`, `with_machine` and `with_final`.

    A mark is missing where there is nothing independent to compare with: a lone vote has no colleagues,
    and is no evidence for the verdict that it released. Nor is a chief's ruling for their own vote.
    `departed` says that some vote on the run differs from the machine's verdict.
    """
    votes = camp.votes
    accompanied = votes["review"].duplicated(keep=False)
    with_machine = votes["verdict"] == votes["machine"]
    by_votes, ruled = votes["how"] == "votes", votes["how"].isin(["ruling", "correction"])
    same_penalty = (votes["penalty"] == votes["final_penalty"]).fillna(False).astype(bool)
    with_final = by_votes | ((votes["verdict"] == votes["final"]) & same_penalty)
    self_approved = (votes["chief"] == votes["judge"]) & with_final
    checked = (by_votes & accompanied) | (ruled & ~self_approved & (votes["final"] != Verdict.JE.value))
    return votes.assign(
        with_colleagues=(~votes["conflict"]).astype("boolean").where(accompanied),
        with_machine=with_machine.astype("boolean"),
        with_final=with_final.astype("boolean").where(checked),
        departed=votes["review"].isin(votes.loc[~with_machine, "review"]),
    )


def judge_performance(camp: Camp) -> pd.DataFrame:
    """One row for each judge. Times are from claim to vote, and the `with_` columns hold Estimates.

    `stands_out` marks a judge who misses the final verdict more often than chance explains.
    """
    return performance_of(camp, marked_votes(camp))


def performance_of(camp: Camp, votes: pd.DataFrame) -> pd.DataFrame:
    """From `marked_votes`."""
    accounts = camp.accounts
    sitting = accounts["role"].isin([Role.JUDGE.value, Role.CHIEF.value]) & ~accounts["removed"]
    judges = sorted(
        {*accounts["login"][sitting], *votes["judge"].unique(), *camp.claims["judge"].unique()}, key=str.lower
    )
    index = pd.Index(judges, name="judge")
    voter, claimant = (_places(frame["judge"], index) for frame in (votes, camp.claims))

    def count(places: Integers, chosen: "pd.Series[bool]") -> Integers:
        return np.bincount(places[chosen.to_numpy(bool, na_value=False)], minlength=len(judges))

    hits = {name: count(voter, votes[name]) for name in MEASURES}
    counts = {name: count(voter, votes[name].notna()) for name in MEASURES}
    seconds = votes["seconds"].to_numpy()
    paces = np.array([_pace(seconds[voter == place]) for place in range(len(judges))]).reshape(-1, 3)
    names = dict(zip(accounts["login"].tolist(), accounts["name"].tolist(), strict=True))
    columns = {
        "name": [names.get(judge) for judge in judges],
        "votes": counts["with_machine"],
        **dict(zip(("mean_seconds", "median_seconds", "p90_seconds"), paces.T, strict=True)),
        "expiries": count(claimant, camp.claims["ending"] == "expired"),
        "give_ups": count(claimant, camp.claims["ending"] == "gave_up"),
        "agreements": hits["with_colleagues"],
        "conflicts": counts["with_colleagues"] - hits["with_colleagues"],
    }
    shares = {name: list(map(share, hits[name].tolist(), counts[name].tolist())) for name in MEASURES}
    return pd.DataFrame(columns | shares | {"stands_out": _standing_out(shares["with_final"])}, index)


def _places(names: "pd.Series[str]", among: "pd.Index[str]") -> Integers:
    codes, distinct = pd.factorize(names)
    return among.get_indexer(pd.Index(list(distinct)))[codes]


def _pace(seconds: Floats) -> list[float]:
    return [seconds.mean(), *np.quantile(seconds, [0.5, 0.9])] if len(seconds) else [math.nan] * 3


def _standing_out(records: list[Estimate]) -> list[bool]:
    """Each against all the others. The 5% chance of naming somebody unjustly is shared among those tested."""
    tested = sum(record.known for record in records)
    all_misses, all_votes = sum(each.misses for each in records), sum(each.count for each in records)

    def stands_out(own: Estimate) -> bool:
        misses, votes = all_misses - own.misses, all_votes - own.count
        if min(own.count, votes) < FEWEST_ITEMS or own.misses / own.count <= NOTABLE_RATIO * misses / votes:
            return False
        return chance_of_so_many(own.misses, own.count, misses, votes) < (1 - CONFIDENCE) / tested

    return [stands_out(record) for record in records]


def drill_performance(camp: Camp) -> pd.DataFrame:
    """For each judge, over all drills: how many cases of each mode they answered, and how many rightly.

    `misled` counts the answers that repeated a wrong reference.
    """
    answers = plain(camp.drill_answers[["judge", "verdict", "mode", "shown", "expected"]])
    right = answers["verdict"] == answers["expected"]
    columns = {"misled": (answers["mode"] == "wrong") & (answers["verdict"] == answers["shown"])}
    for mode in ("hidden", "wrong", "shown"):
        columns |= {mode: answers["mode"] == mode, f"{mode}_right": (answers["mode"] == mode) & right}
    return pd.DataFrame(columns).groupby(answers["judge"]).sum()
