import pytest

from mojlib.formats import read_problem
from mojlib.grading.problem import Limits, Protocol
from tests.formats.samples import pairs, refusal, score_of, write


def folder_with(tmp_path, scores, more="", files=None):
    """Tests 1 and 2 are one subtask, and 3 and 4 another."""
    rows = (f"{n + 1}.in: {{score: {score}, subtaskId: {n // 2 + 1}}}\n" for n, score in enumerate(scores))
    return write(tmp_path, pairs("1", "2", "3", "4") | {"config.yml": "".join(rows) + more} | (files or {}))


@pytest.mark.parametrize(
    ("scores", "more", "without_third"),
    [
        ((10, 10, 40, 40), "", 60),
        ((30, 30, 70, 70), "", 30),
        ((10, 10, 80, 80), "", 20),
        ((10, 20), "", 65),
        ((10, 10, 10, 10), "", 30),
        ((50, 50, 100, 100), "", 200),
        ((30, 30, 70, 70), "minimumSubtasks: []", 130),
        ((50, 50, 100, 100), "minimumSubtasks: [2]", 100),
    ],
)
def test_a_subtask_is_a_sum_or_a_minimum_as_the_points_imply(tmp_path, scores, more, without_third):
    assert score_of(read_problem(folder_with(tmp_path, scores, more)), {"3": 0}) == without_third


def test_limits_and_an_interactor_called_checker(tmp_path):
    files = {"checker.cpp": "registerInteraction", "interactive_lib.cpp": "\n"}
    problem = read_problem(folder_with(tmp_path, (), "2.ans: {timeLimit: 1500, memoryLimit: 128000}", files))
    assert [problem.limits_for("c", test) for test in problem.tests[:2]] == [Limits(1, 256), Limits(1.5, 125)]
    assert (problem.interactor.protocol, problem.checker, problem.allowed_languages) == (
        Protocol.TESTLIB_SHARE,
        None,
        (),
    )


@pytest.mark.parametrize(
    ("scores", "more", "words"),
    [
        ((), "5.in: {score: 1}", "5.in is missing"),
        ((), "1.in: {timelimit: 1}", "timelimit"),
    ],
)
def test_what_cannot_be_followed_is_refused(tmp_path, scores, more, words):
    assert words in str(refusal(folder_with(tmp_path, scores, more)))


def test_two_ways_to_100_points_are_refused(tmp_path):
    more = "5.in: {score: 40, subtaskId: 3}"
    assert "minimumSubtasks" in str(refusal(folder_with(tmp_path, (20, 20, 20, 20), more, pairs("5"))))
