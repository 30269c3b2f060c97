"""What `verify` finds out about a problem, as plain data."""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from fractions import Fraction

from mojlib.grading.job import TestResult
from mojlib.rules.verdicts import Verdict


class Level(StrEnum):
    ERROR = "error"  # the problem is not fit for a contest
    WARNING = "warning"


@dataclass(frozen=True)
class Diagnostic:
    level: Level
    code: str
    message: str


class State(StrEnum):
    WAITING = "waiting"
    RUNNING = "running"
    AGREES = "agrees"  # with what its author claims
    DIFFERS = "differs"
    SKIPPED = "skipped"  # its language is not here


@dataclass(frozen=True)
class SolutionReport:
    name: str
    label: str
    state: State = State.WAITING
    language: str = ""
    verdict: Verdict | None = None
    score: Fraction = Fraction(0)
    cpu_seconds: float = 0.0
    stopped: bool = False  # it was out of time, so it needs more than `cpu_seconds`
    memory_mib: float = 0.0
    tests: tuple[TestResult, ...] = ()  # those that have an outcome, in the problem's order
    message: str = ""  # why it differs or was skipped; if it agrees, something worth knowing


@dataclass(frozen=True)
class Times:
    """All in CPU seconds on this machine."""

    limit: float  # the one that solutions were held to
    stated: bool  # by the package or the organiser; otherwise it is the proposal, or a stand-in
    slowest_correct: float | None = None
    fastest_too_slow: float | None = None
    too_slow_was_stopped: bool = False  # so it needs more than that
    proposed: float | None = None
    proposed_by_language: dict[str, float] = field(default_factory=dict)
    slowest_correct_language: str = ""


@dataclass(frozen=True)
class ProblemReport:
    name: str
    title: str
    test_names: tuple[str, ...]
    points: Fraction
    times: Times
    solutions: tuple[SolutionReport, ...] = ()
    findings: tuple[Diagnostic, ...] = ()

    def with_findings(self, more: tuple[Diagnostic, ...]) -> "ProblemReport":
        return replace(self, findings=self.findings + more)

    def count(self, state: State) -> int:
        return sum(solution.state is state for solution in self.solutions)

    @property
    def ok(self) -> bool:
        return not self.count(State.DIFFERS) and all(one.level is not Level.ERROR for one in self.findings)
