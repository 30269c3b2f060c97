"""In practice, a small input that breaks a student's run, in place of a huge test."""

import json
from typing import Literal

from mojlib.contest.engine.arguments import Download, Id
from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.lookups import find_run
from mojlib.contest.engine.operations import command, view
from mojlib.contest.engine.shared_tests import sharing_of
from mojlib.contest.runs.evidence import Excerpt, as_text
from mojlib.contest.runs.hunting.spells import is_huntable
from mojlib.grading.job import Difference
from mojlib.record import Record, Struct
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import PLAYERS
from mojlib.rules.rounds import RunKind
from mojlib.rules.verdicts import Verdict
from mojlib.store.rows import RunRow

BREAKABLE = (Verdict.WA, Verdict.PE, Verdict.RE, Verdict.TLE, Verdict.MLE, Verdict.OLE)


class SmallInput(Struct):
    state: Literal["offered", "waiting", "found", "not_found"]
    inputs: int
    verdict: str | None
    difference: Excerpt | None


def _is_offered(tx: Tx, run: RunRow) -> bool:
    """Not where another round uses the problem: its answers to fresh inputs would be a help there."""
    failed = run.kind == RunKind.PRACTICE and run.verdict and run.machine in BREAKABLE
    return bool(
        failed and is_huntable(tx, run.package_digest) and not sharing_of(tx, run.package_digest).reused
    )


def _request(tx: Tx, run: RunRow) -> Record | None:
    return tx.row("SELECT * FROM small_inputs WHERE submission_id = ?", run.id)


def _found(tx: Tx, request: Record | None) -> Record | None:
    number = request and request.counterexample_id
    return tx.row("SELECT * FROM counterexamples WHERE id = ?", number) if number else None


@command(PLAYERS)
def find_small_input(tx: Tx, submission: Id) -> None:
    """Have idle graders look for a small input that breaks a failed practice run. `small_input` has the result."""
    run = find_run(tx, submission)
    if not _is_offered(tx, run):
        raise Refused(
            "no_search",
            "That takes a practice run that failed, on a problem that has a validator or a generator.",
        )
    if _request(tx, run):
        return
    if other := tx.value(
        "SELECT min(submission_id) FROM small_inputs WHERE waiting AND login = ?", tx.user.login
    ):
        raise Refused("one_search", "Wait until the search for run {run} has ended.", run=other)
    tx.run("INSERT INTO small_inputs VALUES (?, ?, true, 0, 0, NULL)", run.id, tx.user.login)
    tx.log("small_input_asked", run=run.id)


@view(PLAYERS)
def small_input(tx: Tx, submission: Id) -> SmallInput | None:
    """How `find_small_input` stands, and how many `inputs` it has tried. Nothing where it cannot be asked for."""
    run = find_run(tx, submission)
    if not _is_offered(tx, run):
        return None
    request = _request(tx, run)
    if request and (found := _found(tx, request)):
        [(_run, verdict)] = json.loads(found.failures)
        difference = as_text(tx.files.read_model(Difference, found.difference_digest))
        return SmallInput(state="found", inputs=request.inputs, verdict=verdict, difference=difference)
    state = "offered" if request is None else "waiting" if request.waiting else "not_found"
    return SmallInput(state=state, inputs=request.inputs if request else 0, verdict=None, difference=None)


@view(PLAYERS)
def small_input_file(tx: Tx, submission: Id) -> Download:
    """The input that `find_small_input` found."""
    run = find_run(tx, submission)
    if not (found := _is_offered(tx, run) and _found(tx, _request(tx, run))):
        raise Refused("no_failing_test", "Run {run} has no failing test to show.", run=submission)
    return Download(f"{run.problem}-small.in", tx.files.path(found.input_digest))
