"""All that a judge needs to evaluate a run, in one reading."""

from mojlib.contest.engine.arguments import Id
from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.lookups import find_run
from mojlib.contest.engine.operations import view
from mojlib.contest.engine.stand_ins import package_or_stand_in, result_or_stand_in
from mojlib.contest.runs.submissions import source_text
from mojlib.contest.runs.visibility import ShownRun, shown_runs
from mojlib.grading.excerpts import EXCERPT_BYTES
from mojlib.grading.job import Difference, Result
from mojlib.grading.problem import Problem
from mojlib.i18n import _
from mojlib.record import Record, Struct
from mojlib.rules.roles import JURY
from mojlib.store.files import DamagedFile
from mojlib.store.rows import RunRow


class LoggedTest(Struct):
    name: str
    verdict: str | None  # None if it was not run
    cpu_seconds: float | None
    cpu_limit_seconds: float
    memory_mib: float | None
    memory_limit_mib: int
    message: str | None
    kept: bool | None  # from the judging before, as the test had not changed


class Excerpt(Struct):
    input: str
    answer: str
    output: str
    stderr: str
    first_line: int
    output_bytes: int | None
    input_is_cut: bool


class Log(Struct):
    compiler_output: str
    message: str
    tests: list[LoggedTest]
    difference: Excerpt | None


class Attempt(Struct):
    source: str
    verdict: str | None


class Evidence(ShownRun):
    title: str
    source: str
    log: Log | None
    previous: Attempt | None


@view(JURY)
def evidence(tx: Tx, submission: Id) -> Evidence:
    """A run with its source, its `log` (None until graded), and the same team's `previous` attempt."""
    return evidence_for(tx, find_run(tx, submission))


def evidence_for(tx: Tx, run: RunRow) -> Evidence:
    [shown] = shown_runs(tx, [run])
    package = package_or_stand_in(tx, run.package_digest)
    previous = tx.row(
        "SELECT language, filename, source_digest, verdict FROM submissions "
        "WHERE login = ? AND problem_id = ? AND id < ? ORDER BY id DESC LIMIT 1",
        *(run.login, run.problem_id, run.id),
    )
    return Evidence(
        shown,
        title=package.title_in(tx.user.locale),
        source=_source(tx, run),
        log=run.result_digest and stored_log(tx, run.language, run),
        # Not its id, which would let a judge chain runs into a team.
        previous=previous
        and {
            "source": _source(tx, Record(previous, package_digest=run.package_digest)),
            "verdict": previous.verdict,
        },
    )


def _source(tx: Tx, run: RunRow | Record) -> str:
    """A run whose source is lost must still open, for the chief to settle it."""
    try:
        return source_text(tx, run)
    except DamagedFile as damage:
        return damage.sentence(_)


def stored_log(tx: Tx, language: str, judging: RunRow | Record) -> Log:
    package = package_or_stand_in(tx, judging.package_digest)
    return log_of(package, language, result_or_stand_in(tx, judging.result_digest))


def log_of(package: Problem, language: str, result: Result) -> Log:
    """Every test of the problem, with no verdict on those that were not run."""
    result = result.translated()
    results = {test.name: test for test in result.tests}
    tests = []
    for test in package.tests:
        limits = package.limits_for(language, test)
        row = LoggedTest(
            name=test.name, cpu_limit_seconds=limits.cpu_seconds, memory_limit_mib=limits.memory_mib
        )
        for name in ("verdict", "cpu_seconds", "memory_mib", "message", "kept"):
            row[name] = getattr(results.get(test.name), name, None)
        tests.append(row)
    return Log(
        compiler_output=result.compiler_output,
        message=result.message,
        tests=tests,
        difference=result.difference and as_text(result.difference),
    )


def as_text(difference: Difference) -> Excerpt:
    """One character for each byte, so that JSON can carry them all: `.encode("latin-1")` gives them back."""
    parts = ("input", "answer", "output", "stderr")
    return Excerpt(
        {name: getattr(difference, name).decode("latin-1") for name in parts},
        first_line=difference.first_line,
        output_bytes=_output_bytes(difference),
        input_is_cut=len(difference.input) >= EXCERPT_BYTES,
    )


def _output_bytes(difference: Difference) -> int | None:
    """A result from before sizes were kept has one only if its excerpt is the whole output."""
    is_whole = difference.first_line == 1 and len(difference.output) < EXCERPT_BYTES
    if difference.output_bytes is None and is_whole and not difference.output.startswith(b"[...]"):
        return len(difference.output)
    return difference.output_bytes
