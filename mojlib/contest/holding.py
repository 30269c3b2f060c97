"""Whether people must look at a machine result before its team does."""

from mojlib.contest.context import Tx
from mojlib.record import Record
from mojlib.rules import matrix
from mojlib.rules.verdicts import Verdict


def reason_to_hold(tx: Tx, run: Record) -> str | None:
    if not tx.settings.manual_verdict or run.practice:
        return None
    if not matrix.releases(tx.settings.matrix, run.problem_id, run.language, Verdict(run.machine)):
        return "matrix"
    return None
