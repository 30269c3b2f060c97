"""Practice on closed rounds. Its runs are marked, so that no board, review or promotion ever counts them."""

from dataclasses import replace

from mojlib.contest.engine.arguments import Download, File, Id, Name, Word
from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.lookups import (
    Round,
    as_runs,
    find_problem,
    find_round,
    find_run,
    may_read,
    round_named,
)
from mojlib.contest.engine.operations import command, view
from mojlib.contest.engine.round import all_rounds, is_withheld
from mojlib.contest.engine.shared_tests import rounds_reusing, sharing_of
from mojlib.contest.runs.evidence import Log, evidence_for, log_of
from mojlib.contest.runs.submissions import store_run
from mojlib.contest.runs.visibility import ShownRun, shown_runs
from mojlib.grading.job import Result
from mojlib.grading.problem import Test
from mojlib.record import Struct
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import CHIEFS, JURY, PLAYERS, Role
from mojlib.rules.rounds import RunKind
from mojlib.rules.verdicts import Verdict
from mojlib.store.rows import ProblemRow, RunRow

FASTEST = 10
RECENT_RUNS = 200
EXEMPLARY = """verdict = 'AC' AND NOT late AND kind != 'virtual'
    AND (round_id, login) NOT IN (SELECT (round_id, login) FROM disqualifications)"""
"""A condition on runs: those that practice holds up to other teams."""


class PracticeFeedback(Struct):
    round: int
    log: Log | None


class FastSolution(Struct):
    rank: int
    id: int | None
    name: str | None
    language: str
    cpu_seconds: float
    memory_mib: float
    practice: bool


@command(PLAYERS)
def practise(
    tx: Tx,
    round: Name,
    problem: Name,
    source: File | None = None,
    language: Word = "",
    text: str = "",
    again: bool = False,
) -> int:
    """Like `submit`, for a round that is open for practice, given by name or id. No judge reviews the run."""
    row = practice_problem(tx, round_ := round_named(tx, round), problem)
    return store_run(tx, round_, row, source, language, text, again=again, kind=RunKind.PRACTICE)


def practice_problem(tx: Tx, round_: Round, problem: str) -> ProblemRow:
    if round_.id not in practice_rounds(tx):
        raise Refused("no_practice", "{name} is not open for practice. Ask the organisers.", name=round_.name)
    row = find_problem(tx, round_, problem)
    if rounds_reusing(tx, row):
        raise Refused("in_play", "This problem is not open for practice at present. Ask the organisers.")
    return row


@view(PLAYERS)
def practice_runs(tx: Tx, round: Id, problem: Word = "") -> list[ShownRun]:
    """Your latest practice runs on a round, oldest first."""
    own = [
        each
        for each in tx.find("submissions", login=tx.user.login)
        if each.kind == RunKind.PRACTICE and each.round_id == round
    ]
    runs = [run for run in as_runs(tx, own[::-1]) if problem.upper() in ("", run.problem)][:RECENT_RUNS]
    return shown_runs(tx, runs[::-1])


@view(PLAYERS)
def practice_feedback(tx: Tx, submission: Id) -> PracticeFeedback:
    """A run's `round`, and its `log` as judges see one: each test, and the first that failed.

    It is for practice runs and, while their round is open for practice, for runs whose verdict is the machine's.
    """
    run = find_run(tx, submission)
    if not (run.kind == RunKind.PRACTICE or run.round_id in practice_rounds(tx)):
        raise Refused("not_practice", "A run comes with its tests only once its round is open for practice.")
    stands = run.kind == RunKind.PRACTICE or run.verdict == run.machine
    graded = run.verdict and run.machine not in (None, Verdict.JE) and run.result_digest and stands
    return PracticeFeedback(round=run.round_id, log=_practice_log(tx, run) if graded else None)


@view(PLAYERS)
def failing_input(tx: Tx, submission: Id) -> Download:
    """The whole input of a run's first failing test. A team gets it only where practice shows its beginning."""
    run = find_run(tx, submission)
    test, _verdict = shown_failure(tx, run)
    return Download(f"{run.problem}-{test.name.replace('/', '-')}.in", tx.files.path(test.input.name))


def shown_failure(tx: Tx, run: RunRow) -> tuple[Test, Verdict]:
    """A run's first failing test, if the user may see its data."""
    log = evidence_for(tx, run).log if tx.user.role in JURY else practice_feedback(tx, run.id).log
    failed = [test for test in log.tests if test.verdict not in (None, Verdict.AC)] if log else []
    if not (log and failed and log.difference):
        raise Refused("no_failing_test", "Run {run} has no failing test to show.", run=run.id)
    [test] = [each for each in tx.contest.package(run.package_digest).tests if each.name == failed[0].name]
    return test, Verdict(str(failed[0].verdict))


def _practice_log(tx: Tx, run: RunRow) -> Log | None:
    sharing = sharing_of(tx, run.package_digest)
    if sharing.reused:
        return None
    result = tx.files.read_model(Result, run.result_digest)
    tests = tuple(replace(test, message="") if test.name in sharing.tests else test for test in result.tests)
    if any(test.name in sharing.tests and test.verdict is not Verdict.AC for test in tests):
        result = replace(result, difference=None)
    return log_of(tx.contest.package(run.package_digest), run.language, replace(result, tests=tests))


@view(PLAYERS, shared=True)
def practice_rounds(tx: Tx) -> list[int]:
    """The ids of the rounds that are open to you for practice."""
    opened = tx.column("SELECT round_id FROM practice_rounds ORDER BY round_id")
    return [each for each in opened if not is_withheld(tx, each) and may_read(tx, all_rounds(tx)[each])]


@view(PLAYERS, shared=True)
def fastest_solutions(tx: Tx, round: Id, problem: Name) -> list[FastSolution]:
    """The quickest accepted run of each of the ten quickest teams. Judges are not told whose they are."""
    round_ = find_round(tx, round)
    if round_.id not in practice_rounds(tx):
        return []
    runs = tx.rows(
        f"""
        SELECT id, name, language, cpu_seconds, memory_mib, kind = 'practice' AS practice
        FROM runs JOIN accounts USING (login)
        WHERE problem_id = ? AND {EXEMPLARY} AND machine = 'AC' AND role = ?
        QUALIFY row_number() OVER (PARTITION BY login ORDER BY cpu_seconds, memory_mib, id) = 1
        ORDER BY cpu_seconds, memory_mib, id LIMIT ?
        """,
        *(find_problem(tx, round_, problem).id, Role.TEAM, FASTEST),
    )
    role = tx.user.role
    return [
        FastSolution(
            run,
            rank=rank,
            id=run.id if role in CHIEFS else None,
            name=None if role is Role.JUDGE else run.name,
        )
        for rank, run in enumerate(runs, 1)
    ]
