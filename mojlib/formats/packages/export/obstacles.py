"""What a problem has that a Kattis package cannot say."""

from collections.abc import Iterator
from dataclasses import dataclass

from mojlib.formats.packages.export import programs
from mojlib.formats.packages.export.data import is_scored
from mojlib.formats.packages.export.scripts.adapter import PROTOCOLS
from mojlib.formats.packages.olympiad import EVAL_FLAGS
from mojlib.grading.languages.definitions import LANGUAGES
from mojlib.grading.problem import Aggregation, Problem, Protocol
from mojlib.grading.scoring_groups import groups_in
from mojlib.i18n import _

TESTLIB_PROTOCOLS = (Protocol.TESTLIB, Protocol.TESTLIB_SHARE, Protocol.TESTLIB_PERCENT, Protocol.HYDRO)


@dataclass(frozen=True)
class Obstacles:
    fatal: tuple[str, ...]  # without these it would be another problem
    losses: tuple[str, ...]  # it can be exported without these, if that is asked for


def obstacles(problem: Problem) -> Obstacles:
    return Obstacles(
        tuple(dict.fromkeys((*_of_running(problem), *_of_judging(problem)))),
        tuple(dict.fromkeys(_losses(problem))),
    )


def _of_running(problem: Problem) -> Iterator[str]:
    if not any(not test.sample for test in problem.tests):
        yield _("no secret tests")
    if problem.answer_only:
        yield _("outputs handed in instead of programs")
    elif problem.input_file or problem.output_file:
        yield _("input or output in named files")
    if any(test.arguments or test.files for test in problem.tests):
        yield _("arguments or files for the submission")
    if problem.exit_code:
        yield _("a required exit code")
    if not programs.languages(problem):
        yield _("no language that can be exported")


def _of_judging(problem: Problem) -> Iterator[str]:
    both = problem.interactor and problem.checker
    for judge in filter(None, (problem.interactor, problem.checker)):
        known = TESTLIB_PROTOCOLS if judge is problem.interactor else PROTOCOLS
        if judge.protocol is Protocol.KATTIS and not both:
            sources = (file.path.read_bytes() for file in judge.program.files if file.path.exists())
            if is_scored(problem) and any(b"score_multiplier" in source for source in sources):
                yield _("shares of a test's points in score_multiplier.txt")
        elif judge.protocol not in known or not programs.can_be_wrapped(judge.program):
            sentence = _("the protocol ({protocol}) or language of {name}")
            yield sentence.format(protocol=judge.protocol, name=judge.program.name)
    if any(len(word.split()) != 1 for test in problem.tests for word in test.checker_arguments):
        yield _("blanks in a checker's arguments")
    if any(test.points_on_failure < 0 for test in problem.tests):
        yield _("points taken away for a failed test")
    for group in groups_in(problem.scoring):
        if group.aggregation is Aggregation.PRODUCT and (problem.checker or problem.interactor):
            yield _("a subtask that multiplies its tests' shares")


def _losses(problem: Problem) -> Iterator[str]:
    if not any(one.is_correct for one in programs.exported_solutions(problem)):
        yield _("no accepted solution, which problemtools requires")
    if any(test.cpu_seconds or test.memory_mib for test in problem.tests):
        yield _("lower limits on some tests")
    for language in LANGUAGES.values():
        if problem.allowed_languages and language.id not in problem.allowed_languages:
            continue
        settings = problem.settings_for(language.id)
        if problem.limits_for(language.id) != problem.limits:
            yield _("limits of its own for {language}").format(language=language.name)
        if not programs.is_includable(settings):
            yield _("the grader for {language}").format(language=language.name)
        elif {*(settings.compile_flags or ())} - {*language.flags, *EVAL_FLAGS.values()}:
            yield _("compiler flags for {language}").format(language=language.name)
    exported = programs.exported_validators(problem)
    for index, validator in enumerate(problem.validators):
        if index not in exported:
            yield _("the input validator {name}").format(name=validator.program.name)
