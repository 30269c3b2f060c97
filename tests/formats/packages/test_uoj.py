import pytest

from mojlib.formats import read_problem
from mojlib.grading.problem import Limits, Protocol
from tests.formats.samples import pairs, refusal, score_of, write

USUAL = "use_builtin_judger on;n_tests 3;input_pre t;input_suf in;output_pre t;output_suf ans;"
BUILTIN = "use_builtin_checker ncmp;"
THREE = "n_subtasks 3;subtask_end_1 1;subtask_end_2 2;subtask_end_3 3;subtask_score_1 20;subtask_score 40;"
BY_MINIMUM = THREE + "subtask_type_1 min;subtask_type_2 min;subtask_dependence_2 1;"


def folder_with(tmp_path, conf, files=None):
    tests = pairs("t1", "t2", "t3", "ex_t1", "ex_t2")
    return write(tmp_path, tests | {"problem.conf": (USUAL + conf).replace(";", "\r\n")} | (files or {}))


@pytest.mark.parametrize(
    ("conf", "shares", "score"),
    [
        ("", {}, 100),
        ("", {"t2": 0}, 66),
        ("", {"t2": 0.5}, 66 + 16),
        ("point_score_1 34", {"t2": 0}, 67),
        ("n_ex_tests 2", {"ex_t2": 0.5}, 97),
        ("n_ex_tests 2", {"t1": 0, "ex_t1": 0}, 66),
        ("n_subtasks 1", {"t3": 0.5}, 0),
        (THREE, {"t1": 0}, 80),
        (
            THREE + "subtask_dependence_3 many;subtask_dependence_3_1 2;subtask_dependence_3_2 1",
            {"t1": 0},
            40,
        ),
        (BY_MINIMUM, {"t1": 0.5}, 10 + 20 + 40),
    ],
)
def test_scores_are_the_builtin_judgers(tmp_path, conf, shares, score):
    assert score_of(read_problem(folder_with(tmp_path, BUILTIN + conf)), shares) == score


def test_limits_samples_programs_and_line_ends(tmp_path):
    conf = "time_limit 2;time_limit_3 1;memory_limit 64;n_ex_tests 2;n_sample_tests 1;with_implementer on"
    files = {"chk.cpp": "", "require/implementer.cpp": "", "require/a.h": "", "t1.in": "1 \r\n2\r\n"}
    problem = read_problem(folder_with(tmp_path, conf, files))
    assert (problem.limits, problem.tests[2].cpu_seconds, problem.checker.protocol) == (
        Limits(2, 64),
        1,
        Protocol.UOJ,
    )
    assert [test.name for test in problem.tests if test.sample] == ["ex_t1"]
    assert problem.allowed_languages == ("cpp",)
    assert [file.name for file in problem.settings_for("cpp").files] == ["implementer.cpp", "a.h"]
    assert problem.tests[0].input.read_bytes() == b"1\n2\n"


@pytest.mark.parametrize(
    ("conf", "words"),
    [
        (BUILTIN + "use_builtin_judger off", "use_builtin_judger"),
        (BUILTIN + "token secret", "token"),
        (BUILTIN + "n_tests 4", "t4.in is missing"),
        (BUILTIN + "n_subtasks 2;subtask_end_1 3", "subtask_end_2"),
        ("", "chk.cpp is missing"),
    ],
)
def test_what_cannot_be_followed_is_refused(tmp_path, conf, words):
    assert words in str(refusal(folder_with(tmp_path, conf)))
