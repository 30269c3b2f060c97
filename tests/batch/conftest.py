import pytest

from mojlib import grade_folder
from mojlib.batch.ledger import Ledger
from mojlib.grading.grader import Grader
from tests.batch.folders import write


@pytest.fixture(autouse=True)
def own_ledger(tmp_path_factory, monkeypatch):
    """No test finds another's results, while all share the compiled headers."""
    folder = tmp_path_factory.mktemp("ledger")
    monkeypatch.setattr(Ledger, "__init__", lambda ledger: setattr(ledger, "folder", folder))


@pytest.fixture(scope="package")
def grader():
    with Grader(2) as grader:
        yield grader


@pytest.fixture
def graded(tmp_path, grader):
    """Writes these files into the test's contest, and grades it."""
    return lambda files, **options: grade_folder(write(tmp_path / "exam", files), graders=grader, **options)
