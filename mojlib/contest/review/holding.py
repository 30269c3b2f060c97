"""Whether people must look at a machine result before its team does."""

import secrets
from functools import cached_property

from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.stand_ins import package_or_stand_in, result_or_stand_in
from mojlib.grading.endings import OVERTIME
from mojlib.record import Record
from mojlib.rules.review import Item
from mojlib.rules.risk import Facts, Hold, Policy
from mojlib.rules.verdicts import Verdict
from mojlib.store.rows import RunRow, UnreleasedRow

RANKED_TEAMS = "SELECT login FROM accounts WHERE role = 'team' AND NOT guest AND NOT removed"
RANKED = f"NOT late AND kind = 'official' AND login IN ({RANKED_TEAMS})"
"""A condition on submissions: those that can be a first solve."""
FIRST_ACCEPT = f"SELECT min(id) FROM submissions WHERE problem_id = ? AND verdict = 'AC' AND {RANKED}"
UNRELEASED_DRAWS = "SELECT review_id, draw FROM draws JOIN reviews ON id = review_id WHERE closed_at IS NULL"


class Holds:
    """For runs that are settled together. It makes no query for each, since there may be thousands."""

    def __init__(self, tx: Tx) -> None:
        self._tx, self._policy = tx, Policy(tx.settings.matrix, tx.settings.risks)
        self._first_accepts: dict[int, int | None] = {}

    def must_come_last(self, item: Item) -> bool:
        """A problem's first accept is looked up once, so whatever could change it must be released by then."""
        return self._policy.risks.first_solves and item.machine is Verdict.AC and not item.agreed

    def reason_for(self, run: UnreleasedRow) -> Hold | None:
        """For a run that counts, under manual verdicts. It may draw the run's lot, which is a write."""
        tx, policy, risks = self._tx, self._policy, self._policy.risks
        first = risks.first_solves and run.machine == Verdict.AC and self._may_be_first(run)
        time_share = share_of_time_limit(tx, run) if risks.near_limit_percent else None
        facts = Facts(run.problem_id, run.language, Verdict(run.machine), first, time_share)
        if hold := policy.hold_for(facts):
            return hold
        return Hold.SAMPLE if risks.sample_percent and policy.samples(self._lot(run)) else None

    def _may_be_first(self, run: UnreleasedRow) -> bool:
        """Once held for this, a run stays held. Else its first vote, even one against it, could release it."""
        if run.reason == Hold.FIRST_SOLVE:
            return True
        if run.problem_id not in self._first_accepts:
            self._first_accepts[run.problem_id] = self._tx.value(FIRST_ACCEPT, run.problem_id)
        first = self._first_accepts[run.problem_id]
        return (first is None or run.id <= first) and run.login in self._ranked_teams

    def _lot(self, run: UnreleasedRow) -> float:
        """From the system's randomness, so that no team can foresee it, and kept, so that it never changes."""
        if run.opened_at and run.review_id in self._draws:  # a draw releases or opens it
            return self._draws[run.review_id]
        self._tx.insert("draws", review_id=run.review_id, draw=(lot := secrets.SystemRandom().random()))
        return lot

    @cached_property
    def _ranked_teams(self) -> set[str]:
        return set(self._tx.column(RANKED_TEAMS))

    @cached_property
    def _draws(self) -> dict[int, float]:
        return dict(self._tx.tuples(UNRELEASED_DRAWS))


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
