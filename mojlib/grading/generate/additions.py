"""Tries what a person adds to a problem in the sandbox, before any team's run meets it."""

from functools import partial

from mojlib.grading.generate.builder import Builder
from mojlib.grading.generate.workshop import JuryRunner, Workshop
from mojlib.grading.problem import Problem, Test
from mojlib.grading.slot import CHECKER, INTERACTOR
from mojlib.i18n import N_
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


def validate_input(problem: Problem, test: Test) -> None:
    """Refuses an input that one of the problem's validators rejects."""

    def rejection(index: int, runner: JuryRunner) -> str:
        try:
            return runner.rejection(test, index)
        except Refused:  # it cannot run here, which `verify` reports
            return ""

    if not problem.validators:
        return
    with Workshop(1, niceness=NICENESS) as workshop:
        tasks = [partial(rejection, index) for index in range(len(problem.validators))]
        if reason := next(filter(None, workshop.each(problem, tasks, N_("Validating"))), ""):
            raise Refused("invalid_input", "The problem's validator rejects this input. {why}", why=reason)
