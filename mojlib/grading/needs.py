"""What grading needs of a problem, and of the machine."""

from dataclasses import replace

from mojlib.grading.encodings import known_text
from mojlib.grading.job import Job
from mojlib.grading.languages.definitions import find_language
from mojlib.grading.problem import Problem, Solution, Timing
from mojlib.text import is_ascii


def yardstick(problem: Problem) -> Solution | None:
    """The solution that shows how many queries an interactor must be able to answer."""
    correct = (one for one in problem.solutions if one.is_correct and len(one.program.files) == 1)
    known = (one for one in correct if find_language(one.program.files[0].name))
    return next(known, None) if problem.interactor else None


def graded_part(problem: Problem) -> Problem:
    """Without all that no verdict depends on."""
    return replace(
        problem,
        tests=tuple(
            replace(test, generation=None, model_solution=None)
            if test.generation or test.model_solution
            else test
            for test in problem.tests
        ),
        title="",
        titles=(),
        tags=(),
        statements=(),
        editorials=(),
        notes=(),
        attachments=(),
        transcripts=(),
        validators=(),
        solutions=(),
        timing=Timing(),
    )


def for_a_worker(job: Job) -> Job:
    """With the graded part of its problem, and the little else that a grader may consult."""
    known = "" if is_ascii(job.source) else known_text(job.problem)
    solution = yardstick(job.problem)
    problem = replace(graded_part(job.problem), solutions=(solution,) if solution else ())
    return replace(job, problem=problem, known_text=job.known_text + known)


def jury_languages(problem: Problem) -> set[str]:
    """Those of the jury's programs that run beside a submission."""
    programs = [each.program for each in (problem.checker, problem.interactor) if each]
    found = [find_language(each.files[0].name) for each in (*programs, problem.custom_grader) if each]
    return {language.id for language in found if language}


def languages_of(job: Job) -> set[str]:
    return {job.language} | jury_languages(job.problem)
