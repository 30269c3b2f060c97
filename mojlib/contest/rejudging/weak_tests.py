"""What the hunt found among the accepted runs. Only a chief acts on it."""

import json

from mojlib.contest.engine.arguments import Download, Id
from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.lookups import live_problem, live_rounds, problems_of, runs_by_id
from mojlib.contest.engine.operations import command, view
from mojlib.contest.rejudging.commands import rejudge
from mojlib.contest.review.packages import change_package
from mojlib.contest.runs.evidence import Excerpt, as_text
from mojlib.contest.runs.hunting.spells import basis_of, is_huntable
from mojlib.grading import editing
from mojlib.grading.job import Difference
from mojlib.grading.problem import Problem
from mojlib.record import Record, Struct, Timestamp
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import CHIEFS


class WeakTest(Struct):
    id: int
    round_id: int
    problem: str
    found_at: Timestamp
    disputed: bool
    broken: int
    accepted: int


class BrokenRun(Struct):
    id: int
    name: str
    language: str
    verdict: str


class WeakTestDetail(WeakTest):
    state: str
    command: str  # the generator's; empty for an edit of another input
    input_bytes: int
    difference: Excerpt
    runs: list[BrokenRun]


class Hunt(Struct):
    round_id: int
    problem: str
    inputs: int


def _summary(row: Record) -> WeakTest:
    broken = len(json.loads(row.failures))
    return WeakTest(row.pick("id", "round_id", "problem", "found_at", "disputed", "accepted"), broken=broken)


def _rows(tx: Tx, condition: str, *values: object) -> list[Record]:
    """One that the jury's present programs did not vouch for is `outdated`."""
    rows = tx.rows(
        "SELECT c.*, p.letter AS problem, p.round_id, p.package_digest FROM counterexamples c "
        f"JOIN problems p ON p.id = c.problem_id WHERE c.state != 'practice' AND {condition} ORDER BY c.id",
        *values,
    )
    return [
        Record(row, state="outdated")
        if row.state == "open" and row.basis != basis_of(tx, row.package_digest)
        else row
        for row in rows
    ]


def _find(tx: Tx, counterexample: int) -> Record:
    if not (rows := _rows(tx, "c.id = ?", counterexample)):
        raise Refused("unknown_counterexample", "The hunt found no input {id}.", id=counterexample)
    return rows[0]


def _find_open(tx: Tx, counterexample: int) -> Record:
    if (row := _find(tx, counterexample)).state != "open":
        raise Refused(
            "counterexample_closed", "That input was added or dismissed, or the problem has changed since."
        )
    return row


@view(CHIEFS, shared=True)
def weak_tests(tx: Tx) -> list[WeakTest]:
    """Fresh valid inputs on which some of a live round's `accepted` runs are `broken`.

    One is `disputed` if most of them agree on it, against the model solution.
    """
    rows = _rows(tx, "c.state = 'open' AND p.round_id IN (SELECT id FROM rounds WHERE state = 'live')")
    return [_summary(row) for row in rows if row.state == "open"]


@view(CHIEFS, shared=True)
def weak_test(tx: Tx, counterexample: Id) -> WeakTestDetail:
    """One of `weak_tests`, with its `runs` and the `difference` between the first of them and the model solution."""
    row = _find(tx, counterexample)
    verdicts = dict(json.loads(row.failures))
    names = dict(tx.tuples("SELECT login, name FROM accounts"))
    return WeakTestDetail(
        _summary(row),
        state=row.state,
        command=row.command,
        input_bytes=tx.files.path(row.input_digest).stat().st_size,
        difference=as_text(tx.files.read_model(Difference, row.difference_digest)),
        runs=[
            BrokenRun(
                id=run.id,
                name=names.get(run.login, run.login),
                language=run.language,
                verdict=verdicts[run.id],
            )
            for run in runs_by_id(tx, verdicts)
        ],
    )


@view(CHIEFS)
def weak_test_input(tx: Tx, counterexample: Id) -> Download:
    """The whole input of one of `weak_tests`."""
    row = _find(tx, counterexample)
    return Download(f"{row.problem}-hunt-{row.id}.in", tx.files.path(row.input_digest))


@view(CHIEFS, shared=True)
def hunts(tx: Tx) -> list[Hunt]:
    """The live problems that can be hunted on, and how many fresh `inputs` have been tried on each."""
    inputs = dict(tx.tuples("SELECT problem_id, inputs FROM hunts"))
    return [
        Hunt(round_id=round_.id, problem=row.letter, inputs=inputs.get(row.id, 0))
        for round_ in live_rounds(tx)
        for row in problems_of(tx, round_)
        if tx.settings.hunt_weak_tests and is_huntable(tx, row.package_digest)
    ]


@command(CHIEFS)
def add_weak_test(tx: Tx, counterexample: Id) -> int:
    """Add one of `weak_tests` to its problem, and return the id of a rejudge of that problem's runs.

    New runs meet the test at once. No earlier verdict changes until `apply_rejudge`.
    """
    row = _find_open(tx, counterexample)
    if row.disputed:
        raise Refused(
            "disputed", "Most accepted runs disagree with the answer to this input. Check the model solution."
        )
    _round, problem = live_problem(tx, f"#{row.problem_id}", row.round_id)
    change_package(tx, problem, lambda package: _with_test(tx, package, row))
    tx.update("counterexamples", row.id, state="added")
    tx.log("weak_test_added", problem=problem.id, counterexample=row.id)
    return rejudge(tx, problem=f"#{problem.id}", stale=True, round=row.round_id)


def _with_test(tx: Tx, package: Problem, row: Record) -> Problem:
    """A sample may count for nothing, so one that is modelled on a sample joins the last secret test."""
    like = next((test for test in package.tests if test.name == row.test and not test.sample), None)
    like = like or editing.last_secret_test(package)
    input, answer = tx.files.path(row.input_digest), tx.files.path(row.answer_digest)
    test = editing.with_files(like, input, answer, like.model_solution)
    return editing.with_added(package, test, editing.free_name(package, "hunt-"))


@command(CHIEFS)
def dismiss_weak_test(tx: Tx, counterexample: Id) -> None:
    """Leave the tests as they are. The hunt goes on, for runs other than those that this input breaks."""
    row = _find_open(tx, counterexample)
    tx.update("counterexamples", row.id, state="dismissed")
    tx.log("weak_test_dismissed", problem=row.problem_id, counterexample=row.id)
