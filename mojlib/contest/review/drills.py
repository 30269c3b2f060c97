"""Drills: known cases that the chief sends to every judge. They touch no team, board or contest figure."""

import secrets
from collections import defaultdict
from dataclasses import replace
from enum import StrEnum
from typing import Annotated

from pydantic import BaseModel, Field

from mojlib.contest.engine.arguments import Id, Name
from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.lookups import find_run, logins_of
from mojlib.contest.engine.operations import command, view
from mojlib.contest.review.commands import find_option
from mojlib.contest.runs.evidence import Excerpt, Log, as_text, evidence_for
from mojlib.grading import excerpts
from mojlib.grading.problem import Problem
from mojlib.record import Record, Struct, Timestamp
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import CHIEFS, JURY, Role
from mojlib.rules.verdicts import Verdict
from mojlib.store.rows import RunRow

MAX_CASES = 50
SUGGESTED_CASES = 6
KNOWN = (
    "verdict NOT IN ('JE', 'CS') AND machine != 'JE' "
    "AND id NOT IN (SELECT submission_id FROM reviews WHERE state IN ('open', 'waiting'))"
)
"""A condition on runs: their verdict is settled, and is one that evidence can show."""
MISTAKEN_FOR = {Verdict.WA: Verdict.PE, Verdict.PE: Verdict.AC, Verdict.MLE: Verdict.RE}
"""What a wrong reference says, unless the chief chooses. For the other verdicts it says WA."""


class Reference(StrEnum):
    """What judges are told of the machine's verdict."""

    SHOWN = "shown"
    HIDDEN = "hidden"
    WRONG = "wrong"


class CaseRow(BaseModel, extra="forbid"):
    submission: Id
    mode: Reference = Reference.HIDDEN
    shown: Verdict | None = None


class SuggestedCase(Struct):
    submission: int
    mode: Reference


class AnsweredCase(Struct):
    id: int
    drill: int
    submission: int
    mode: Reference
    shown: str | None
    expected: str
    answers: dict[str, str]  # by judge


class Drill(Struct):
    id: int
    name: str
    sent_by: str
    sent_at: Timestamp
    closed_at: Timestamp | None
    judges: list[str]
    cases: list[AnsweredCase]


class MyCase(Struct):
    id: int
    name: str
    closed: bool
    answer: str | None
    waiting: bool
    expected: str | None


class DecidingTest(Struct):
    cpu_seconds: float
    cpu_limit_seconds: float
    memory_mib: float
    memory_limit_mib: int
    output_limit_mib: int
    crash: str
    excerpt: Excerpt | None


class DrillCase(MyCase):
    title: str
    language: str
    source: str
    reference: str | None
    compiler_output: str
    test: DecidingTest | None


@command(CHIEFS)
def send_drill(
    tx: Tx, name: Name, cases: Annotated[list[CaseRow], Field(min_length=1, max_length=MAX_CASES)]
) -> int:
    """Send released runs, of any round, to every other judge, and return the drill's id.

    A case is a dict of `submission` and `mode`: the machine's verdict is `shown`, `hidden` or `wrong`.
    For a wrong one, `shown` may say which. The right answer is the verdict that the team got.
    """
    drill: int = tx.insert("drills", name=name, sent_by=tx.user.login, sent_at=tx.now)
    ids = [case.submission for case in cases]
    for case in secrets.SystemRandom().sample(cases, len(cases)):  # so that their order says nothing
        run = find_run(tx, case.submission)
        if ids.count(run.id) > 1:
            raise Refused("bad_drill", "Run {run} is listed twice. Remove one.", run=run.id)
        if not tx.row(f"SELECT id FROM runs WHERE id = ? AND {KNOWN}", run.id):
            raise Refused(
                "bad_drill",
                "Run {run} has no known answer. Choose one that was graded and released, not as JE or CS.",
                run=run.id,
            )
        tx.insert(
            "drill_cases",
            drill_id=drill,
            submission_id=run.id,
            judging_id=run.judging_id,
            mode=case.mode,
            shown=_reference(case, run),
            expected=run.verdict,
        )
    tx.log("drill_sent", drill=drill, name=name)
    return drill


def _reference(case: CaseRow, run: RunRow) -> str | None:
    if case.mode is not Reference.WRONG:
        if case.shown:
            raise Refused(
                "bad_drill", "For run {run}, choose a verdict to show only if it is wrong.", run=run.id
            )
        return run.machine if case.mode is Reference.SHOWN else None
    if case.shown == run.verdict:
        raise Refused(
            "bad_drill", "{verdict} is right for run {run}. Choose another.", verdict=run.verdict, run=run.id
        )
    return case.shown or MISTAKEN_FOR.get(Verdict(run.verdict), Verdict.WA)


@command(CHIEFS)
def close_drill(tx: Tx, drill: Id) -> None:
    """Take no more answers, and let the judges see the right ones."""
    if not tx.row("SELECT id FROM drills WHERE id = ? AND closed_at IS NULL", drill):
        raise Refused("unknown_drill", "There is no open drill {drill}.", drill=drill)
    tx.update("drills", drill, closed_at=tx.now)
    tx.log("drill_closed", drill=drill)


@view(CHIEFS, shared=True)
def suggested_drill(tx: Tx) -> list[SuggestedCase]:
    """Cases for `send_drill` that no drill has used: of different verdicts, and contested ones first."""
    runs = tx.column(
        f"""
        SELECT id FROM (
            SELECT id, verdict, round_id,
                id IN (SELECT submission_id FROM reviews WHERE conflict_at IS NOT NULL) AS contested
            FROM runs WHERE {KNOWN} AND id NOT IN (SELECT submission_id FROM drill_cases)
        )
        ORDER BY
            row_number() OVER (PARTITION BY verdict ORDER BY contested DESC, round_id DESC, id), contested DESC, id
        LIMIT ?
        """,
        SUGGESTED_CASES,
    )
    modes = (Reference.HIDDEN, Reference.WRONG, Reference.HIDDEN, Reference.SHOWN)
    return [SuggestedCase(submission=run, mode=modes[place % len(modes)]) for place, run in enumerate(runs)]


@view(CHIEFS, shared=True)
def drill_results(tx: Tx) -> list[Drill]:
    """Every drill, newest first: the `judges` asked, and its `cases` with their `answers` by judge."""
    answers: defaultdict[int, dict[str, str]] = defaultdict(dict)
    for answer in tx.rows("SELECT * FROM drill_answers"):
        answers[answer.case_id][answer.judge] = answer.verdict
    judges = logins_of(tx, Role.JUDGE, Role.CHIEF)
    cases = tx.rows(
        "SELECT id, drill_id AS drill, submission_id AS submission, mode, shown, expected FROM drill_cases ORDER BY id"
    )
    results = []
    for drill in tx.rows("SELECT * FROM drills ORDER BY id DESC"):
        own = [AnsweredCase(case, answers=answers[case.id]) for case in cases if case.drill == drill.id]
        asked = set(judges).union(*(case.answers for case in own)) - {drill.sent_by}
        results.append(Drill(drill, judges=sorted(asked), cases=own))
    return results


def _my_cases(tx: Tx, case: int | None = None) -> list[Record]:
    return tx.rows(
        """
        SELECT c.*, d.name, d.closed_at IS NOT NULL AS closed, a.verdict AS answer
        FROM drill_cases c JOIN drills d ON d.id = c.drill_id
        LEFT JOIN drill_answers a ON a.case_id = c.id AND a.judge = $1
        WHERE d.sent_by != $1 AND c.id = coalesce($2, c.id) ORDER BY d.id DESC, c.id
        """,
        *(tx.user.login, case),
    )


def _my_case(tx: Tx, case: int) -> Record:
    if found := _my_cases(tx, case):
        return found[0]
    raise Refused("unknown_drill", "You were sent no drill case {case}.", case=case)


def _for_judge(case: Record) -> MyCase:
    return MyCase(
        case.pick("id", "name", "closed", "answer"),
        waiting=not case.closed and case.answer is None,
        expected=case.expected if case.closed else None,
    )


@view(JURY)
def my_drills(tx: Tx) -> list[MyCase]:
    """The drill cases sent to you, with your `answer` and, once the drill is closed, the `expected` one."""
    return [_for_judge(case) for case in _my_cases(tx)]


@view(JURY)
def drill_case(tx: Tx, case: Id) -> DrillCase:
    """A case's source, the `reference` verdict if one is given, and what the program did on one test.

    Every case has the same form, with no run number, score, test verdict or checker's message, so that
    nothing but the evidence tells a true reference from a false one.
    """
    row = _my_case(tx, case)
    [judging] = tx.rows("SELECT package_digest, result_digest FROM judgings WHERE id = ?", row.judging_id)
    full = evidence_for(tx, RunRow(find_run(tx, row.submission_id) | judging))
    assert full.log is not None
    return DrillCase(
        _for_judge(row) | full.pick("title", "language", "source"),
        reference=row.shown,
        compiler_output=full.log.compiler_output,
        test=_deciding_test(tx.contest.package(judging.package_digest), full.log),
    )


def _deciding_test(package: Problem, log: Log) -> DecidingTest | None:
    """The first that failed, or else the slowest. None if the program did not run."""
    ran = [test for test in log.tests if test.verdict]
    if not ran:
        return None
    test = next((each for each in ran if each.verdict != Verdict.AC), None)
    excerpt = log.difference
    if test is None:  # an accepted output is not kept, so the jury's stands in for it
        test = max(ran, key=lambda each: each.cpu_seconds or 0)
        [files] = [each for each in package.tests if each.name == test.name]
        same = excerpts.difference(files.input, files.answer, b"", b"", None)
        excerpt = as_text(replace(same, output=same.answer, output_bytes=files.answer.stat().st_size))
    # How it ended, which no excerpt of its output shows.
    crash = test.message if test.verdict == Verdict.RE else ""
    usage = test.pick("cpu_seconds", "cpu_limit_seconds", "memory_mib", "memory_limit_mib")
    return DecidingTest(usage, crash=crash, excerpt=excerpt, output_limit_mib=package.limits.output_mib)


@command(JURY)
def answer_drill(tx: Tx, case: Id, verdict: Name) -> None:
    """Answer a drill case, once, by a verdict's letters or an option's label."""
    row, option = _my_case(tx, case), find_option(tx, verdict)
    if row.closed:
        raise Refused("drill_closed", "The chief has closed this drill. It takes no more answers.")
    if row.answer:
        raise Refused("already_voted", "You have answered this case, and answers are permanent.")
    tx.insert("drill_answers", case_id=case, judge=tx.user.login, verdict=option.verdict, answered_at=tx.now)
    tx.log("drill_answered", case=case, verdict=option.verdict)
