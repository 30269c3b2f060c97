"""What grading needs of a problem, and of the machine."""

from dataclasses import replace

from mojlib.grading.job import Job
from mojlib.grading.languages.definitions import find_language
from mojlib.grading.problem import Problem, Timing


def graded_part(problem: Problem) -> Problem:
    """Without all that no verdict depends on."""
    return replace(
        problem,
        title="",
        statements=(),
        notes=(),
        attachments=(),
        transcripts=(),
        validators=(),
        solutions=(),
        timing=Timing(),
    )


def jury_languages(problem: Problem) -> set[str]:
    """Those of the jury's programs that run beside a submission."""
    programs = [each.program for each in (problem.checker, problem.interactor) if each]
    found = [find_language(each.files[0].name) for each in (*programs, problem.custom_grader) if each]
    return {language.id for language in found if language}


def languages_of(job: Job) -> set[str]:
    return {job.language} | jury_languages(job.problem)
