import pytest

from mojlib.formats import read_problem
from mojlib.grading.problem import Protocol
from tests.formats.samples import pairs, refusal, score_of, write

CONFIG = """
subtasks:
  - {score: 20, type: sum, cases: [1, 2]}
  - {score: 40, type: min, cases: [2, 3]}
  - {score: 40, type: mul, cases: ['2', 3]}
inputFile: 'd#.in'
outputFile: 'd#.ans'
"""
JUDGE = "specialJudge: {language: cpp, fileName: j.cpp}\n"


def folder_with(tmp_path, config, files):
    return write(tmp_path, pairs("d1", "d2", "d3") | {"data.yml": CONFIG + config} | files)


def test_subtasks_add_take_the_worst_or_multiply(tmp_path):
    header = "extraSourceFiles: [{language: cpp11, files: [{name: lib.txt, dest: lib.h}]}]"
    problem = read_problem(folder_with(tmp_path, JUDGE + header, {"j.cpp": "", "lib.txt": ""}))
    assert [score_of(problem, shares) for shares in ({}, {"d3": 0}, {"d2": 0.5, "d3": 0.5})] == [
        100,
        20,
        15 + 20 + 10,
    ]
    assert (problem.checker.protocol, problem.timing.stated) == (Protocol.SYZOJ, False)
    assert [file.name for file in problem.settings_for("cpp").files] == ["lib.h"]


@pytest.mark.parametrize(("header", "protocol"), [("", Protocol.HYDRO), ('"user_out"', Protocol.SYZOJ)])
def test_a_testlib_checker_is_called_as_its_header_expects(tmp_path, header, protocol):
    files = {"j.cpp": '#include "testlib.h"', "testlib.h": header}
    assert read_problem(folder_with(tmp_path, JUDGE, files)).checker.protocol is protocol


@pytest.mark.parametrize(
    ("config", "files", "words"),
    [
        (JUDGE, {"j.cpp": 'fopen("code", "r")'}, "j.cpp"),
        ("", {"spj_cpp.cpp": ""}, "spj_cpp.cpp"),
        ("dependencies: [1]", {}, "dependencies"),
    ],
)
def test_what_cannot_be_followed_is_refused(tmp_path, config, files, words):
    assert words in str(refusal(folder_with(tmp_path, config, files)))
