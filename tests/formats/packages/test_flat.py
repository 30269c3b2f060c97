import pytest

from mojlib.formats import find_problems, read_problem
from mojlib.grading.problem import Mode, Protocol
from tests.formats.samples import names, pairs, refusal, under, write, zipped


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


@pytest.mark.parametrize(
    ("input", "answer"),
    [("input{}.txt", "output{}.txt"), ("tests/I.{}", "tests/O.{}"), ("input/{}.in", "output/{}.out")],
)
def test_tests_are_paired_by_their_words_as_loose_files_are(tmp_path, input, answer):
    files = {side.format(number): f"{side} {number}" for side in (input, answer) for number in (10, 2)}
    write(tmp_path, {"notes/input.txt": "", "notes/output.txt": ""})
    [found] = find_problems(write(tmp_path / "sum", files | {"enunciado.md": "# Soma"}).parent)
    problem = read_problem(found)
    assert (problem.title, [test.answer.read_text() for test in problem.tests]) == (
        "Soma",
        [f"{answer} 2", f"{answer} 10"],
    )
    assert refusal(write(found, {input.format(3): ""})).code == "missing_answer"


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


def test_a_testlib_checker_is_used_with_the_contests_header(tmp_path):
    contest = write(tmp_path / "day", under("a", pairs("1") | {"chk.cpp": '#include "testlib.h"'}))
    write(contest, {"testlib.h": ""})
    checker = read_problem(contest / "a").checker
    assert (checker.protocol, [file.name for file in checker.program.files]) == (
        Protocol.TESTLIB,
        ["chk.cpp", "testlib.h"],
    )


CHECKER = '#include "testlib.h"\nint main(int n, char** a) { registerTestlibCmd(n, a); }'


@pytest.mark.parametrize(
    ("tests", "others"),
    [
        (["sample1", "big/deep/1"], {}),
        (["tests/samples/1", "tests/subtask1/1", "tests/subtask2/1"], {}),
        (["easy/1", "hard/1"], {"statement.md": ""}),
    ],
)
def test_tests_in_subfolders_belong_to_the_problem(tmp_path, tests, others):
    problem = read_problem(write(tmp_path, pairs(*tests) | others))
    assert [(test.name, test.sample) for test in problem.tests] == [
        (name, "sample" in name) for name in tests
    ]


def test_problems_beside_a_shared_checker_stay_apart(tmp_path):
    assert len(find_problems(write(tmp_path, pairs("A/1", "B/1") | {"check.sh": ""}))) == 2


@pytest.mark.parametrize(
    ("name", "source", "protocol"),
    [
        ("testdata/checker.cpp", CHECKER, Protocol.TESTLIB),
        ("files/is_tree.cc", CHECKER, Protocol.TESTLIB),
        ("std/chk.cpp", CHECKER + "// quitp(0.5)", Protocol.TESTLIB_SHARE),
        ("chk.cpp", CHECKER + "// quitp(7)", Protocol.TESTLIB),
        ("spj_cpp.cpp", CHECKER, Protocol.TESTLIB),
        ("spj_python3.py", "open('user_out')", Protocol.SYZOJ),
    ],
)
def test_a_checker_is_known_by_what_it_holds(tmp_path, name, source, protocol):
    checker = read_problem(write(tmp_path, pairs("1") | {name: source, "testlib.h": ""})).checker
    assert (checker.program.name, checker.protocol) == (name.rpartition("/")[2], protocol)


def test_zipped_tests_are_not_judged_without_the_checker_beside_them(tmp_path):
    zipped(write(tmp_path, {"checker.cpp": CHECKER, "testlib.h": ""}) / "data.zip", pairs("1"))
    assert refusal(tmp_path).code == "no_tests"


def test_the_header_is_found_beside_a_zip_of_zips(tmp_path):
    inner = zipped(tmp_path / "a.zip", pairs("1") | {"chk.cpp": CHECKER})
    day = write(tmp_path / "day", {"testlib.h": "header"})
    checker = read_problem(zipped(day / "all.zip", {"a.zip": inner.read_bytes()})).checker
    assert checker.program.files[1].path.read_text() == "header"


@pytest.mark.parametrize(
    ("files", "code", "named"),
    [
        ({"2.ans": ""}, "missing_input", "2.ans"),
        ({"checker.py": ""}, "unknown_checker", "checker.py"),
        ({"tools/validator.py": ""}, "unknown_checker", "validator.py"),
        ({"spj": b"\x7fELF"}, "unknown_checker", "spj"),
        ({"x.cpp": 'fopen(argv[3], "r")'}, "unknown_checker", "x.cpp"),
        ({"grader.cpp": ""}, "unsupported_file", "grader.cpp"),
        ({"chk.cpp": CHECKER, "checker.cpp": CHECKER + " "}, "several_checkers", "chk.cpp"),
        ({"old/chk.cpp": CHECKER}, "unused_file", "old/chk.cpp"),
        (pairs("old/1"), "unused_file", "old/1.in"),
        (pairs("B/1"), "unused_file", "B/1.in"),
        ({"input2.txt": "", "output2.txt": ""}, "unused_file", "input2.txt"),
        ({"init.yml": ""}, "unused_file", "init.yml"),
        ({"problem.yaml": "validation: custom"}, "unsupported_setting", "validation"),
    ],
)
def test_what_could_change_a_verdict_is_refused_by_name(tmp_path, files, code, named):
    refused = refusal(write(tmp_path, pairs("1") | files))
    assert (refused.code, named in str(refused)) == (code, True)


def test_an_authors_clutter_changes_nothing(tmp_path):
    clutter = (
        "README.md",
        "std.cpp",
        "std.exe",
        "gen.py",
        "Makefile",
        "ideas.txt",
        "sol/1.out",
        "1.out",
        "data.zip",
    )
    files = dict.fromkeys(clutter, "") | {"a.out": b"\x7fELF", "validator.cpp": "registerValidation();"}
    problem = read_problem(write(tmp_path, pairs("1") | files))
    assert (names(problem), problem.checker, problem.notes) == (["1"], None, ())


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("checker/main.py", ""),
        ("output_validators/exact/exact.py", ""),
        ("general_checker.py", ""),
        ("SpecialJudge.java", ""),
        ("tester.py", "given, output, answer = sys.argv[1:]"),
        ("marks.py", "Path(sys.argv[2]).read_text()"),
    ],
)
def test_a_checker_is_told_by_its_folder_or_its_arguments(tmp_path, name, source):
    assert f"{name} looks like a checker" in str(refusal(write(tmp_path, pairs("1") | {name: source})))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_input_loses_its_byte_order_mark(tmp_path, encoding):
    (test,) = read_problem(write(tmp_path, {"1.in": "1 é\r\n".encode(encoding), "1.out": ""})).tests
    assert test.input.read_bytes() == "1 é\r\n".encode()
