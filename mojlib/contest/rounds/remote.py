"""Problems that another judge grades."""

from dataclasses import replace
from fractions import Fraction
from itertools import count
from pathlib import PurePath
from typing import Annotated

from pydantic import Field

from mojlib.contest.engine.arguments import CpuSeconds, File, Id, MemoryMib, Name
from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.lookups import editable_round, find_problem, find_round, problems_of
from mojlib.contest.engine.operations import command, view
from mojlib.contest.review.packages import change_package
from mojlib.contest.rounds.problems import append_problems
from mojlib.grading import problem as model
from mojlib.record import Struct, Timestamp
from mojlib.remote.judges import load_judges
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import ADMINS, CHIEFS
from mojlib.store.rows import ProblemRow

STATEMENT_FORMATS = (".md", ".html", ".tex", ".pdf")
Points = Annotated[float, Field(gt=0, le=10**9)]


class RemoteProblem(Struct):
    id: int
    problem: str
    title: str
    judge: str
    remote_problem: str
    points: float


class RemoteJudge(Struct):
    name: str
    kind: str
    url: str
    contest: str


class RemoteOutage(Struct):
    judge: str
    message: str
    since: Timestamp


def _check_judge(tx: Tx, judge: str) -> None:
    if judge not in load_judges(tx.contest.folder):
        raise Refused(
            "unknown_judge",
            "There is no remote judge {judge}. Add it on the server with mojlib remote add.",
            judge=judge,
        )


def _statement(tx: Tx, file: File) -> model.Statement:
    suffix = PurePath(file.name).suffix.lower()
    if suffix not in STATEMENT_FORMATS:
        raise Refused(
            "bad_statement", "Give a statement as one of: {formats}.", formats=", ".join(STATEMENT_FORMATS)
        )
    if not file.data.strip():
        raise Refused(
            "bad_statement", "{name} is empty. Save it again, or give no statement.", name=file.name
        )
    return model.Statement(model.File(f"statement{suffix}", tx.files.path(tx.files.put(file.data))))


@command(ADMINS)
def add_remote_problem(
    tx: Tx,
    judge: Name,
    remote_problem: Name,
    title: Name,
    statement: File | None = None,
    cpu_seconds: CpuSeconds = 1,
    memory_mib: MemoryMib = 256,
    round: Id | None = None,
    points: Points = 100,
) -> str:
    """Add a problem that a remote `judge` grades, by its id there, and return its letter.

    The limits are only shown to the teams: the remote judge applies its own. `points` should be the full
    marks there, since DOMjudge and MOJ's ranking problems give a score and no maximum.
    """
    _check_judge(tx, judge)
    round_ = editable_round(tx, round)
    statements = (_statement(tx, statement),) if statement else ()
    taken = [row.name for row in problems_of(tx, round_)]
    name = next(f"remote{each}" for each in count(len(taken) + 1) if f"remote{each}" not in taken)
    package = model.Problem(
        name,  # teams see it, and its id there would lead them to published solutions
        title,
        tests=(),
        points=Fraction(str(points)),
        limits=model.Limits(cpu_seconds, memory_mib),
        statements=statements,
    )
    [letter] = append_problems(tx, round_, [tx.files.put_model(package)])
    _link(tx, find_problem(tx, round_, letter), judge, remote_problem)
    return letter


@command(ADMINS)
def move_remote_problem(
    tx: Tx,
    problem: Name,
    judge: Name,
    remote_problem: Name,
    round: Id | None = None,
    points: Points | None = None,
) -> None:
    """Correct where a remote problem is graded, or its `points`. Waiting runs follow; the rest can be rejudged."""
    _check_judge(tx, judge)
    row = find_problem(tx, editable_round(tx, round), problem)
    before = tx.row("SELECT * FROM remote_problems WHERE problem_id = ?", row.id)
    if before is None:
        raise Refused("not_remote", "Problem {letter} is graded here, by its own tests.", letter=row.letter)
    if points is not None and (exact := Fraction(str(points))) != Fraction(row.points):
        change_package(tx, row, lambda package: replace(package, points=exact))
    if (before.judge, before.remote_problem) != (judge, remote_problem):
        tx.run(
            "DELETE FROM graded_on WHERE judging_id IN (SELECT id FROM judgings WHERE state = 'queued' "
            "AND submission_id IN (SELECT id FROM submissions WHERE problem_id = ?))",
            row.id,
        )
        _link(tx, row, judge, remote_problem)


def _link(tx: Tx, problem: ProblemRow, judge: str, remote_problem: str) -> None:
    tx.run("INSERT OR REPLACE INTO remote_problems VALUES (?, ?, ?)", problem.id, judge, remote_problem)
    tx.log("remote_problem", problem=problem.id, judge=judge, remote_problem=remote_problem)


@view(ADMINS, shared=True)
def remote_problems(tx: Tx, round: Id | None = None) -> list[RemoteProblem]:
    """A round's remote problems, each with its `judge`, its id there, and its `points`."""
    rows = tx.rows(
        "SELECT id, letter AS problem, title, judge, remote_problem, points "
        "FROM remote_problems JOIN problems ON id = problem_id WHERE round_id = ? ORDER BY length(letter), letter",
        find_round(tx, round).id,
    )
    return [RemoteProblem(row, points=float(Fraction(row.points))) for row in rows]


@view(ADMINS, follows=["judges_file"], shared=True)
def remote_judges(tx: Tx) -> list[RemoteJudge]:
    """The judges that `mojlib remote add` has set up. Their accounts are never shown."""
    judges = load_judges(tx.contest.folder).values()
    return [
        RemoteJudge(name=each.name, kind=each.kind, url=each.url, contest=each.contest) for each in judges
    ]


@command(ADMINS)
def reread_remote_judges(tx: Tx) -> None:
    """Bring open panels up to date after a change of remote judges. `mojlib remote` does it by itself."""
    tx.touch("judges_file")
    tx.log("remote_judges", names=list(load_judges(tx.contest.folder)))


@view(CHIEFS, shared=True)
def remote_outages(tx: Tx) -> list[RemoteOutage]:
    """The remote judges that are holding runs up, with the latest `message` and `since` when."""
    return tx.rows_as(
        RemoteOutage,
        "SELECT * FROM remote_outages WHERE judge IN (SELECT judge FROM remote_problems) ORDER BY judge",
    )
