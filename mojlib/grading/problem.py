"""The one model that every package format is read into.

A contest stores a Problem as JSON, with each `Path` in it, however deep, replaced by a content-addressed
copy that has lost its name. So a file whose name matters is a `File`, every field is plain data that
pydantic can round-trip, and a new field has a default.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import StrEnum
from fractions import Fraction
from pathlib import Path

from mojlib.rules.verdicts import Verdict

SEED = "{seed}"
MANAGER_PIPES = ("/proc/self/fd/3", "/proc/self/fd/4")  # for CMS and TPS: from the submission, and to it
STUB_DESCRIPTOR = 60
STUB_OUTPUT = f"/dev/fd/{STUB_DESCRIPTOR}"  # the pipe to the manager, for a stub that opens it by name


@dataclass(frozen=True)
class File:
    name: str  # relative, and may hold folders
    path: Path


@dataclass(frozen=True)
class Limits:
    cpu_seconds: float = 1.0
    memory_mib: int = 256
    output_mib: int = 64


@dataclass(frozen=True)
class Program:
    """Sources by the jury. The first file is the main one, and its extension gives the language."""

    name: str
    files: tuple[File, ...]
    flags: tuple[str, ...] = ()  # for the compiler, after the language's usual ones


class Mode(StrEnum):
    """How an output is compared with the answer."""

    LINES = "lines"  # blanks at line ends and empty lines at the end ignored; another layout is PE
    TOKENS = "tokens"
    SPACED_TOKENS = "spaced_tokens"  # and the same white space between them
    LINE_TOKENS = "line_tokens"  # the same tokens on each line; another layout is PE
    FILLED_LINES = "filled_lines"  # as LINE_TOKENS, with empty lines ignored anywhere
    SQUEEZED_LINES = "squeezed_lines"  # the same lines, once blanks and then empty lines are dropped
    STRICT_LINES = "strict_lines"  # the same lines, blanks at their ends included
    INTEGERS = "integers"  # tokens, where 07 and +7 are 7
    NO_WHITESPACE = "no_whitespace"  # all white space dropped
    NO_NEWLINES = "no_newlines"  # line ends dropped
    EXACT = "exact"
    ANYTHING = "anything"  # only how the program ends matters


@dataclass(frozen=True)
class Comparison:
    mode: Mode = Mode.LINES
    case_sensitive: bool = True
    absolute_tolerance: float | None = None  # with TOKENS or SPACED_TOKENS; within either one is enough
    relative_tolerance: float | None = None
    first_line_only: bool = False


class Protocol(StrEnum):
    """How a jury's program is called, and how it answers."""

    KATTIS = "kattis"
    TESTLIB = "testlib"
    MOJ = "moj"
    ARBITER = "arbiter"
    LEMON = "lemon"
    TESTLIB_SHARE = "testlib_share"  # `quitp` gives a share of the test, from 0 to 1
    TESTLIB_PERCENT = "testlib_percent"  # and here a percentage
    LEMON_TESTLIB = "lemon_testlib"
    MOJ_RANKING = "moj_ranking"  # as MOJ, and a test that passes has a score
    HYDRO = "hydro"
    UOJ = "uoj"
    SYZOJ = "syzoj"
    HUSTOJ = "hustoj"
    QDUOJ = "qduoj"
    BOCA = "boca"
    CMS = "cms"  # as an interactor, a manager that gives the score
    TPS = "tps"  # as CMS, but what a manager prints is for the checker


@dataclass(frozen=True)
class Checker:
    """A checker, an interactor or an input validator."""

    program: Program
    protocol: Protocol
    limits: Limits = Limits(cpu_seconds=20.0, memory_mib=2048)


@dataclass(frozen=True)
class Generation:
    """A generator's command, which makes a test's input."""

    generator: Program
    arguments: tuple[str, ...] = ()
    seed: int = 0  # put for SEED in the arguments
    tries: int = 1  # while it fails, each with the next seed
    input_file: str = ""  # if it writes this file, that is the input, and not what it prints
    answer_file: str = ""  # if it writes this file, that is the answer
    files: tuple[File, ...] = ()  # put in its working folder
    tidy: bool = False  # blanks that are doubled or at a line's ends are dropped, as are outer empty lines
    header: str = ""  # put before what it makes
    footer: str = ""  # and after

    @property
    def command(self) -> str:
        return " ".join((self.generator.name, *self.arguments)).replace(SEED, str(self.seed))


@dataclass(frozen=True)
class Test:
    """Until it is built, the `input` and `answer` of a generated test only say where those files belong."""

    name: str  # unique in its problem
    input: Path
    answer: Path
    sample: bool = False  # teams may see it
    points: Fraction = Fraction(0)  # what passing earns inside a group
    points_on_failure: Fraction = Fraction(0)
    max_points: Fraction | None = None  # the most that a checker may give, if that is not `points`
    cpu_seconds: float | None = None  # these three stand in for the problem's
    memory_mib: int | None = None
    comparison: Comparison | None = None
    arguments: tuple[str, ...] = ()  # for the submission
    files: tuple[File, ...] = ()  # put in the submission's working folder
    checker_arguments: tuple[str, ...] = ()  # for the checker or interactor, after those of its protocol
    validator_arguments: tuple[tuple[str, ...] | None, ...] = ()  # for each validator; None exempts the test
    output_name: str = ""  # answer-only tasks: the file to hand in for this test
    shown_input: Path | None = None  # what a statement shows of a sample, if not the test itself
    shown_answer: Path | None = None
    whole_points: bool = False  # a checker's share of `points` is rounded down
    generation: Generation | None = None  # what makes its input
    model_solution: Program | None = None  # what makes its answer
    added: bool = False  # in the contest, so the package that was imported lacks it

    @property
    def output_descriptor(self) -> int:
        """On which the submission writes to an interactor. If a stub has its own, stray prints do no harm."""
        return STUB_DESCRIPTOR if STUB_OUTPUT in self.arguments else 1

    def arguments_for_validator(self, index: int) -> tuple[str, ...] | None:
        """None if that one of the problem's validators is for other tests."""
        return self.validator_arguments[index] if self.validator_arguments else ()


class Aggregation(StrEnum):
    """How a group's score follows from those of its members."""

    SUM = "sum"
    MIN = "min"
    MAX = "max"
    MEAN = "mean"
    PRODUCT = "product"  # of the members' shares; each member is worth the group's points
    ALL_OR_NOTHING = "all_or_nothing"  # the group's points if every member passes
    CUSTOM = "custom"  # the problem's `custom_grader` gives score and verdict


class Passes(StrEnum):
    """When a group counts as passed."""

    IF_ALL = "if_all"
    IF_ANY = "if_any"
    ALWAYS = "always"


@dataclass(frozen=True)
class Group:
    name: str
    members: tuple["str | Group", ...]  # tests by name, and groups; a test may be in several groups
    aggregation: Aggregation = Aggregation.SUM
    points: Fraction | None = None  # the most that it can earn; needed for ALL_OR_NOTHING and PRODUCT
    requires: tuple[str, ...] = ()  # earlier groups that must pass, or this one is not run
    stop_at_failure: bool = False  # members after the first that fails are not run
    passes: Passes = Passes.IF_ALL
    ignored: bool = False  # it counts for neither the score nor the verdict of its parent
    grader_arguments: tuple[str, ...] = ()

    def test_names(self) -> Iterator[str]:
        for member in self.members:
            if isinstance(member, Group):
                yield from member.test_names()
            else:
                yield member


@dataclass(frozen=True)
class LanguageSettings:
    """What a problem changes for one language."""

    language: str  # "*" stands for each language that has no settings of its own
    cpu_seconds: float | None = None  # stands in for the limit, factor and extra included
    time_factor: float = 1.0
    extra_seconds: float = 0.0
    memory_mib: int | None = None
    compile_flags: tuple[str, ...] | None = None  # stand in for the language's usual flags
    files: tuple[File, ...] = ()  # put beside the source; those in its language are compiled with it
    main_file: str = ""  # the one of `files` that starts the program, if it is the jury's
    forks: bool = False  # the jury's files start the submission in processes of its own
    run_files: tuple[File, ...] = ()  # put in the submission's working folder
    source_name: str = ""  # what the submitted file is called, for `files` that import it
    programs: tuple[str, ...] = ()  # sources that are each built alone; the first is run, and starts the rest


@dataclass(frozen=True)
class Claim:
    """What an author says of a solution, on all tests or on one part of them."""

    permitted: tuple[Verdict, ...] = ()  # each test gets one of these; empty for no such rule
    required: tuple[Verdict, ...] = ()  # some test gets one of these; empty for no such rule
    min_score: Fraction | None = None
    max_score: Fraction | None = None
    partial: bool = False  # it is not rejected outright, and stays below full marks
    message: str = ""  # the checker says this on some test
    tests: tuple[str, ...] = ()  # empty for all
    group: str = ""  # whose score is meant; empty for the problem's

    @property
    def speaks_of_score(self) -> bool:
        return self.partial or self.min_score is not None or self.max_score is not None


@dataclass(frozen=True)
class Solution:
    program: Program
    label: str  # the author's word for it, such as "accepted" or "slow"
    claims: tuple[Claim, ...] = ()
    sets_time_limit: bool = True
    timed_tests: tuple[str, ...] = ()  # it must finish these in time, and so bounds the limit even if wrong

    @property
    def is_correct(self) -> bool:
        return any(claim.permitted == (Verdict.AC,) and not claim.tests for claim in self.claims)


@dataclass(frozen=True)
class Timing:
    """How a time limit follows from the reference solutions."""

    stated: bool = True  # if not, `Limits.cpu_seconds` is a stand-in until one is derived or chosen
    factor: float = 2.0  # the limit is at least this many times the slowest correct solution
    margin: float = 1.5  # a too-slow solution should need this many times the limit
    step_seconds: float = 1.0
    per_language: bool = False  # each language with a correct solution gets a limit of its own
    extra_seconds: float = 0.0  # added after the factor


@dataclass(frozen=True)
class Statement:
    file: File  # the extension gives the format: .md, .html, .tex or .pdf
    language: str = "en"
    assets: tuple[File, ...] = ()  # pictures, named as the statement names them


@dataclass(frozen=True)
class Problem:
    name: str
    title: str
    tests: tuple[Test, ...]
    limits: Limits = field(default_factory=Limits)
    points: Fraction = Fraction(100)  # full marks
    statements: tuple[Statement, ...] = ()
    notes: tuple[str, ...] = ()  # what the reader found odd or could not honour

    # How a submission is run.
    input_file: str = ""  # empty for standard input
    output_file: str = ""  # empty for standard output
    interactor: Checker | None = None
    max_passes: int = 1  # above 1, the Kattis checker or interactor may ask for another run
    answer_only: bool = False  # a submission is a zip of each test's `output_name`, or the one output itself
    exit_code: int = 0  # how a good run ends
    allowed_languages: tuple[str, ...] = ()  # empty for all
    language_settings: tuple[LanguageSettings, ...] = ()

    # How it is judged. A checker stands in for the comparison. After an interactor nothing is
    # compared, but a checker, if there is one, reads the file that the interactor wrote.
    comparison: Comparison = Comparison()
    checker: Checker | None = None
    scoring: Group | None = None  # without it, the tests that are not samples share the points equally
    custom_grader: Program | None = None
    open_ended: bool = False  # there are no full marks: a run that passes is AC with any score

    # What teams get beside the statement.
    attachments: tuple[File, ...] = ()
    transcripts: tuple[File, ...] = ()  # sample dialogues: lines start with "<" (jury) or ">" (program)

    # What `verify` checks it with.
    validators: tuple[Checker, ...] = ()
    solutions: tuple[Solution, ...] = ()
    timing: Timing = Timing()

    tags: tuple[str, ...] = ()  # its topics, which may give the solution away
    max_source_kib: float | None = None  # a larger source is CE
    scoreless_verdicts: tuple[Verdict, ...] = ()  # a rejected run that has one of these scores nothing
    titles: tuple[tuple[str, str], ...] = ()  # the title by language, such as ("pt", "Padaria")
    editorials: tuple[Statement, ...] = ()  # texts that explain its solution

    def title_in(self, locale: str) -> str:
        fitting = (title for language, title in self.titles if language[:2].lower() == locale[:2])
        return next(filter(None, fitting), self.title)

    def settings_for(self, language: str) -> LanguageSettings:
        by_language = {settings.language: settings for settings in self.language_settings}
        return by_language.get(language) or by_language.get("*") or LanguageSettings(language)

    def limits_for(self, language: str, test: Test | None = None) -> Limits:
        settings = self.settings_for(language)
        seconds = (test and test.cpu_seconds) or self.limits.cpu_seconds
        return Limits(
            cpu_seconds=settings.cpu_seconds or seconds * settings.time_factor + settings.extra_seconds,
            memory_mib=settings.memory_mib or (test and test.memory_mib) or self.limits.memory_mib,
            output_mib=self.limits.output_mib,
        )

    def comparison_for(self, test: Test) -> Comparison:
        return test.comparison or self.comparison

    def with_limits(self, cpu_seconds: float | None = None, memory_mib: int | None = None) -> "Problem":
        """A copy in which an organiser's limits replace all that the package fixes.

        A language's factor and extra seconds still apply.
        """
        problem = self
        if cpu_seconds is not None:
            problem = replace(
                problem,
                limits=replace(problem.limits, cpu_seconds=cpu_seconds),
                tests=tuple(replace(test, cpu_seconds=None) for test in problem.tests),
                language_settings=tuple(replace(one, cpu_seconds=None) for one in problem.language_settings),
                timing=replace(problem.timing, stated=True),
            )
        if memory_mib is not None:
            problem = replace(
                problem,
                limits=replace(problem.limits, memory_mib=memory_mib),
                tests=tuple(replace(test, memory_mib=None) for test in problem.tests),
                language_settings=tuple(replace(one, memory_mib=None) for one in problem.language_settings),
            )
        return problem

    def slowed(self, factor: float) -> "Problem":
        """With every time limit multiplied, to tell a slow solution from one that is near the limit."""

        def scaled(seconds: float | None) -> float | None:
            return seconds and seconds * factor

        return replace(
            self,
            limits=replace(self.limits, cpu_seconds=self.limits.cpu_seconds * factor),
            tests=tuple(replace(test, cpu_seconds=scaled(test.cpu_seconds)) for test in self.tests),
            language_settings=tuple(
                replace(one, cpu_seconds=scaled(one.cpu_seconds), extra_seconds=one.extra_seconds * factor)
                for one in self.language_settings
            ),
        )
