"""A batch's marks as the runs of a closed round."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path, PurePath

from pydantic_core import to_json

from mojlib.batch import Results
from mojlib.batch.outcome import Mark, shown
from mojlib.batch.plan import Column
from mojlib.batch.players import Player
from mojlib.contest.batches.same_exam import known_teams
from mojlib.contest.batches.stored import day_scores, find_batch
from mojlib.contest.engine.amendments import amend
from mojlib.contest.engine.context import Caller, Tx
from mojlib.contest.engine.entrants import entrants
from mojlib.contest.engine.lookups import find_round, find_run
from mojlib.contest.engine.settings import STANDARD_OPTIONS
from mojlib.contest.review.bulk import in_bulk
from mojlib.contest.review.intake import judging_columns
from mojlib.contest.review.settling import release
from mojlib.contest.runs.submissions import ANSWERS
from mojlib.grading.job import Result
from mojlib.grading.problem import Problem
from mojlib.record import Record
from mojlib.rules.review import Option
from mojlib.rules.verdicts import Verdict
from mojlib.store.files import Files
from mojlib.store.rows import UnreleasedRow

STORE_RUNS = Path(__file__).with_name("store_runs.sql").read_text("utf-8").split(";\n")[:-1]


@dataclass(frozen=True)
class Run:
    player: str
    column: Column
    mark: Mark
    row: Record  # as store_runs.sql takes it, but for its id, login and letter

    @property
    def option(self) -> Option:
        """For a score that a person answers for. It has a penalty, or a zero would not displace an earlier run."""
        full, machine = self.mark.score >= self.column.task.problem.points, Verdict(self.row.verdict)
        if not self.mark.correction:
            verdict = machine
        else:
            verdict = (
                Verdict.AC
                if full
                else Verdict.WA
                if machine in (Verdict.AC, Verdict.CE, Verdict.JE)
                else machine
            )
        return replace(STANDARD_OPTIONS[verdict], penalty=verdict is not Verdict.AC)


def run_of(files: Files, results: Results, player: Player, column: Column, package: str) -> Run:
    """Work that the rules did not let be graded stands as a compile error, which says why."""
    mark, handin = results.marks[player.id, column.label], results.plan.handin(player, column)
    result = results.result(mark) or Result(Verdict.CE, compiler_output=" ".join(map(str, mark.slips)))
    row = Record(
        language=handin.language or ANSWERS,
        filename=PurePath(handin.name).name or column.task.stem,
        source_digest=files.put(handin.source or b""),
        package_digest=package,
        result_digest=files.put_model(result),
        **judging_columns(result),
    )
    return Run(player.id, column, mark, row)


def add_runs(tx: Tx, round_id: int, runs: Sequence[tuple[Run, str, str]]) -> list[UnreleasedRow]:
    """Each is given with its team's login and its problem's letter. They are returned in that order."""
    ids = [
        id
        for [id] in tx.run("SELECT nextval('submission_ids') FROM range(?) ORDER BY 1", len(runs)).fetchall()
    ]
    rows = [
        Record(run.row, id=id, login=login, letter=letter)
        for (run, login, letter), id in zip(runs, ids, strict=True)
    ]
    for statement in STORE_RUNS:
        tx.run(statement, *((round_id, to_json(rows).decode()) if "$2" in statement else (round_id,)))
    query = "SELECT * FROM unreleased WHERE round_id = ? AND id >= ? ORDER BY id"
    return tx.rows_as(UnreleasedRow, query, round_id, ids[0]) if ids else []


def fill_round(tx: Tx, round_id: int, runs: Sequence[tuple[Run, str, str]]) -> None:
    """They are released as of the round's close, so that no figure shows a wait for a verdict."""
    stored = add_runs(tx, round_id, runs)
    with in_bulk(tx) as bulk:
        bulk.now = tx.value("SELECT closed_at FROM rounds WHERE id = ?", round_id)
        for (run, _login, _letter), row in zip(runs, stored, strict=True):
            if run.mark.correction:
                release(bulk, row, run.option, how="ruling", reason=run.mark.correction, score=run.mark.score)
            else:
                release(bulk, row, STANDARD_OPTIONS[Verdict(row.machine)], how="machine")


def follow_in_round(
    caller: Caller, batch: int, results: Results, work: tuple[str, int, str], reason: str
) -> None:
    """Amends the day's round with one player's new mark on one task, if nothing else has changed."""
    id, day, task = work
    plan, files = results.plan, caller.contest.files
    player = next((each for each in plan.players if each.id == id), None)
    column = next((each for each in plan.columns if (each.day, each.task.name) == (day, task)), None)
    with caller.reading() as tx:
        made = tx.row("SELECT * FROM batch_rounds WHERE batch_id = ? AND day = ?", batch, day)
    if not (made and player and column):
        return
    if not (problem := _same_problem(caller, made.round_id, column.task.problem)):
        return
    run = run_of(files, results, player, column, problem.digest)
    with caller.writing() as tx:
        round_, summary_digest = find_round(tx, made.round_id), find_batch(tx, batch).summary_digest
        before, after = (day_scores(files, digest, day) for digest in (made.summary_digest, summary_digest))
        changed = {place for place, _score in before.items() ^ after.items()}
        team = known_teams(tx, [id]).get(id)
        is_in = team and any(each.login == team.login for each in entrants(tx, round_))
        if not (team and is_in) or changed - {(id, column.label)}:
            return
        was, row = _run_to_correct(tx, round_.id, run, team.login, problem)
        release(tx, row, run.option, how="correction", reason=reason, score=run.mark.score)
        amend(tx, round_, "correction", reason, row.id, shown(was), shown(run.mark.score))
        tx.run("UPDATE batch_rounds SET summary_digest = ? WHERE round_id = ?", summary_digest, round_.id)


def _same_problem(caller: Caller, round_id: int, problem: Problem) -> Record | None:
    """By value, since an earlier release stored an equal problem with fewer fields."""
    files = caller.contest.files
    wanted = files.read_model(Problem, files.put_model(problem))
    query = "SELECT id, letter, coalesce(official_digest, package_digest) AS digest FROM problems WHERE round_id = ?"
    with caller.reading() as tx:
        rows = tx.rows(query, round_id)
    return next((row for row in rows if files.read_model(Problem, row.digest) == wanted), None)


def _run_to_correct(
    tx: Tx, round_id: int, run: Run, login: str, problem: Record
) -> tuple[Fraction, UnreleasedRow]:
    """The score until now; and the team's last run if it has this source, or else a new one."""
    query = "SELECT max(id) FROM submissions WHERE problem_id = ? AND login = ? AND kind = 'official'"
    last_id = tx.value(query, problem.id, login)
    last = find_run(tx, last_id) if last_id else None
    was = Fraction(last.score or 0) if last else Fraction(0)
    if last and (last.source_digest, last.machine) == (run.row.source_digest, run.row.verdict):
        query = (
            "SELECT id AS review_id, state AS review_state FROM reviews WHERE submission_id = ? ORDER BY id"
        )
        return was, UnreleasedRow(last | tx.rows(query, last.id)[-1])
    return was, add_runs(tx, round_id, [(run, login, problem.letter)])[0]
