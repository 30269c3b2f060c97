"""Why did it fail? For the jury at any time, and for a team wherever it is shown the failing test."""

from functools import partial

from mojlib.contest.engine.arguments import Id
from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.lookups import find_run
from mojlib.contest.engine.operations import command, view
from mojlib.contest.engine.round import all_rounds
from mojlib.contest.engine.side_jobs import SideJob, SideState, side_topic
from mojlib.contest.runs.jobs import job_for
from mojlib.contest.runs.practice import shown_failure
from mojlib.contest.runs.submissions import ANSWERS
from mojlib.grading import diagnosis as reruns
from mojlib.grading.messages import translated
from mojlib.grading.needs import jury_languages
from mojlib.grading.problem import Test
from mojlib.i18n import _
from mojlib.record import Record, Struct
from mojlib.rules.fairness import Priority, Share
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import PLAYERS
from mojlib.rules.verdicts import Verdict
from mojlib.store.rows import RunRow

MAX_UNFINISHED = 3  # of one user


class ShownFinding(Struct):
    line: int | None
    sentence: str
    detail: str


class Diagnosis(Struct):
    state: SideState | None  # None until someone asks
    findings: list[ShownFinding]
    summary: str


@command(PLAYERS)
def diagnose(tx: Tx, submission: Id) -> None:
    """Have a run's first failing test run again, with checks or with more time. `diagnosis` has the outcome.

    It never changes a verdict, and waits behind submissions.
    """
    run, side_jobs = find_run(tx, submission), tx.contest.side_jobs
    if (failure := _failure(tx, run)) is None:
        raise Refused("no_failing_test", "Run {run} has no failing test to show.", run=submission)
    if (known := side_jobs.get(_key(run))) and known.state is not SideState.FAILED:
        return
    share = Share(Priority.AWAITED, tx.user.login)
    if sum(each.share == share for each in side_jobs.unfinished()) >= MAX_UNFINISHED:
        raise Refused("throttled", "Wait for the answers that you have asked for already.")
    load = partial(
        job_for, tx.contest, all_rounds(tx)[run.round_id].settings, run.package_digest, Record(run)
    )
    languages = {run.language} | jury_languages(tx.contest.package(run.package_digest))
    side_jobs.add(
        SideJob(_key(run), share, lambda grade: reruns.diagnose(load(), *failure, grade), languages)
    )


def _key(run: RunRow) -> tuple[str, int, str | None]:
    return "diagnosis", run.id, run.result_digest


def _failure(tx: Tx, run: RunRow) -> tuple[Test, Verdict] | None:
    try:
        test, verdict = shown_failure(tx, run)
    except Refused:
        return None
    return None if verdict is Verdict.JE or run.language == ANSWERS else (test, verdict)


@view(PLAYERS)
def diagnosis(tx: Tx, submission: Id) -> Diagnosis | None:
    """What `diagnose` found: `findings` by line of the source, and a `summary`. None if you cannot ask for one."""
    run = find_run(tx, submission)
    if _failure(tx, run) is None:
        return None
    tx.follow(side_topic(_key(run)))
    job = tx.contest.side_jobs.get(_key(run))
    if job is None or job.result is None:
        return Diagnosis(state=job and job.state, findings=[], summary="")
    found: reruns.Diagnosis = job.result
    return Diagnosis(
        state=job.state,
        findings=[
            ShownFinding(line=each.line, sentence=_(each.sentence), detail=each.detail)
            for each in found.findings
        ],
        summary=translated(found.summary, found.summary.wording),
    )
