"""What a grader is given, and what it gives back."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Protocol

from mojlib.grading.messages import Wording, translated
from mojlib.grading.problem import Problem
from mojlib.rules.verdicts import Status, Verdict


@dataclass(frozen=True)
class Job:
    """All that a grader needs to grade one source."""

    problem: Problem
    language: str
    filename: str
    source: bytes
    partial_scores: bool = False  # go on after a failure for as long as points can still be won
    accept_presentation: bool = False  # a test that would be PE passes, whatever the problem says
    known_text: str = ""  # in its author's language, if that is known: it helps to tell the source's encoding
    shows_samples: bool = False  # each is also run by itself, whatever else fails: see `Result.samples`
    kept: "Result | None" = None  # from an earlier judging: its tests are not run again. See `reuse`


@dataclass(frozen=True)
class Difference:
    """A failing test in excerpts of a few KiB. Output and answer start at the same line, near the fault."""

    input: bytes
    answer: bytes
    output: bytes
    first_line: int = 1
    stderr: bytes = b""
    output_bytes: int | None = None  # the size of the whole output


@dataclass(frozen=True)
class TestResult:
    name: str
    verdict: Verdict
    cpu_seconds: float
    memory_mib: float
    message: str = ""  # the checker's words, or which limit fired
    output_digest: str = ""  # on the first failing test: equal for equal outputs
    points: Fraction | None = None  # what the checker awarded, if it said,
    share: Fraction | None = None  # or which part of the test's worth
    first_cpu_seconds: float | None = None  # of a run that ended just over the limit and was repeated alone
    exit_code: int = 0  # of a run that ended by itself; negative for a signal
    wording: Wording = ()  # of the message
    was_presentation: bool = False  # a PE that the contest accepted
    kept: bool = False  # it is an earlier judging's


@dataclass(frozen=True)
class SampleRun:
    result: TestResult
    excerpts: Difference  # even if it passed


@dataclass(frozen=True)
class Result:
    """Stored as JSON by the contest, so a new field has a default."""

    verdict: Verdict
    score: Fraction = Fraction(0)
    tests: tuple[TestResult, ...] = ()  # those that were run, in the problem's order
    subtask_scores: tuple[Fraction, ...] = ()  # they sum to the score; empty without subtasks
    compiler_output: str = ""
    difference: Difference | None = None  # of the first failing test
    message: str = ""  # on JE: what went wrong
    declared_mib: float = 0.0  # static data, which counts against the limit only once it is touched
    wording: Wording = ()  # of the message
    compiler_wording: Wording = ()  # of the compiler's output, if we added to it
    samples: tuple[SampleRun, ...] = ()  # if the job `shows_samples`. They have no part in the verdict

    def translated(self) -> "Result":
        """With its texts in the reader's language."""
        return replace(
            self,
            tests=tuple(replace(test, message=translated(test.message, test.wording)) for test in self.tests),
            compiler_output=translated(self.compiler_output, self.compiler_wording),
            message=translated(self.message, self.wording),
        )

    @property
    def cpu_seconds(self) -> float:
        return max((test.cpu_seconds for test in self.tests), default=0.0)

    @property
    def memory_mib(self) -> float:
        return max((test.memory_mib for test in self.tests), default=0.0)


OnStatus = Callable[[Status], None]

Grade = Callable[[Job], Result]
"""Has a job graded somewhere, and waits for it."""


class Executor(Protocol):
    """Somewhere that jobs run. The caller keeps the queue, and has at most `capacity` jobs in flight."""

    @property
    def capacity(self) -> int: ...

    def submit(self, job: Job, on_status: OnStatus | None = None) -> Future[Result]:
        """Our own faults, a dead grader included, come back as a JE result and never as an exception."""


class Graders(Executor, Protocol):
    """An executor that serves a contest."""

    @property
    def languages(self) -> frozenset[str]:
        """Those that have passed their self-test here, so far."""

    def close(self) -> None: ...
