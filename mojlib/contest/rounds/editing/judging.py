"""How a stored problem is judged and scored: its comparison or checker, and its subtasks."""

from dataclasses import replace
from fractions import Fraction
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, Field

from mojlib.contest.engine.arguments import Id, Name, Paths
from mojlib.contest.engine.context import Caller, Tx
from mojlib.contest.engine.operations import command, view
from mojlib.contest.rounds.editing.versions import edit, graded_here, shown_package, to_edit
from mojlib.contest.rounds.testlib import keep_testlib_among, with_contest_testlib
from mojlib.formats import scratch
from mojlib.formats.packages import assembling
from mojlib.grading import editing, regrouping
from mojlib.grading.problem import Aggregation, Comparison, Mode, Protocol
from mojlib.record import Struct
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import ADMINS

Tolerance = Annotated[float, Field(gt=0, le=1e9)]


def _listed(value: object) -> object:
    """A form's one field holds them with commas between."""
    return [part.strip() for part in value.split(",") if part.strip()] if isinstance(value, str) else value


class GivenSubtask(BaseModel, coerce_numbers_to_str=True, extra="forbid"):
    name: Name
    points: Annotated[float, Field(ge=0, le=1e6)]
    tests: Annotated[list[str], BeforeValidator(_listed), Field(min_length=1, max_length=2000)]
    aggregation: Literal["all_or_nothing", "sum", "min"] = "all_or_nothing"
    requires: Annotated[list[str], BeforeValidator(_listed)] = []


class EditableSubtask(Struct):
    name: str
    points: float
    tests: list[str]
    aggregation: str
    requires: list[str]


class ProblemJudging(Struct):
    mode: Mode
    case_sensitive: bool
    absolute_tolerance: float | None
    relative_tolerance: float | None
    checker: str | None
    protocol: Protocol | None
    interactor: str | None
    subtasks: list[EditableSubtask]


@view(ADMINS, shared=True)
def problem_judging(tx: Tx, problem: Name, round: Id | None = None) -> ProblemJudging:
    """A problem's comparison, the `checker` that stands in for it, and its subtasks as `set_subtasks` takes them."""
    package = shown_package(tx, problem, round)
    comparison = package.comparison_for(package.tests[-1]) if package.tests else package.comparison
    return ProblemJudging(
        mode=comparison.mode,
        case_sensitive=comparison.case_sensitive,
        absolute_tolerance=comparison.absolute_tolerance,
        relative_tolerance=comparison.relative_tolerance,
        checker=package.checker and package.checker.program.name,
        protocol=package.checker and package.checker.protocol,
        interactor=package.interactor and package.interactor.program.name,
        subtasks=[
            EditableSubtask(
                name=each.name or "1",
                points=float(each.points),
                tests=list(each.tests),
                aggregation=each.aggregation,
                requires=list(each.requires),
            )
            for each in regrouping.subtasks_of(package)
        ],
    )


@command(ADMINS)
def set_subtasks(
    tx: Tx,
    problem: Name,
    subtasks: Annotated[list[GivenSubtask], Field(max_length=200)],
    round: Id | None = None,
) -> None:
    """Score a problem by subtasks such as `{"name": "small", "points": 30, "tests": ["1..4", "edge*"]}`.

    Full marks become their sum. With none, the tests that are not samples share the points equally.
    """
    given = [
        regrouping.Subtask(
            each.name,
            Fraction(each.points).limit_denominator(10**6),  # a third, shown as a float, is a third again
            tuple(each.tests),
            Aggregation(each.aggregation),
            tuple(each.requires),
        )
        for each in subtasks
    ]
    edit(tx, problem, round, lambda package: regrouping.with_subtasks(graded_here(package), given))


@command(ADMINS)
def set_comparison(
    tx: Tx,
    problem: Name,
    mode: Mode,
    case_sensitive: bool = True,
    absolute_tolerance: Tolerance | None = None,
    relative_tolerance: Tolerance | None = None,
    round: Id | None = None,
) -> None:
    """Compare every test's output in this way, and drop any checker. A tolerance goes with `tokens`."""
    if (absolute_tolerance or relative_tolerance) and mode not in (Mode.TOKENS, Mode.SPACED_TOKENS):
        raise Refused(
            "bad_comparison", "A tolerance needs the comparison of tokens. Choose that, or clear it."
        )
    comparison = Comparison(mode, case_sensitive, absolute_tolerance, relative_tolerance)
    edit(tx, problem, round, lambda package: editing.with_judging(graded_here(package), comparison))


@command(ADMINS, slow=True)
def set_checker(
    caller: Caller, problem: Name, files: Paths, protocol: Protocol | None = None, round: Id | None = None
) -> None:
    """Judge a problem with a checker: one source, and any headers. One that does not compile is refused.

    `protocol` is for a checker that is not written with testlib.
    """
    from mojlib.grading.generate.additions import compile_referees

    package, save = to_edit(caller, problem, round)
    with scratch.removed_afterwards():
        _folder, given = assembling.gather(files)
        keep_testlib_among(caller, given)
        with with_contest_testlib(caller):
            checker = assembling.checker_of(given, protocol)
        compile_referees(replace(editing.with_judging(graded_here(package), checker), interactor=None))
        save(lambda package: editing.with_judging(package, checker))
