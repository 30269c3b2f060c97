"""Try runs: a source on the samples or on a team's own input. Nothing of one is stored, counted or reviewed."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from pydantic import Field

from mojlib.contest.engine.arguments import File, Id, Name, Word
from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.lookups import Round, meant_problem
from mojlib.contest.engine.operations import command, view
from mojlib.contest.engine.side_jobs import SideJob, SideState, side_topic
from mojlib.contest.runs.feedback import ShownSample, shown_samples
from mojlib.contest.runs.jobs import graded_name
from mojlib.contest.runs.practice import practice_problem, practise
from mojlib.contest.runs.submissions import read_source, submit
from mojlib.contest.runs.visibility import feedback_in
from mojlib.grading.job import Grade, Job, Result
from mojlib.grading.needs import graded_part, languages_of
from mojlib.grading.problem import Problem
from mojlib.grading.samples import on_own_input, only_on, runs_alone, samples_of, unjudged
from mojlib.record import Record, Struct, Timestamp
from mojlib.rules.clock import Phase
from mojlib.rules.fairness import Priority, Share
from mojlib.rules.feedback import Feedback
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import PLAYERS, Role
from mojlib.rules.verdicts import Verdict
from mojlib.store.files import Files
from mojlib.text import unmarked

MAX_INPUT_KIB = 2048
MAX_TRIES_A_MINUTE = 6


@dataclass(frozen=True)
class TryOutcome:
    result: Result
    problem: Problem  # as it was run


class TryRun(Struct):
    id: int
    round_id: int
    problem: str
    language: str
    filename: str
    sent_at: Timestamp
    own_input: bool
    judged: bool  # if not, a sample's AC says only that the program ended well
    state: SideState
    compiler_output: str | None  # None unless it failed to compile
    samples: list[ShownSample]


@dataclass(frozen=True)
class Tried:
    shown: TryRun  # as far as it is known from the start
    problem_id: int
    source: File
    for_practice: bool
    times: tuple[float, ...]  # of the user's tries in its last minute, itself last


@command(PLAYERS)
def try_source(
    tx: Tx,
    problem: Name,
    source: File | None = None,
    language: Word = "",
    text: str = "",
    input: Annotated[str, Field(max_length=16 * 2**20)] = "",
    input_file: File | None = None,
    round: Id | None = None,
) -> int:
    """Run a source, given as to `submit`, on the samples or on your own `input`, and return the try's id.

    It costs nothing, and no judge sees it. It waits behind submissions: `last_try` has the outcome.
    Name a `round` that is open for practice to try one of its problems.
    """
    round_, row = meant_problem(tx, problem, round)
    if round_.state == "closed":
        practice_problem(tx, round_, problem)
    _check_open(tx, round_)
    package = tx.contest.package(row.package_digest)
    language, file = read_source(tx, round_, row, source, language, text)
    own_input = _own_input(input, input_file)
    judged = own_input is None and feedback_in(tx, round_) is not Feedback.COMPILE
    _check_possible(package, language, on_samples=own_input is None, judged=judged)
    name = graded_name(package, Record(language=language, filename=file.name))
    job = Job(package, language, name, file.data, accept_presentation=round_.settings.accept_pe)
    job = only_on(job, samples_of(package))
    job = job if judged else unjudged(job)
    shown = TryRun(round_id=round_.id, problem=row.letter, language=language, filename=file.name)
    shown.update(own_input=own_input is not None, judged=judged, compiler_output=None, samples=[])
    tried = Tried(shown, row.id, file, round_.state == "closed", _times(tx))
    share, work = Share(Priority.AWAITED, tx.user.login), partial(_run, tx.files, job, own_input)
    return tx.contest.side_jobs.add(SideJob(_key(tx), share, work, languages_of(job), tried))


def _key(tx: Tx) -> tuple[str, str]:
    return "try", tx.user.login


def _check_open(tx: Tx, round_: Round) -> None:
    if tx.user.role is not Role.TEAM:
        return
    if not round_.settings.try_runs:
        raise Refused("no_try_runs", "This round has no try runs.")
    if round_.state != "closed" and round_.phase(tx.now, tx.user.login) is not Phase.RUNNING:
        raise Refused("wrong_phase", "Sources can be tried only while the round's clock runs.")


def _check_possible(package: Problem, language: str, *, on_samples: bool, judged: bool) -> None:
    if package.answer_only or not (judged or runs_alone(package, language)):
        raise Refused(
            "cannot_try",
            "This problem cannot be tried that way: it takes no program, or runs one with the jury's own.",
        )
    if on_samples and not samples_of(package):
        raise Refused("no_samples", "This problem has no sample files. Give an input of your own.")


def _own_input(text: str, file: File | None) -> bytes | None:
    """As the jury's inputs are, whatever editor or browser it came from."""
    if file and text.strip():
        raise Refused("two_inputs", "You gave both an input file and a typed input. Clear one of them.")
    if not (file or text):
        return None
    content = unmarked(file.data if file else text.encode()).replace(b"\r\n", b"\n")
    if len(content) > MAX_INPUT_KIB * 1024:
        raise Refused("too_large", "An input may take up to {kib} KiB.", kib=MAX_INPUT_KIB)
    return content if content.endswith(b"\n") or not content else content + b"\n"


def _times(tx: Tx) -> tuple[float, ...]:
    """A try that still waits gives way to the new one."""
    last = tx.contest.side_jobs.get(_key(tx))
    if last and last.state is SideState.RUNNING:
        raise Refused("throttled", "Your last try is still running. Wait for it.")
    recent = [time for time in (last.subject.times if last else ()) if tx.now - time < 60]
    if len(recent) >= MAX_TRIES_A_MINUTE:
        raise Refused(
            "throttled", "You have made {count} tries in a minute. Wait a little.", count=len(recent)
        )
    return *recent, tx.now


def _run(files: Files, job: Job, own_input: bytes | None, grade: Grade) -> TryOutcome:
    files.check_model(graded_part(job.problem))
    with TemporaryDirectory(prefix="mojlib-try-") as folder:
        if own_input is not None:
            job = on_own_input(job, own_input, Path(folder))
        return TryOutcome(grade(job), job.problem)


@view(PLAYERS)
def last_try(tx: Tx) -> TryRun | None:
    """Your latest try. Once its `state` is done, it has `samples` or `compiler_output`. A restart forgets it."""
    tx.follow(side_topic(_key(tx)))
    if (job := tx.contest.side_jobs.get(_key(tx))) is None:
        return None
    tried: Tried = job.subject
    shown = TryRun(tried.shown, id=job.id, sent_at=job.queued_at, state=job.state)
    outcome: TryOutcome | None = job.result
    if outcome is None:
        return shown
    if outcome.result.verdict is Verdict.CE:
        return TryRun(shown, compiler_output=outcome.result.translated().compiler_output)
    if outcome.result.verdict is Verdict.JE:
        return TryRun(shown, state=SideState.FAILED)
    return TryRun(shown, samples=shown_samples(outcome.problem, shown.language, outcome.result))


@command(PLAYERS)
def submit_try(tx: Tx, tried: Id) -> int:
    """Submit the very source of your latest try, whose id is `tried`, and return the run's id."""
    job = tx.contest.side_jobs.get(_key(tx))
    if job is None or job.id != tried:
        raise Refused(
            "unknown_try", "That is no longer your latest try. Look at the new one, or try it again."
        )
    last: Tried = job.subject
    round_id, given = last.shown.round_id, (f"#{last.problem_id}", last.source, last.shown.language)
    return practise(tx, str(round_id), *given) if last.for_practice else submit(tx, *given, round=round_id)
