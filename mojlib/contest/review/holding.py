"""Whether people must look at a machine result before its team does."""

import secrets

from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.stand_ins import package_or_stand_in, result_or_stand_in
from mojlib.grading.endings import OVERTIME
from mojlib.record import Record
from mojlib.rules.risk import Facts, Hold, Policy
from mojlib.rules.verdicts import Verdict
from mojlib.store.rows import RunRow, UnreleasedRow

RANKED = (
    "NOT late AND kind = 'official' "
    "AND login IN (SELECT login FROM accounts WHERE role = 'team' AND NOT guest AND NOT removed)"
)
"""A condition on submissions: those that can be a first solve."""


def reason_to_hold(tx: Tx, run: UnreleasedRow) -> Hold | None:
    """For a run under manual verdicts. It may draw the run's lot, so it needs a transaction that writes."""
    policy = Policy(tx.settings.matrix, tx.settings.risks)
    first = policy.risks.first_solves and run.machine == Verdict.AC and _may_be_first(tx, run)
    time_share = share_of_time_limit(tx, run) if policy.risks.near_limit_percent else None
    if hold := policy.hold_for(Facts(run.problem_id, run.language, Verdict(run.machine), first, time_share)):
        return hold
    return Hold.SAMPLE if policy.risks.sample_percent and policy.samples(_lot(tx, run)) else None


def _may_be_first(tx: Tx, run: UnreleasedRow) -> bool:
    """Once held for this, a run stays held. Else its first vote, even one against it, could release it."""
    if run.reason == Hold.FIRST_SOLVE:
        return True
    first = tx.value(
        f"SELECT min(id) FROM submissions WHERE problem_id = ? AND (verdict = 'AC' OR id = ?) AND {RANKED}",
        *(run.problem_id, run.id),
    )
    return bool(first == run.id)


def share_of_time_limit(tx: Tx, run: RunRow | Record) -> float | None:
    package = package_or_stand_in(tx, run.package_digest)
    limit_seconds = package.limits_for(run.language).cpu_seconds
    share: float = run.cpu_seconds / limit_seconds
    if own := {test.name: test for test in package.tests if test.cpu_seconds}:
        shares = (
            ran.cpu_seconds / package.limits_for(run.language, own.get(ran.name)).cpu_seconds
            for ran in result_or_stand_in(tx, run.result_digest).tests
        )
        share = max(shares, default=0.0)
    return share if round(share, 6) < OVERTIME else None


def _lot(tx: Tx, run: UnreleasedRow) -> float:
    """From the system's randomness, so that no team can foresee it, and kept, so that it never changes."""
    query = "SELECT draw FROM draws WHERE review_id = ?"
    if run.opened_at and (draw := tx.value(query, run.review_id)) is not None:  # a draw releases or opens it
        return float(draw)
    tx.insert("draws", review_id=run.review_id, draw=(lot := secrets.SystemRandom().random()))
    return lot
