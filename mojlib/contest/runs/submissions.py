"""Submitting, and the lists of runs."""

import math
from hashlib import sha256
from pathlib import PurePath
from typing import Annotated

from pydantic import Field

from mojlib.contest.engine.arguments import Download, File, Id, Name, Word
from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.lookups import (
    Round,
    as_runs,
    find_problem,
    find_round,
    find_run,
    live_problem,
    problems_of,
    runs_by_id,
)
from mojlib.contest.engine.operations import command, view
from mojlib.contest.engine.problems import languages_for
from mojlib.contest.engine.stand_ins import package_or_stand_in, result_or_stand_in
from mojlib.contest.runs.visibility import ShownRun, feedback_in, released_judging, shown_runs
from mojlib.grading.encodings import known_text
from mojlib.grading.languages.definitions import LANGUAGES, find_language
from mojlib.grading.problem import Problem
from mojlib.i18n import language_name
from mojlib.record import Record, Struct
from mojlib.rules.clock import Phase
from mojlib.rules.feedback import ALWAYS_TOLD
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import CHIEFS, JURY, PLAYERS, TEAMS, Role
from mojlib.rules.rounds import RunKind
from mojlib.rules.verdicts import Verdict
from mojlib.store.rows import ProblemRow, RunRow, StoredSubmission
from mojlib.text import decode_source, is_ascii

MAX_SOURCE_KIB = 256
MAX_ANSWERS_KIB = 16 * 1024
MAX_RUNS_A_MINUTE = 300
MAX_WAITING_RUNS = 60  # of one team in one round: one a second for the whole of the last minute
REPEAT_SECONDS = 5
ANSWERS = "answers"  # the language of a run on an answer-only problem


class MyRound(Struct):
    runs: list[ShownRun]
    count: int
    solved: list[str]


class Submission(ShownRun):
    source: str
    receipt: str | None
    compiler_output: str


@command(PLAYERS)
def submit(
    tx: Tx,
    problem: Name,
    source: File | None = None,
    language: Word = "",
    text: str = "",
    again: bool = False,
    round: Id | None = None,
) -> int:
    """Submit a file, or pasted `text`, and return the run's id once it is safely stored.

    The language follows from the file's name unless it is given. The same bytes twice within five seconds
    are refused, unless you mean to send them `again`. With several live rounds, say which `round`.
    """
    round_, row = live_problem(tx, problem, round)
    is_team = tx.user.role is Role.TEAM
    phase = round_.phase(tx.now, tx.user.login)
    if is_team and phase is Phase.PAUSED:
        raise Refused("paused", "The round is paused. Submit again when it resumes.")
    late = is_team and phase is Phase.ENDED
    kind = RunKind.VIRTUAL if round_.virtual_login else RunKind.OFFICIAL
    return store_run(tx, round_, row, source, language, text, kind=kind, again=again, late=late)


def store_run(
    tx: Tx,
    round_: Round,
    problem: ProblemRow,
    source: File | None,
    language: str,
    text: str,
    *,
    kind: RunKind = RunKind.OFFICIAL,
    again: bool = False,
    late: bool = False,
) -> int:
    language, file = read_source(tx, round_, problem, source, language, text)
    recent = [
        each for each in tx.find("submissions", login=tx.user.login) if 0 <= tx.now - each.submitted_at < 60
    ]
    if not again:
        _refuse_repeat(tx, [each for each in recent if each.problem_id == problem.id], language, file.data)
    if len(recent) >= MAX_RUNS_A_MINUTE:
        raise Refused(
            "throttled", "You have sent {count} runs in a minute. Wait a little.", count=len(recent)
        )
    if tx.user.role is Role.TEAM:
        _refuse_backlog(tx, round_)
    with tx.files.putting(file.data) as digest:
        submission: int = tx.insert(
            "submissions",
            round_id=round_.id,
            problem_id=problem.id,
            login=tx.user.login,
            language=language,
            filename=file.name,
            source_digest=digest,
            submitted_at=tx.now,
            contest_seconds=round_.clock.elapsed(tx.now),
            kind=kind,
            late=late,
        )
        tx.insert("judgings", submission_id=submission, current=True, queued_at=tx.now)
        tx.log("submit", submission)
    return submission


def read_source(
    tx: Tx, round_: Round, problem: ProblemRow, source: File | None, language: str, text: str
) -> tuple[str, File]:
    """What was uploaded or pasted, as its language and a file."""
    package = package_or_stand_in(tx, problem.package_digest)
    content = _content(package, source, text)
    language = (
        ANSWERS if package.answer_only else _language(languages_for(tx, round_, package), source, language)
    )
    name = PurePath(source.name).name if source else f"{problem.letter}{extension_of(language)}"
    return language, File.model_construct(name=name, data=content)


def _refuse_backlog(tx: Tx, round_: Round) -> None:
    own = tx.find("submissions", login=tx.user.login)
    pending = {each.id for each in own if each.round_id == round_.id and each.verdict is None}
    if len(pending) < MAX_WAITING_RUNS:
        return
    if sum(each.submission_id in pending for each in tx.find("judgings", state="queued")) >= MAX_WAITING_RUNS:
        raise Refused(
            "throttled",
            "You have {count} runs waiting to be graded. Send this one when one of them is.",
            count=MAX_WAITING_RUNS,
        )


def _refuse_repeat(tx: Tx, recent: list[StoredSubmission], language: str, content: bytes) -> None:
    """It looks at no verdict, so that a refusal cannot tell a team one that is still under review."""
    latest = recent[-1] if recent and recent[-1].submitted_at > tx.now - REPEAT_SECONDS else None
    if latest and (latest.language, latest.source_digest) == (language, sha256(content).hexdigest()):
        raise Refused(
            "repeated",
            "You have just sent this very source: it is safely stored as run {run}. "
            "To send it again on purpose, wait {seconds} s.",
            run=latest.id,
            seconds=math.ceil(latest.submitted_at + REPEAT_SECONDS - tx.now),
        )


def extension_of(language: str) -> str:
    return LANGUAGES[language].extensions[0] if language in LANGUAGES else ".txt"


def _content(package: Problem, source: File | None, text: str) -> bytes:
    if source and text.strip():
        raise Refused("two_sources", "You gave both a file and pasted text. Clear one of them.")
    content = source.data if source else text.encode()
    limit_kib = MAX_ANSWERS_KIB if package.answer_only else MAX_SOURCE_KIB
    if len(content) > limit_kib * 1024:
        raise Refused(
            "too_large", "A submission may take up to {kib} KiB. Is this the right file?", kib=limit_kib
        )
    if not content.strip():
        raise Refused("empty_source", "There is nothing to submit. Choose a saved file, or paste your code.")
    return content


def _language(allowed: list[str], source: File | None, chosen: str) -> str:
    language = chosen.lower() or (source and _language_by_name(source.name, allowed))
    if not language or language not in allowed:
        known = ", ".join(f"{LANGUAGES[each].name} ({each})" for each in allowed if each in LANGUAGES)
        raise Refused("unknown_language", "Choose one of these languages: {known}.", known=known)
    return str(language)


def _language_by_name(filename: str, allowed: list[str]) -> str:
    """The usual one for its ending if that is allowed, or else another, as where .py can only mean PyPy."""
    if (usual := find_language(filename)) and usual.id in allowed:
        return usual.id
    if other := [each for each in allowed if PurePath(filename).suffix.lower() in LANGUAGES[each].extensions]:
        return other[0]
    raise Refused(
        "unknown_language",
        "The name {filename} does not end as this problem's languages do. Choose its language, "
        "or give it one of these endings: {endings}.",
        filename=filename,
        endings=" ".join(dict.fromkeys(map(extension_of, allowed))),
    )


@view(PLAYERS)
def submissions(
    tx: Tx,
    problem: Word = "",
    verdict: Word = "",
    language: Word = "",
    team: Word = "",
    last: Annotated[int, Field(ge=1, le=10**6)] | None = None,
    before: Id | None = None,
    round: Id | None = None,
) -> list[ShownRun]:
    """A round's runs, oldest first: a team's own, all of them unnamed for a judge, and named for a chief.

    `verdict` is the released one, or `pending`. `last` and `before` page backwards through them.
    """
    if team and tx.user.role not in CHIEFS:
        raise Refused("forbidden", "Only chiefs and admins may list runs by team.")
    round_ = find_round(tx, round)
    hidden = tx.user.role not in JURY and feedback_in(tx, round_).hides_verdicts
    known = [each for each in Verdict if not hidden or each in ALWAYS_TOLD]
    if verdict.upper() not in ("", "PENDING", *known):
        return []
    filters: dict[str, object] = {
        "round_id = ?": round_.id,
        "login = ?": None if tx.user.role in JURY else tx.user.login,
        "problem_id = ?": problem and find_problem(tx, round_, problem).id,
        "coalesce(CASE WHEN NOT late THEN verdict END, 'PENDING') = upper(?)": verdict,
        "language = lower(?)": language,
        "login IN (SELECT login FROM accounts WHERE contains(lower(login || ' ' || name), lower(?)))": team,
        "id < ?": before,
    }
    used = {condition: value for condition, value in filters.items() if value not in (None, "")}
    which, values = (
        f"WHERE kind != 'practice' AND {' AND '.join(used)} ORDER BY id DESC LIMIT ?",
        [*used.values(), last],
    )
    if tx.user.role in JURY:
        return shown_runs(tx, tx.rows_as(RunRow, f"SELECT * FROM runs {which}", *values)[::-1])
    own = tx.column(f"SELECT id FROM submissions {which}", *values)  # which no other team's run makes stale
    return shown_runs(tx, runs_by_id(tx, own[::-1]))


@view(TEAMS)
def my_round(
    tx: Tx, last: Annotated[int, Field(ge=1, le=10**6)] | None = None, round: Id | None = None
) -> MyRound:
    """Your latest `runs` in a round, the `count` of them all, and the letters that you have `solved`."""
    round_ = find_round(tx, round)
    own = [
        each
        for each in tx.find("submissions", login=tx.user.login)
        if each.round_id == round_.id and each.kind != RunKind.PRACTICE
    ]
    solved = {each.problem_id for each in own if each.verdict == Verdict.AC and not each.late}
    if feedback_in(tx, round_).hides_verdicts:
        solved = set()
    return MyRound(
        runs=shown_runs(tx, as_runs(tx, own[-last:] if last else own)),
        count=len(own),
        solved=[problem.letter for problem in problems_of(tx, round_) if problem.id in solved],
    )


@view(PLAYERS)
def submission(tx: Tx, submission: Id) -> Submission:
    """One run with its source, and the compiler's output if its released verdict is CE."""
    run = find_run(tx, submission)
    [shown] = shown_runs(tx, [run])
    return Submission(
        shown,
        source=source_text(tx, run),
        receipt=run.source_digest if "filename" in shown else None,
        compiler_output=_released_compiler_output(tx, run) if shown.verdict == Verdict.CE else "",
    )


def _released_compiler_output(tx: Tx, run: RunRow) -> str:
    judging = released_judging(tx, run)
    if judging is None or judging.verdict != Verdict.CE or not judging.result_digest:
        return ""
    return result_or_stand_in(tx, judging.result_digest).translated().compiler_output


@view(PLAYERS)
def source_file(tx: Tx, submission: Id) -> Download:
    """A run's source, byte for byte."""
    run = find_run(tx, submission)
    return Download(f"run-{run.id}{neutral_suffix(run)}", tx.files.path(run.source_digest))


def neutral_suffix(run: RunRow | Record) -> str:
    """A file's own name could tell a judge whose it is."""
    if run.language == ANSWERS and run.filename.lower().endswith(".zip"):
        return ".zip"
    own = PurePath(run.filename).suffix.lower()
    if run.language in LANGUAGES and own in LANGUAGES[run.language].flags_with_extension:
        return own
    return extension_of(run.language)


def source_text(tx: Tx, run: RunRow | Record) -> str:
    if neutral_suffix(run) == ".zip":
        return ""
    source, known = tx.files.read(run.source_digest)[: MAX_SOURCE_KIB * 1024], language_name()
    if not is_ascii(source) and (digest := run.get("package_digest")):
        known += known_text(package_or_stand_in(tx, digest))
    return decode_source(source, known)
