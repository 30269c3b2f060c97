"""A batch's marks as the runs of a closed round."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import PurePath

from mojlib.batch import Results
from mojlib.batch.outcome import Mark, shown
from mojlib.batch.plan import Column
from mojlib.batch.players import Player
from mojlib.contest.batches.same_exam import known_teams
from mojlib.contest.batches.stored import day_scores, find_batch
from mojlib.contest.engine.amendments import amend
from mojlib.contest.engine.bulk import in_bulk
from mojlib.contest.engine.context import Caller, Tx
from mojlib.contest.engine.entrants import entrants
from mojlib.contest.engine.lookups import Round, find_round, find_run, problems_of
from mojlib.contest.engine.settings import STANDARD_OPTIONS
from mojlib.contest.review.intake import judging_columns
from mojlib.contest.review.settling import release, with_latest_review
from mojlib.contest.runs.submissions import ANSWERS
from mojlib.grading.job import Result
from mojlib.grading.problem import Problem
from mojlib.record import Record
from mojlib.rules.review import Option
from mojlib.rules.verdicts import Verdict
from mojlib.store.files import Files
from mojlib.store.rows import UnreleasedRow


@dataclass(frozen=True)
class MarkedRun:
    player: str
    column: Column
    mark: Mark
    submission: Record  # the columns of each that the batch knows
    judging: Record

    @property
    def option(self) -> Option:
        """For a score that a person answers for. It has a penalty, or a zero would not displace an earlier run."""
        verdict = Verdict(self.judging.verdict)
        if self.mark.correction and self.mark.score >= self.column.task.problem.points:
            verdict = Verdict.AC
        elif self.mark.correction and verdict in (Verdict.AC, Verdict.CE, Verdict.JE):
            verdict = Verdict.WA
        return replace(STANDARD_OPTIONS[verdict], penalty=verdict is not Verdict.AC)


def run_of(files: Files, results: Results, player: Player, column: Column, package: str) -> MarkedRun:
    """Work that the rules did not let be graded stands as a compile error, which says why."""
    mark, handin = results.marks[player.id, column.label], results.plan.handin(player, column)
    result = results.result(mark) or Result(Verdict.CE, compiler_output=" ".join(map(str, mark.slips)))
    submission = Record(
        language=handin.language or ANSWERS,
        filename=PurePath(handin.name).name or column.task.stem,
        source_digest=files.put(handin.source or b""),
    )
    judging = Record(judging_columns(result), package_digest=package, result_digest=files.put_model(result))
    return MarkedRun(player.id, column, mark, submission, judging)


def _add_runs(tx: Tx, round_: Round, runs: Sequence[tuple[MarkedRun, str, str]]) -> list[UnreleasedRow]:
    """As sent and graded at the round's close. Each is given with its team's login and its problem's letter."""
    if not runs:
        return []
    drawn = tx.run("SELECT nextval('submission_ids') FROM range(?) ORDER BY 1", len(runs))
    ids = [id for [id] in drawn.fetchall()]
    problems, at = {row.letter: row.id for row in problems_of(tx, round_)}, round_.closed_at
    sent = Record(round_id=round_.id, submitted_at=at, contest_seconds=round_.clock.duration_seconds)
    graded = Record(current=True, state="graded", queued_at=at, graded_at=at)
    with in_bulk(tx) as bulk:
        for id, (run, login, letter) in zip(ids, runs, strict=True):
            bulk.insert(
                "submissions", id=id, login=login, problem_id=problems[letter], **sent, **run.submission
            )
            bulk.insert("judgings", submission_id=id, **graded, **run.judging)
    tx.run(
        "INSERT INTO reviews (submission_id, judging_id, state) "
        "SELECT submission_id, id, 'waiting' FROM judgings WHERE submission_id >= ? ORDER BY id",
        ids[0],
    )
    return tx.rows_as(UnreleasedRow, "SELECT * FROM unreleased WHERE id >= ? ORDER BY id", ids[0])


def fill_round(tx: Tx, round_: Round, runs: Sequence[tuple[MarkedRun, str, str]]) -> None:
    """They are released as of the round's close, so that no figure shows a wait for a verdict."""
    stored = _add_runs(tx, round_, runs)
    with in_bulk(tx) as bulk:
        bulk.now = round_.closed_at or tx.now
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
        was, row = _run_to_correct(tx, round_, run, team.login, problem)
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
    tx: Tx, round_: Round, run: MarkedRun, login: str, problem: Record
) -> tuple[Fraction, UnreleasedRow]:
    """The score until now; and the team's last run if it has this source, or else a new one."""
    query = "SELECT max(id) FROM submissions WHERE problem_id = ? AND login = ? AND kind = 'official'"
    last_id = tx.value(query, problem.id, login)
    last = find_run(tx, last_id) if last_id else None
    was = Fraction(last.score or 0) if last else Fraction(0)
    if last and (last.source_digest, last.machine) == (run.submission.source_digest, run.judging.verdict):
        return was, with_latest_review(tx, last)
    return was, _add_runs(tx, round_, [(run, login, problem.letter)])[0]
