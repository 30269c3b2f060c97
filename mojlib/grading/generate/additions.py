"""Tries what a person adds to a problem in the sandbox, before any team's run meets it."""

from dataclasses import replace
from functools import partial

from mojlib.grading import editing
from mojlib.grading.cache import digest_of
from mojlib.grading.generate.builder import Builder
from mojlib.grading.generate.search import model_of
from mojlib.grading.generate.workshop import JuryRunner, SandboxFailed, Workshop
from mojlib.grading.problem import Problem, Test
from mojlib.grading.scoring_groups import paying_groups
from mojlib.grading.slot import CHECKER, INTERACTOR
from mojlib.i18n import N_, _
from mojlib.priority import NICENESS
from mojlib.rules.refusal import Refused


def compile_referees(problem: Problem) -> None:
    """Refuses a checker or interactor that does not compile."""
    if problem.checker or problem.interactor:
        with Workshop(1, niceness=NICENESS) as workshop:
            tasks = [partial(JuryRunner.referee, role=role) for role in (CHECKER, INTERACTOR)]
            workshop.each(problem, tasks, N_("Compiling"))


def with_answers(problem: Problem) -> Problem:
    if all(test.answer.exists() for test in problem.tests):
        return problem
    with Workshop(niceness=NICENESS) as workshop:
        return Builder(problem, workshop).build()


def validate_input(problem: Problem, test: Test) -> bool:
    """Refuses an input that one of the problem's validators rejects. False if none could look at it."""

    def has_passed(index: int, runner: JuryRunner) -> bool:
        try:
            reason = runner.rejection(test, index)
        except Refused:  # it cannot run here, which `verify` reports
            return False
        if reason:
            raise Refused("invalid_input", "The problem's validator rejects this input. {why}", why=reason)
        return test.arguments_for_validator(index) is not None

    if not problem.validators:
        return False
    with Workshop(1, niceness=NICENESS) as workshop:
        tasks = [partial(has_passed, index) for index in range(len(problem.validators))]
        return any(workshop.each(problem, tasks, N_("Validating")))


def with_tests_added_to(before: Problem, package: Problem) -> Problem:
    """A new package, with the tests that were added to the one `before`. A note names any that no longer fits."""
    if not (added := [test for test in before.tests if test.added and test.input.exists()]):
        return package
    old, new = _answers_by_input(before), _answers_by_input(package)
    same_answers = [old[input] == new[input] for input in old.keys() & new.keys()]
    for test in (test for test in added if digest_of(test.input) not in new):
        homes = [group.name for group in paying_groups(before) if test.name in group.test_names()]
        try:
            package = _carried_over(test, homes, package, same_answers)
        except SandboxFailed:
            raise
        except Refused as refusal:
            sentence = _("Test {test}, which was added in the contest, is left out. {why}")
            note = sentence.format(test=test.name, why=refusal.sentence(_))
            package = replace(package, notes=(*package.notes, note))
    return package


def _carried_over(test: Test, subtasks: list[str], package: Problem, same_answers: list[bool]) -> Problem:
    """The package may be another problem, or have mended the answers. The inputs that it kept tell."""
    subtask = next((group for group in paying_groups(package) if group.name in subtasks), None)
    like, unchanged = editing.last_secret_test(package, subtask), bool(same_answers) and all(same_answers)
    keeps_answer = package.answer_only or (unchanged and not test.model_solution)
    model = None if keeps_answer else model_of(package, like)
    made = editing.with_files(
        like, test.input, test.input.with_name("no answer") if model else test.answer, model
    )
    if not (model or unchanged) or not (validate_input(package, made) or same_answers):
        raise Refused(
            "unvouched_test", "The new package has no validator and correct solution to check it with."
        )
    [made] = with_answers(replace(package, tests=(made,))).tests
    taken = any(each.name == test.name for each in package.tests)
    name = editing.free_name(package, f"{test.name}-") if taken else test.name
    return editing.with_added(package, made, name, test.sample)


def _answers_by_input(problem: Problem) -> dict[str, str]:
    return {
        digest_of(test.input): digest_of(test.answer)
        for test in problem.tests
        if test.input.exists() and test.answer.exists()
    }
