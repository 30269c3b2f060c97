import pytest

from mojlib.grading.grader import Grader
from tests.grading import kit


@pytest.fixture(scope="session")
def grader():
    with Grader(2) as grader:
        yield grader


@pytest.fixture
def grade(grader):
    def grade(*arguments, **fields):
        job = kit.job(*arguments, **fields)
        kit.need(job.language)
        return grader.submit(job).result()

    return grade
