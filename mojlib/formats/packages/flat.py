"""A folder of tests with no settings: what it holds must speak for itself."""

from dataclasses import replace

from mojlib.formats.packages import accounting, domjudge, loose, pairs, sorting
from mojlib.formats.packages.kattis import solutions as kattis_solutions
from mojlib.formats.packages.package import Package
from mojlib.formats.packages.parts import STATEMENT_SUFFIXES, statements_at, statements_in
from mojlib.formats.packages.sorting import Guess, Use
from mojlib.formats.packages.titles import heading_of
from mojlib.grading.problem import Limits, Problem, Statement, Test, Timing
from mojlib.i18n import _
from mojlib.rules.refusal import Refused

ABOUT_KEYS = ("title", "name", "tag", "tags")  # in problem.yaml
HARMLESS_KEYS = (
    *("pid", "uuid", "owner", "author", "credits", "source", "source_url", "license", "rights_owner"),
    *("difficulty", "hidden", "nSubmit", "nAccept"),
)


def read(package: Package) -> Problem:
    package.yaml(package.folder / "problem.yaml").allow_only(ABOUT_KEYS, HARMLESS_KEYS)
    by_words = not pairs.holds(package.folder, *pairs.ANSWER_SUFFIXES) and sorting.holds_tests(package.folder)
    problem = described(package, _paired_by_words(package) if by_words else pairs.read(package))
    checker, interactor = loose.jury_programs(package)
    return replace(problem, checker=checker, interactor=interactor)


def _paired_by_words(package: Package) -> tuple[Test, ...]:
    """Such as `input1.txt` and `output1.txt`. A second file with the same use stays unaccounted for."""
    package.harmless(*(package.folder / name for name in pairs.HARMLESS_FOLDERS))
    paths = {guess: package.folder / name for name, guess in sorting.tests_in(package.folder).items()}
    tests = []
    for (use, name), path in paths.items():
        if use is not Use.ANSWER:
            if (answer := paths.get(Guess(Use.ANSWER, name))) is None:
                raise Refused(
                    "missing_answer", "{file} has no answer. Add one beside it.", file=package.label(path)
                )
            tests.append(Test(name, package.path(path), package.path(answer), sample=use is Use.SAMPLE))
    return pairs.in_running_order(tests)


def described(package: Package, tests: tuple[Test, ...]) -> Problem:
    """With what may lie beside the tests of any simple format: title, tags, statements, solutions, a time limit."""
    if not tests:
        raise package.no_tests()
    statements = statements_in(package, package.folder) or _otherwise_named(package)
    about, ini = package.yaml(package.folder / "problem.yaml"), domjudge.read_ini(package)
    seconds = domjudge.time_limit(package, ini)
    title = about.text("title") or about.text("name") or ini.text("name")
    if not title and statements and statements[0].file.name.lower().endswith(".md"):
        title = heading_of(package, statements[0])
    return Problem(
        name=package.name,
        title=title or package.name,
        tests=tests,
        limits=Limits(cpu_seconds=seconds) if seconds else Limits(),
        timing=Timing(stated=seconds is not None),
        statements=statements,
        solutions=kattis_solutions.read(package, tests, scoring=None, legacy=True),
        tags=about.words("tag") + about.words("tags"),
    )


def _otherwise_named(package: Package) -> tuple[Statement, ...]:
    """A document under any other name could be the editorial, so it is only pointed out."""
    documents = [
        path for path in package.entries(package.folder) if path.suffix.lower() in STATEMENT_SUFFIXES
    ]
    named = {path: language for path in documents if (language := loose.statement_language(path))}
    for path in () if named else documents:
        if not accounting.CLUTTER_NAME.fullmatch(path.stem) and not loose.EDITORIAL_NAME.search(path.stem):
            sentence = _("{file} is not shown to teams. If it is the statement, call it statement{suffix}.")
            package.note(sentence.format(file=package.label(path), suffix=path.suffix))
    return statements_at(package, named.items())
