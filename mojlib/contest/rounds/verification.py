"""Checking a round's problems against their own solutions. A report is kept under its package's digest."""

from contextlib import suppress
from dataclasses import dataclass

from mojlib.contest.engine.arguments import Id, Name, Word
from mojlib.contest.engine.context import Caller, Tx
from mojlib.contest.engine.lookups import find_problem, find_round, problems_of
from mojlib.contest.engine.operations import command, view
from mojlib.grading.verify.report import Diagnostic, Level, ProblemReport, State, Times
from mojlib.record import Record, Struct, Timestamp
from mojlib.rules.roles import ADMINS
from mojlib.store.files import DamagedFile


class VerificationSummary(Struct):
    ok: bool
    verified_at: Timestamp
    agree: int
    differ: int
    skipped: int
    warnings: int


class VerifiedSolution(Struct):
    name: str
    label: str
    state: State
    verdict: str | None
    cpu_seconds: float
    memory_mib: float
    message: str


class VerificationReport(VerificationSummary):
    times: Times
    findings: list[Diagnostic]
    solutions: list[VerifiedSolution]


@dataclass(frozen=True)
class Verification:
    report: ProblemReport
    verified_at: float

    def summary(self) -> VerificationSummary:
        return VerificationSummary(
            ok=self.report.ok,
            verified_at=self.verified_at,
            agree=self.report.count(State.AGREES),
            differ=self.report.count(State.DIFFERS),
            skipped=self.report.count(State.SKIPPED),
            warnings=sum(finding.level is Level.WARNING for finding in self.report.findings),
        )


def verification_of(tx: Tx, package_digest: str) -> Verification | None:
    """None until this very package, with these limits, has been verified."""
    if row := tx.row("SELECT * FROM verifications WHERE package_digest = ?", package_digest):
        with suppress(DamagedFile):  # verifying it again makes another
            report = tx.contest.memo(package_digest, tx.files.read_model, ProblemReport, row.report_digest)
            return Verification(report, row.verified_at)
    return None


@command(ADMINS, slow=True)
def verify_problems(caller: Caller, problem: Word = "", round: Id | None = None) -> dict[str, bool]:
    """Run the reference solutions and validators of one problem, or of all in a round, and keep the reports.

    It returns, for each letter, whether the problem is fit for a contest. It shares the graders with the teams.
    """
    from mojlib.formats.statements.check import check_statements
    from mojlib.grading.verify import verify

    with caller.reading() as tx:
        round_ = find_round(tx, round)
        rows = [find_problem(tx, round_, problem)] if problem else problems_of(tx, round_)
    fit = {}
    with caller.contest.some_graders() as graders:
        for row in rows:
            package = caller.contest.package(row.package_digest)
            caller.contest.files.check_model(package)
            report = verify(package, graders).with_findings(check_statements([package]))
            digest = caller.contest.files.put_model(report)
            with caller.writing() as tx:
                verified = row.package_digest, digest, tx.now
                tx.run("INSERT OR REPLACE INTO verifications VALUES (?, ?, ?)", *verified)
                tx.log("problem_verified", problem=row.id, package=row.package_digest, ok=report.ok)
            fit[row.letter] = report.ok
    return fit


@view(ADMINS, shared=True)
def verification(tx: Tx, problem: Name, round: Id | None = None) -> VerificationReport | None:
    """What `verify_problems` found. There is nothing once the problem's tests or limits have changed."""
    found = verification_of(tx, find_problem(tx, find_round(tx, round), problem).package_digest)
    if found is None:
        return None
    report = found.report
    solutions = [Record(vars(each)).pick(*VerifiedSolution.__annotations__) for each in report.solutions]
    return VerificationReport(
        found.summary(), times=report.times, findings=report.findings, solutions=solutions
    )
