"""Setting the review policy, and trying it on the past first."""

from collections import Counter
from dataclasses import astuple
from typing import Any

from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.lookups import rounds_where
from mojlib.contest.engine.operations import command, view
from mojlib.contest.review.holding import RANKED, share_of_time_limit
from mojlib.contest.review.policy import RuleRow, RuleRows, matrix_from
from mojlib.contest.review.settling import settle_all
from mojlib.record import Record, Struct
from mojlib.rules.matrix import Rule
from mojlib.rules.risk import Facts, Hold, Policy, Risks
from mojlib.rules.roles import CHIEFS
from mojlib.rules.verdicts import Verdict

ASSUMED_VOTE_SECONDS = 30  # until someone has voted
LISTED_MISSES = 200


class ReplayedRound(Struct):
    id: int
    name: str
    runs: int
    held: dict[Hold, int]
    judge_hours: float
    overturned: int
    missed: int
    unchecked: int


class MissedRun(Struct):
    id: int
    problem: str
    machine: str
    verdict: str
    round: str


class PolicyReplay(Struct):
    rounds: list[ReplayedRound]
    misses: list[MissedRun]
    quorum: int
    vote_seconds: float
    vote_seconds_measured: bool
    sample_percent: float
    names_problems: bool


def _proposed(tx: Tx, rules: list[RuleRow] | None, *risks: Any) -> tuple[list[Rule], Risks]:
    """`risks` are in the order of the fields of Risks. None keeps what is saved."""
    saved = astuple(tx.settings.risks)
    matrix = list(tx.settings.matrix) if rules is None else matrix_from(tx, rules)
    return matrix, Risks(*(old if new is None else new for old, new in zip(saved, risks, strict=True)))


@command(CHIEFS)
def set_review_policy(
    tx: Tx,
    rules: RuleRows | None = None,
    first_solves: bool | None = None,
    near_limit_percent: float | None = None,
    sample_percent: float | None = None,
) -> None:
    """Change the matrix, as `set_matrix` does, and what is held on top of it. What is left out stays.

    `near_limit_percent=20` holds runs that took 80% of the time limit or more and were not cut off.
    `sample_percent=10` holds, by lot, a tenth of those that would go straight to their teams.
    """
    matrix, risks = _proposed(tx, rules, first_solves, near_limit_percent, sample_percent)
    tx.change_settings(matrix=matrix, risks=risks)
    settle_all(tx)


@view(CHIEFS, shared=True)
def replay_review_policy(
    tx: Tx,
    rules: RuleRows | None = None,
    first_solves: bool | None = None,
    near_limit_percent: float | None = None,
    sample_percent: float | None = None,
) -> PolicyReplay:
    """What `set_review_policy`, with these arguments, would have meant for the runs so far. It changes nothing.

    For each round: the runs `held` by reason (the sample at its expected size), the `judge_hours` that they
    take, and how many `overturned` verdicts it would have `missed`. `misses` lists the latest of those.
    """
    matrix, risks = _proposed(tx, rules, first_solves, near_limit_percent, sample_percent)
    policy = Policy(matrix, risks)
    measured = tx.value("SELECT avg(voted_at - claimed_at) FROM votes")
    vote_seconds = measured or ASSUMED_VOTE_SECONDS
    rounds, misses = [], []
    for round_ in rounds_where(tx, "state != 'planned' ORDER BY id"):
        runs = _past_runs(tx, round_.id)
        holds = [policy.hold_for(_facts(tx, run, risks)) for run in runs]
        counts = Counter(holds)
        held = {hold: counts[hold] for hold in Hold}
        held[Hold.SAMPLE] = round(counts[None] * risks.sample_percent / 100)
        passed = [run for run, hold in zip(runs, holds, strict=True) if hold is None]
        missed = [run for run in passed if run.overturned and risks.sample_percent < 100]
        misses += [
            MissedRun(run.pick("id", "problem", "machine", "verdict"), round=round_.name) for run in missed
        ]
        rounds.append(
            ReplayedRound(
                id=round_.id,
                name=round_.name,
                runs=len(runs),
                held=held,
                judge_hours=sum(held.values()) * tx.settings.quorum * vote_seconds / 3600,
                overturned=sum(run.overturned for run in runs),
                missed=len(missed),
                unchecked=sum(not run.checked for run in passed),
            )
        )
    return PolicyReplay(
        rounds=rounds,
        misses=misses[-LISTED_MISSES:],
        quorum=tx.settings.quorum,
        vote_seconds=vote_seconds,
        vote_seconds_measured=bool(measured),
        sample_percent=risks.sample_percent,
        names_problems=any(rule.problem is not None for rule in matrix),
    )


def _past_runs(tx: Tx, round_id: int) -> list[Record]:
    """Those that a policy decides on. A judge error always goes to the chief."""
    return tx.rows(
        f"""
        WITH firsts AS (
            SELECT problem_id, min(id) AS first_id FROM submissions WHERE verdict = 'AC' AND {RANKED} GROUP BY ALL
        ), checked AS (
            SELECT judging_id FROM reviews WHERE id IN (SELECT review_id FROM releases WHERE how != 'machine')
        )
        SELECT id, problem, problem_id, language, machine, verdict, cpu_seconds, package_digest, result_digest,
            {RANKED} AND id <= coalesce(first_id, id) AS may_be_first,
            judging_id IN (FROM checked) AS checked,
            judging_id IN (FROM checked) AND verdict NOT IN (machine, 'JE') AS overturned
        FROM runs LEFT JOIN firsts USING (problem_id)
        WHERE round_id = ? AND kind = 'official' AND NOT late AND machine != 'JE' ORDER BY id
        """,
        round_id,
    )


def _facts(tx: Tx, run: Record, risks: Risks) -> Facts:
    time_share = share_of_time_limit(tx, run) if risks.near_limit_percent else None
    return Facts(run.problem_id, run.language, Verdict(run.machine), run.may_be_first, time_share)
