import pytest

from mojlib.formats import read_problem
from mojlib.grading.problem import Limits, Mode, Protocol
from mojlib.grading.scoring_groups import subtasks
from tests.formats.samples import names, refusal, write

XML = """<?xml version="1.0" encoding="utf-8" standalone="no"?>
<problem short-name="sum">
  <names><name language="russian" value="Сумма"/></names>
  <statements>
    <statement language="russian" path="statements/russian/problem.tex" type="application/x-tex"/>
    <statement language="russian" path="statements/.html/russian/problem.html" type="text/html"/>
  </statements>
  <tutorials><tutorial language="russian" path="statements/russian/tutorial.tex"/></tutorials>
  <judging input-file="sum.in" output-file="stdout">
    <testset name="pretests"/>
    <testset name="tests">
      <time-limit>1500</time-limit><memory-limit>134217728</memory-limit><test-count>3</test-count>
      <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
      <tests><test sample="true"/><test/><test/></tests>
    </testset>
  </judging>
  <files><resources><file path="files/testlib.h" type="h.g++"/></resources></files>
  <assets>
    <checker name="own" type="testlib"><source path="files/check.cpp"/></checker>
    <validators><validator><source path="files/check.cpp"/></validator></validators>
    <solutions>
      <solution tag="main"><source path="solutions/a.cpp"/></solution>
      <solution tag="time-limit-exceeded"><source path="solutions/b.cpp"/></solution>
      <solution tag="do-not-run"><source path="solutions/b.cpp"/></solution>
    </solutions>
  </assets>
</problem>"""
FILES = (
    *(f"tests/0{number}{suffix}" for number in (1, 2, 3) for suffix in ("", ".a")),
    *("files/testlib.h", "files/check.cpp", "files/grader.cpp", "solutions/a.cpp", "solutions/b.cpp"),
    *("statements/russian/problem.tex", "statements/.html/russian/problem.html"),
    "statements/russian/tutorial.tex",
)


def package(folder, old="", new="", more=None):
    assert old in XML
    return write(folder, dict.fromkeys(FILES, "") | {"problem.xml": XML.replace(old, new)} | (more or {}))


def test_a_full_package(tmp_path):
    problem = read_problem(package(tmp_path))
    assert (problem.name, problem.title, problem.limits) == ("sum", "Сумма", Limits(1.5, 128))
    assert (names(problem), problem.input_file, problem.output_file) == (["1", "2", "3"], "sum.in", "")
    assert [test.sample for test in problem.tests] == [True, False, False]
    assert problem.checker.protocol is Protocol.TESTLIB
    assert [file.name for file in problem.checker.program.files] == ["check.cpp", "testlib.h"]
    assert [(one.file.name, one.language) for one in problem.statements] == [("problem.tex", "ru")]
    assert [(one.file.name, one.language) for one in problem.editorials] == [("tutorial.tex", "ru")]
    assert [one.claims[0].required for one in problem.solutions] == [(), ("TLE",)]
    assert problem.notes == ("The test set pretests is left out.",)


def test_points_as_percentages_and_tags(tmp_path):
    percent = '<tags><tag value="dp"/></tags><judging treat-points-from-checker-as-percent="true"'
    problem = read_problem(package(tmp_path, "<judging", percent))
    assert (problem.checker.protocol, problem.tags) == (Protocol.TESTLIB_PERCENT, ("dp",))


def test_the_stock_token_checker_needs_no_process(tmp_path):
    problem = read_problem(package(tmp_path, 'name="own"', 'name="std::wcmp.cpp"'))
    assert (problem.checker, problem.comparison.mode, problem.comparison.case_sensitive) == (
        None,
        Mode.TOKENS,
        True,
    )


def test_groups_run_after_those_they_depend_on(tmp_path):
    groups = """<test group="0" points="0.0"/><test group="2" points="60.0"/><test group="1" points="40.0"/></tests>
      <groups>
        <group name="1" points-policy="each-test"/>
        <group name="2" points-policy="complete-group"><dependencies><dependency group="1"/></dependencies></group>
      </groups>"""
    problem = read_problem(package(tmp_path, '<test sample="true"/><test/><test/></tests>', groups))
    assert [(group.name, group.aggregation, group.requires) for group in subtasks(problem)] == [
        ("1", "sum", ()),
        ("2", "all_or_nothing", ("1",)),
    ]
    assert (problem.points, problem.tests[1].validator_arguments) == (
        100,
        (("--testset", "tests", "--group", "2"),),
    )


def test_an_interactive_sample_is_shown_only_as_the_statement_has_it(tmp_path):
    interactor = ("<assets>", '<assets><interactor><source path="files/check.cpp"/></interactor>')
    assert not read_problem(package(tmp_path / "a", *interactor)).tests[0].sample
    shown = {"statements/russian/example.01": "asked", "statements/russian/example.01.a": "answered"}
    test = read_problem(package(tmp_path / "b", *interactor, shown)).tests[0]
    assert (test.sample, test.shown_input.read_text(), test.shown_answer.read_text()) == (
        True,
        "asked",
        "answered",
    )


def test_a_grader_is_compiled_with_solutions(tmp_path):
    grader = (
        '<file for-types="cpp.*" path="files/grader.cpp"><assets><asset name="solution"/></assets></file>'
    )
    problem = read_problem(package(tmp_path, "<resources>", f"<resources>{grader}"))
    assert [file.name for file in problem.settings_for("cpp").files] == ["grader.cpp"]
    assert problem.settings_for("java").files == ()


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("<test-count>3", "<test-count>4", "full package"),
        ("</problem>", "", "problem.xml cannot be read"),
        ("<time-limit>1500", "<time-limit>", "time-limit cannot be"),
        ("tests/%02d<", "tests/%s%s<", "input-path-pattern cannot be"),
        ("files/check.cpp", "../../outside.cpp", "outside the contest's folder"),
        ('input-file="sum.in"', 'input-file="../x"', "input-file cannot be"),
        ("<judging", '<judging run-count="2"', "twice"),
        ("<judging", '<judging mode="odd"', "setting mode"),
        ('name="pretests"/>', 'name="extra"><test-count>2</test-count></testset>', "extra"),
    ],
)
def test_refusals(tmp_path, old, new, words):
    write(tmp_path, {"outside.cpp": ""})
    assert words in str(refusal(package(tmp_path / "contest" / "sum", old, new)))
