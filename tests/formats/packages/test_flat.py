import pytest

from mojlib.formats import read_problem
from mojlib.grading.problem import Mode, Protocol
from tests.formats.samples import names, pairs, refusal, under, write


def test_samples_come_first_and_the_rest_in_numeric_order(tmp_path):
    problem = read_problem(write(tmp_path / "sum", pairs("10", "2", "sample1") | pairs("1", answer=".out")))
    assert names(problem) == ["sample1", "1", "2", "10"]
    assert [test.sample for test in problem.tests] == [True, False, False, False]
    assert (problem.name, problem.comparison.mode, problem.timing.stated, problem.notes) == (
        "sum",
        Mode.LINES,
        False,
        (),
    )


def test_endings_in_capitals_tests_in_a_subfolder_and_litter(tmp_path):
    files = {
        "tests/A1.IN": "1",
        "tests/a1.OUT": "2",
        "tests/._A1.IN": "",
        "tests/A1.IN~": "",
        "Thumbs.db": "",
    }
    (test,) = read_problem(write(tmp_path, files)).tests
    assert (test.name, test.answer.read_text()) == ("tests/A1", "2")


def test_the_statement_gives_the_title_and_only_its_own_pictures(tmp_path):
    files = {
        "statement.md": "# 两数之和\n\n求和。 ![](figure.png)".encode("gbk"),
        "figure.png": "",
        "spoiler.png": "",
    }
    problem = read_problem(write(tmp_path, pairs("1") | files | {"statement.pdf": ""}))
    assert problem.title == "两数之和"
    assert [statement.file.name for statement in problem.statements] == ["statement.md", "statement.pdf"]
    assert [asset.name for asset in problem.statements[0].assets] == ["figure.png"]


@pytest.mark.parametrize("others", [{}, pairs("1")])
def test_a_missing_answer_is_refused_by_name(tmp_path, others):
    assert "Add 2.ans or 2.out" in str(refusal(write(tmp_path, others | {"2.in": ""})))


def test_an_answer_without_an_input_is_noted(tmp_path):
    (note,) = read_problem(write(tmp_path, pairs("1") | {"2.ans": ""})).notes
    assert "2.ans has no input" in note


def test_a_testlib_checker_is_used_with_the_contests_header(tmp_path):
    contest = write(tmp_path / "day", under("a", pairs("1") | {"chk.cpp": '#include "testlib.h"'}))
    write(contest, {"testlib.h": ""})
    checker = read_problem(contest / "a").checker
    assert (checker.protocol, [file.name for file in checker.program.files]) == (
        Protocol.TESTLIB,
        ["chk.cpp", "testlib.h"],
    )


def test_another_checker_is_not_dropped_in_silence(tmp_path):
    (note,) = read_problem(write(tmp_path, pairs("1") | {"checker.py": ""})).notes
    assert "checker.py is not used" in note


def test_another_judges_settings_are_named(tmp_path):
    problem = read_problem(
        write(tmp_path / "p", pairs("testdata/1") | {"problem.yaml": "", "testdata/config.yaml": ""})
    )
    assert problem.notes == ("p/problem.yaml is not honoured.", "p/testdata/config.yaml is not honoured.")
