import pytest

from mojlib.formats import read_problem
from mojlib.grading.problem import Limits, Mode, Protocol
from tests.formats.samples import names, pairs, refusal, score_of, under, write

SUBTASKS = """
time: 2s
memory: 1g
subtasks:
  - {id: 3, score: 50, if: [1], cases: [{input: 1.in, output: 1.ans}, {input: 4.in, output: 4.ans, time: 500}]}
  - {id: 1, score: 25, type: sum, cases: [{input: 1.in, output: 1.ans}, {input: 2.in, output: 2.ans}]}
  - {id: 2, type: max, memory: 64m, cases: [{input: 2.in, output: 2.ans}, {input: 3.in, output: 3.ans}]}
"""


def folder_with(tmp_path, config, files=None):
    return write(tmp_path, pairs("1", "2", "3", "4") | {"config.yaml": config} | (files or {}))


@pytest.mark.parametrize(
    ("shares", "score"), [({}, 100), ({"2": 0}, 12 + 25), ({"2": 0, "3": 0}, 12), ({"4": 0.33}, 50 + 16)]
)
def test_subtasks_score_by_their_type_and_dependencies(tmp_path, shares, score):
    assert score_of(read_problem(folder_with(tmp_path, SUBTASKS)), shares) == score


def test_a_case_or_subtask_has_limits_of_its_own(tmp_path):
    problem = read_problem(folder_with(tmp_path, SUBTASKS))
    limits = {test.name: problem.limits_for("c", test) for test in problem.tests}
    assert (limits["1"], limits["3"], limits["4"]) == (Limits(2, 1024), Limits(2, 64), Limits(0.5, 1024))


def test_an_export_has_a_statement_tags_and_subtasks_by_file_name(tmp_path):
    files = {
        "problem.yaml": "title: 求和\ntag: [前缀和, 入门]\nnSubmit: 3",
        "problem_zh.md": "![](file://a.png?type=additional_file)",
        "problem_en.md": "@[pdf](file://en.pdf)",
        "problem_solution.md": "",
        **under("additional_file", {"a.png": "", "en.pdf": ""}),
        **under("testdata", pairs("s1_1", "s1_2", "s2_1", "sample")),
    }
    problem = read_problem(write(tmp_path, files))
    assert (problem.title, problem.tags, names(problem)) == (
        "求和",
        ("前缀和", "入门"),
        ["s1_1", "s1_2", "s2_1"],
    )
    assert score_of(problem, {"s1_2": 0}) == 50
    english, chinese = problem.statements
    assert (english.file.name, chinese.language, chinese.file.path.read_text()) == (
        "en.pdf",
        "zh",
        "![](a.png)",
    )
    assert [asset.name for asset in chinese.assets] == ["a.png"]


def test_files_languages_and_the_jurys_programs(tmp_path):
    config = "filename: sum\nlangs: [cc.cc14, java]\ntime_limit_rate: {java: 2}\nchecker_type: hustoj\nchecker: j.c"
    problem = read_problem(folder_with(tmp_path / "a", config, {"j.c": ""}))
    assert (problem.input_file, problem.output_file, problem.checker.protocol) == (
        "sum.in",
        "sum.out",
        Protocol.HUSTOJ,
    )
    assert (problem.allowed_languages, problem.limits_for("java").cpu_seconds) == (("cpp", "java"), 2)
    problem = read_problem(
        folder_with(tmp_path / "b", "type: interactive\ninteractor: {file: i.cc}", {"i.cc": ""})
    )
    assert (problem.interactor.program.name, problem.checker) == ("i.cc", None)
    problem = read_problem(folder_with(tmp_path / "c", "checker_type: testlib\nchecker: rcmp4"))
    assert (problem.comparison.mode, problem.comparison.relative_tolerance) == (Mode.TOKENS, 1e-4)


@pytest.mark.parametrize(
    ("config", "files", "words"),
    [
        ("type: communication", {}, "type"),
        ("time: 1s\nmulti_pass: 2", {}, "multi_pass"),
        ("time: soon", {}, "soon"),
        ("time: 1s\nuser_extra_files: [compile.sh]", {"compile.sh": ""}, "user_extra_files"),
        ("time: 1s", {"chk.cc": "registerTestlibCmd"}, "chk.cc"),
        ("time: 1s", {"5.in": ""}, "5.in has no answer"),
        ("checker_type: testlib\nchecker: uncmp", {}, "uncmp"),
        (SUBTASKS.replace("if: [1]", "if: [9]"), {}, "9"),
    ],
)
def test_what_cannot_be_followed_is_refused(tmp_path, config, files, words):
    assert words in str(refusal(folder_with(tmp_path, config, files)))


@pytest.mark.parametrize("lost", [pairs("big"), pairs("more/5"), {"checker.py": "import sys"}])
def test_a_test_or_checker_that_no_setting_names_is_not_dropped(tmp_path, lost):
    assert next(iter(lost)) in str(refusal(folder_with(tmp_path, "time: 1s", lost | pairs("sample"))))


@pytest.mark.parametrize(("config", "languages"), [("langs: [java]", ("java",)), ("\n", ())])
def test_settings_may_say_little(tmp_path, config, languages):
    assert read_problem(folder_with(tmp_path, config)).allowed_languages == languages
