"""Each judge's work: how much, how fast, and how often others saw the same."""

import pandas as pd

from mojlib.analysis.camp import Camp
from mojlib.analysis.estimates import CONFIDENCE, FEWEST_ITEMS, Estimate, chance_of_so_many, share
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
    votes, accounts = marked_votes(camp), camp.accounts.set_index("login")
    sitting = accounts.index[
        accounts["role"].isin([Role.JUDGE.value, Role.CHIEF.value]) & ~accounts["removed"]
    ]
    judges = pd.Index(
        sorted({*sitting, *votes["judge"].unique(), *camp.claims["judge"].unique()}), name="judge"
    )
    by_judge = votes.groupby("judge")
    hits = by_judge[list(MEASURES)].sum().reindex(judges, fill_value=0).astype(int)
    counts = by_judge[list(MEASURES)].count().reindex(judges, fill_value=0).astype(int)

    def ended(ending: str) -> "pd.Series[int]":
        claims = camp.claims
        return claims.loc[claims["ending"] == ending, "judge"].value_counts().reindex(judges, fill_value=0)

    columns = {
        "name": accounts["name"].reindex(judges),
        "votes": counts["with_machine"],
        "mean_seconds": by_judge["seconds"].mean(),
        "median_seconds": by_judge["seconds"].median(),
        "p90_seconds": by_judge["seconds"].quantile(0.9),
        "expiries": ended("expired"),
        "give_ups": ended("gave_up"),
        "agreements": hits["with_colleagues"],
        "conflicts": counts["with_colleagues"] - hits["with_colleagues"],
    }
    shares = {name: list(map(share, hits[name].tolist(), counts[name].tolist())) for name in MEASURES}
    return pd.DataFrame(columns | shares | {"stands_out": _standing_out(shares["with_final"])}, index=judges)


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
    answers = camp.drill_answers
    right = answers["verdict"] == answers["expected"]
    columns = {"misled": (answers["mode"] == "wrong") & (answers["verdict"] == answers["shown"])}
    for mode in ("hidden", "wrong", "shown"):
        columns |= {mode: answers["mode"] == mode, f"{mode}_right": (answers["mode"] == mode) & right}
    return pd.DataFrame(columns).groupby(answers["judge"]).sum()
