from dataclasses import replace

import pytest

from mojlib.formats import read_problem
from mojlib.grading import editing
from mojlib.grading.generate.additions import with_tests_added_to
from mojlib.grading.generate.workshop import Workshop
from mojlib.grading.problem import Protocol
from mojlib.grading.verify.generators import check_inputs
from tests.grading import kit
from tests.grading.generate.doubling import contents, doubling
from tests.table import refusal_of


@pytest.fixture
def package(tmp_path):
    return read_problem(doubling(tmp_path / "twice"))


@pytest.fixture
def earlier(tmp_path):
    """It shares no input with the package, so only a validator can vouch for its added test."""
    problem = kit.problem(tmp_path / "earlier", [("5\n", "10\n")])
    files = (kit.file(tmp_path, name, text).path for name, text in (("7.in", "7\n"), ("7.ans", "14\n")))
    return editing.with_added(problem, editing.with_files(problem.tests[0], *files, None), "seven", False)


def test_only_a_validator_that_runs_vouches_for_an_added_test(tmp_path, earlier, package):
    assert contents(with_tests_added_to(earlier, package))["seven"] == ("7\n", "14\n")

    haskell = kit.referee(tmp_path, Protocol.KATTIS, "main = pure ()", "v.hs")
    unchecked = with_tests_added_to(earlier, replace(package, validators=(haskell,)))
    assert "seven" not in contents(unchecked)
    assert "has no validator" in unchecked.notes[-1]


def test_a_failing_sandbox_neither_drops_an_added_test_nor_passes_inputs(
    tmp_path, earlier, package, monkeypatch
):
    unseen = replace(earlier, validators=(kit.referee(tmp_path, Protocol.KATTIS, f"# {tmp_path}", "v.sh"),))
    kit.break_the_sandbox(tmp_path, monkeypatch)
    assert refusal_of(with_tests_added_to, earlier, package) == "no_sandbox"
    with Workshop(1) as workshop:
        assert refusal_of(list, check_inputs(unseen, workshop)) == "no_sandbox"
