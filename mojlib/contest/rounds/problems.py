"""Problems: bringing packages in, and showing them."""

import mimetypes
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path
from string import ascii_uppercase

from mojlib.contest.engine.arguments import Download, Id, Name
from mojlib.contest.engine.context import Caller, Tx
from mojlib.contest.engine.lookups import Round, find_problem, find_round, problems_of, sees_problems
from mojlib.contest.engine.operations import view
from mojlib.contest.engine.problems import languages_for, title_of
from mojlib.contest.engine.settings import Rules
from mojlib.contest.engine.stand_ins import package_or_stand_in
from mojlib.contest.engine.state import ContestState
from mojlib.contest.rounds.testlib import keep_testlib_among, with_contest_testlib
from mojlib.formats import scratch
from mojlib.grading.generate.progress import Progress
from mojlib.grading.languages.definitions import LANGUAGES
from mojlib.grading.problem import File, Problem, Statement
from mojlib.i18n import _
from mojlib.paths import expand_home
from mojlib.priority import NICENESS
from mojlib.record import Restricted, Struct
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import ADMINS, JURY, PLAYERS
from mojlib.store.files import DamagedFile
from mojlib.store.rows import ProblemRow
from mojlib.text import decode

LETTERS = [first + second for first in ["", *"ABC"] for second in ascii_uppercase]
COLOURS = (
    *("#e5484d", "#0090ff", "#30a46c", "#ffc53d", "#8e4ec6", "#f76b15", "#00a2c7"),
    *("#d6409f", "#bdee63", "#ad7f58", "#3e63dd", "#8b8d98", "#86ead4", "#202020"),
    *("#ffc0e0", "#7a1230", "#6b7a12", "#d4c2ff", "#0b2a6b", "#ffdcb0"),
)
SAMPLE_BYTES = 16 * 1024


class KnownLanguage(Struct):
    id: str
    name: str
    ready: bool


class ShownProblem(Struct):
    id: int
    letter: str
    name: str
    title: str
    colour: str
    points: float
    cpu_seconds: float
    memory_mib: int
    held: Restricted[bool]
    tests: Restricted[int]
    notes: Restricted[list[str]]


class RunningBuild(Struct):
    problem: str
    stage: str
    done: int
    total: int


class Sample(Struct):
    input: str
    answer: str


class LanguageLimits(Struct):
    language: str
    cpu_seconds: float
    memory_mib: int


class ShownStatement(ShownProblem):
    damage: str | None  # names a stored file that is lost; the limits are then not to be trusted
    html: str | None
    pdf: str | None
    samples: list[Sample]
    transcripts: list[str]
    attachments: list[str]
    input_file: str
    output_file: str
    limits: list[LanguageLimits]


def read_packages(contest: ContestState, paths: Sequence[str]) -> list[Problem]:
    """Call it inside `scratch.removed_afterwards`, or what it unpacks stays until the daemon stops."""
    from mojlib.formats import find_problems, read_problem

    typed = [expand_home(path.strip()) for path in paths]

    def show(progress: Progress) -> None:
        contest.builds[show] = progress
        contest.topics.touch("builds")

    def read(package: Path) -> Problem:
        with with_contest_testlib(Caller(contest)):
            problem = read_problem(package, show, niceness=NICENESS)
        referees = filter(None, (problem.checker, problem.interactor, *problem.validators))
        keep_testlib_among(Caller(contest), (file for each in referees for file in each.program.files))
        return problem

    try:
        return [read(each) for path in typed for each in find_problems(path)]
    finally:
        if contest.builds.pop(show, None):
            contest.topics.touch("builds")


@view(ADMINS, follows=["builds"])
def builds(tx: Tx) -> list[RunningBuild]:
    """The packages that are being imported, and whose tests are being generated."""
    return [
        RunningBuild(problem=each.problem, stage=_(each.stage), done=each.done, total=each.total)
        for each in tx.contest.builds.copy().values()
    ]


def import_packages(caller: Caller, paths: Sequence[str], rules: Rules) -> list[str]:
    """Copies each package into the contest's files, and returns the digests. Slow: hold no transaction."""
    from mojlib.formats.statements.check import check_statements

    with scratch.removed_afterwards():
        check_statements(packages := read_packages(caller.contest, paths))
        return [caller.contest.files.put_model(with_measured_limit(caller, each, rules)) for each in packages]


def with_measured_limit(caller: Caller, package: Problem, rules: Rules) -> Problem:
    """A package that states no limit gets one from its own correct solutions, timed on this machine."""
    if package.timing.stated or not package.solutions:
        return package
    from mojlib.grading.verify import with_time_limit

    with caller.reading() as tx:
        languages = tx.settings.under(rules).languages  # PyPy's limit would be too tight for teams on CPython
    with caller.contest.some_graders() as graders:
        return with_time_limit(package, graders, languages)


def append_problems(tx: Tx, round_: Round, digests: Sequence[str]) -> list[str]:
    """Returns the letters given."""
    present = problems_of(tx, round_)
    taken, colours = {row.letter for row in present}, [row.colour for row in present]
    free = [letter for letter in LETTERS if letter not in taken][: len(digests)]
    if len(free) < len(digests):
        raise Refused("too_large", "A round may have up to {most} problems.", most=len(LETTERS))
    for letter, digest in zip(free, digests, strict=True):
        package = tx.contest.package(digest)
        colours.append(colour := min(COLOURS, key=colours.count))  # two balloons should not look alike
        tx.insert(
            "problems",
            round_id=round_.id,
            letter=letter,
            name=package.name,
            title=package.title,
            colour=colour,
            points=str(package.points),
            package_digest=digest,
        )
        tx.log("problem_added", round=round_.id, letter=letter, name=package.name, package=digest)
    return free


@view(ADMINS, follows=["graders"], shared=True)
def known_languages(tx: Tx) -> list[KnownLanguage]:
    """Every language that a contest can allow, and whether it is `ready`: some grader has tested it."""
    ready = tx.contest.graders.languages if tx.contest.graders else frozenset()
    return [KnownLanguage(id=each.id, name=each.name, ready=each.id in ready) for each in LANGUAGES.values()]


def summary_of(tx: Tx, row: ProblemRow) -> ShownProblem:
    package = package_or_stand_in(tx, row.package_digest)
    summary = ShownProblem(
        row.pick("id", "letter", "name", "colour"),
        title=title_of(tx, row),
        points=float(Fraction(row.points)),
        cpu_seconds=package.limits.cpu_seconds,
        memory_mib=package.limits.memory_mib,
    )
    if tx.user.role in JURY:
        summary.update(held=row.held, tests=len(package.tests), notes=package.notes)
    return summary


@view(PLAYERS, shared=True)
def problems(tx: Tx, round: Id | None = None) -> list[ShownProblem]:
    """The problems of a round, the current one by default. Teams see none before the start."""
    round_ = find_round(tx, round)
    return [summary_of(tx, row) for row in problems_of(tx, round_)] if sees_problems(tx, round_) else []


@view(PLAYERS, shared=True)
def statement(tx: Tx, problem: Name, round: Id | None = None) -> ShownStatement:
    """A problem's statement as safe HTML, with its samples and the names of its files."""
    from mojlib.formats.statements.statement import to_html

    row = find_problem(tx, round_ := find_round(tx, round), problem)
    package = package_or_stand_in(tx, row.package_digest)
    text = best_statement(package.statements, tx.user.locale, pdf=False)
    pdf = best_statement(package.statements, tx.user.locale, pdf=True)
    shown = [test for test in package.tests if test.sample]
    try:
        tx.files.path(row.package_digest)
        tx.files.check_model([text, package.transcripts, shown])
    except DamagedFile as error:
        tx.follow("backups")
        return _damaged_statement(summary_of(tx, row), error)
    samples = [
        {
            "input": start_of(test.shown_input or test.input),
            "answer": start_of(test.shown_answer or test.answer),
        }
        for test in shown
        if not package.interactor or test.shown_input
    ]
    return ShownStatement(
        summary_of(tx, row),
        damage=None,
        html=text and to_html(text),
        pdf=pdf and pdf.file.name,
        samples=samples,
        transcripts=[start_of(file.path) for file in package.transcripts],
        attachments=[file.name for file in package.attachments],
        input_file=package.input_file,
        output_file=package.output_file,
        limits=[
            {
                "language": LANGUAGES[language].name,
                "cpu_seconds": limits.cpu_seconds,
                "memory_mib": limits.memory_mib,
            }
            for language in languages_for(tx, round_, package)
            if (limits := package.limits_for(language)) != package.limits
        ],
    )


def _damaged_statement(summary: ShownProblem, error: DamagedFile) -> ShownStatement:
    """A refusal would take the list of the other problems off the screen with it."""
    lists: dict[str, list[str]] = {name: [] for name in ("samples", "transcripts", "attachments", "limits")}
    return ShownStatement(
        summary, damage=error.sentence(_), html=None, pdf=None, input_file="", output_file="", **lists
    )


@view(PLAYERS)
def problem_file(tx: Tx, problem: Name, name: Name, round: Id | None = None) -> Download:
    """A problem's PDF statement or attachment, by the name that `statement` gives."""
    package = tx.contest.package(find_problem(tx, find_round(tx, round), problem).package_digest)
    offered = [*package.attachments, *(each.file for each in package.statements if is_pdf(each.file))]
    for file in offered:
        if file.name == name:
            media_type = mimetypes.guess_type(name)[0] or Download.media_type
            return Download(Path(name).name, tx.files.path(file.path.name), media_type)
    raise Refused("unknown_file", "Problem {problem} has no file {name}.", problem=problem, name=name)


def best_statement(statements: Sequence[Statement], locale: str, *, pdf: bool) -> Statement | None:
    """In the reader's language, or else in English, or else the first."""
    fitting = [each for each in statements if is_pdf(each.file) == pdf]
    return min(
        fitting, key=lambda each: (each.language[:2] != locale[:2], each.language != "en"), default=None
    )


def is_pdf(file: File) -> bool:
    return file.name.lower().endswith(".pdf")


def start_of(path: Path) -> str:
    with path.open("rb") as file:
        return decode(file.read(SAMPLE_BYTES)) + ("…" if file.read(1) else "")
