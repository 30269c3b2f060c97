"""Kinds of task, and the protocols of the jury's programs."""

import io
import zipfile
from dataclasses import replace
from fractions import Fraction

import pytest

from mojlib.grading import problem as model
from mojlib.grading.job import Job
from mojlib.grading.problem import Aggregation, Checker, Group, LanguageSettings, Limits, Program, Protocol
from tests.grading import kit

HEAD = "import os, sys\nread = lambda n: open(sys.argv[n]).read().strip()\n"
SLOW = "while input(): print(sum(range(10**5)), flush=True)"  # an interactor that counts no queries
FIVE_POINTS = {"each": {"points": Fraction(5)}, "points": Fraction(5), "scoring": Group("all", ("1",))}


def checked(folder, protocol, body, **fields):
    return kit.problem(folder, checker=kit.referee(folder, protocol, HEAD + body, **fields), **FIVE_POINTS)


@pytest.mark.parametrize(
    ("protocol", "body"),
    [
        (Protocol.KATTIS, "assert read(1) == '21'; sys.exit(42 if input() == read(2) else 43)"),
        (Protocol.TESTLIB, "assert read(1) == '21' and read(3) == '42'; sys.exit(read(2) != '42')"),
        (Protocol.HUSTOJ, "assert read(1) == '21' and read(2) == '42'; sys.exit(read(3) != '42')"),
        (Protocol.QDUOJ, "sys.exit(int(read(2)) != 2 * int(read(1)))"),
        (Protocol.SYZOJ, "print(100 * (int(open('user_out').read()) == int(open('answer').read())))"),
        (Protocol.UOJ, "sys.stderr.write('ok' if read(2) == read(3) else 'wrong answer')"),
        (Protocol.MOJ, "assert read(3) == '21' and read(2) == '42'; sys.exit(4 if read(1) == '42' else 6)"),
        (
            Protocol.ARBITER,
            "assert read(1) == '21' and read(3) == '42'\n"
            "print('note', 10 * (read(2) == '42'), sep='\\n', file=open('/tmp/_eval.score', 'w')); sys.exit(1)",
        ),
        (
            Protocol.LEMON,
            "assert read(3) == '42'; open(sys.argv[5], 'w').write(sys.argv[4] * (read(2) == '42') or '0')",
        ),
    ],
)
def test_each_protocol_passes_its_files_in_its_order(grade, tmp_path, protocol, body):
    problem = checked(tmp_path, protocol, body)
    results = [grade(problem, source) for source in (kit.TWICE, "print(41)")]
    assert [(result.verdict, result.score) for result in results] == [("AC", 5), ("WA", 0)]


@pytest.mark.parametrize(
    ("protocol", "body", "verdict", "score", "words"),
    [
        (Protocol.KATTIS, "open(sys.argv[3] + 'score.txt', 'w').write('2.5'); sys.exit(42)", "WA", 2.5, ""),
        (Protocol.KATTIS, "open(sys.argv[3] + '/score_multiplier.txt', 'w').write('.2'); sys.exit(42)", "WA", 1, ""),
        (Protocol.KATTIS, "open(sys.argv[3] + 'judgemessage.txt', 'w').write('odd'); sys.exit(43)", "WA", 0, "odd"),
        (Protocol.KATTIS, "open(sys.argv[3] + 'score.txt', 'w').write('100'); sys.exit(42)", "JE", 0, "100"),
        (Protocol.KATTIS, "open(sys.argv[3] + 'score.txt', 'w').write('nan'); sys.exit(42)", "JE", 0, "nan"),
        (Protocol.KATTIS, "sys.exit(0)", "JE", 0, "exit code 0"),
        (Protocol.KATTIS, "os.abort()", "JE", 0, "signal 6"),
        (Protocol.KATTIS, "while True: pass", "JE", 0, "CPU time"),
        (Protocol.KATTIS, "not python", "JE", 0, "NameError"),
        (Protocol.KATTIS, "not even python", "JE", 0, "does not compile"),
        (Protocol.TESTLIB, "sys.stderr.write('points 3.5 close'); sys.exit(7)", "WA", 3.5, "close"),
        (Protocol.TESTLIB, "sys.stderr.write('points 2')", "WA", 2, ""),
        (Protocol.TESTLIB_SHARE, "sys.stderr.write('points 0.4'); sys.exit(7)", "WA", 2, ""),
        (Protocol.HYDRO, "sys.stderr.write('points 40'); sys.exit(7)", "WA", 2, ""),
        (Protocol.UOJ, "sys.stderr.write('points 0.399')", "WA", 2, ""),
        (Protocol.TESTLIB, "sys.stderr.write('points 5'); sys.exit(7)", "AC", 5, ""),
        (Protocol.TESTLIB, "sys.stderr.write('partially correct (40) half'); sys.exit(40)", "WA", 2, "half"),
        (Protocol.TESTLIB, "sys.stderr.write('wrong output format'); sys.exit(2)", "WA", 0, "format"),
        (Protocol.TESTLIB, "sys.stderr.write('FAIL bad answer'); sys.exit(3)", "JE", 0, "bad answer"),
        (Protocol.TESTLIB, "sys.exit('partially correct (100)\\nwrong answer in the above')", "WA", 0, "above"),
        (Protocol.TESTLIB, "sys.exit('wrong answer on this:\\npartially correct (999)')", "WA", 0, "this"),
        (Protocol.TESTLIB, "sys.stderr.write('points 5\\npoints 1 so far'); sys.exit(7)", "WA", 1, "so far"),
        (Protocol.TESTLIB, "sys.stderr.write('points 2 by case:\\nok 1'); sys.exit(7)", "WA", 2, "by case"),
        (Protocol.MOJ, "sys.exit(5)", "AC", 5, ""),
        (Protocol.ARBITER, "open('/tmp/_eval.score', 'w', -1, 'gbk').write('部分正确\\n2.5')", "WA", 1.25, "正确"),
        (Protocol.ARBITER, "open('/tmp/_eval.score', 'w').write('too good\\n100')", "JE", 0, "1000%"),
        (Protocol.ARBITER, "", "JE", 0, "_eval.score"),
        (Protocol.LEMON, "open(sys.argv[5], 'w').write('3'); open(sys.argv[6], 'w').write('fair')", "WA", 3, "fair"),
    ],
)  # fmt: skip
def test_what_a_checker_says(grade, tmp_path, protocol, body, verdict, score, words):
    result = grade(checked(tmp_path, protocol, body, limits=Limits(0.5, 256)), kit.TWICE, partial_scores=True)
    assert (result.verdict, result.score) == (verdict, score), result
    assert words in kit.log(result)


def test_arbiter_checkers_each_have_their_own_score_file(grade, tmp_path):
    body = "import time; open('/tmp/_eval.score', 'x').write('\\n' + read(3)); time.sleep(0.1)"
    checker = kit.referee(tmp_path, Protocol.ARBITER, HEAD + body)
    problem = kit.problem(tmp_path, [("0", str(score)) for score in range(1, 7)], checker=checker)
    result = grade(problem, kit.TWICE, partial_scores=True)
    assert [test.share * 10 for test in result.tests] == [1, 2, 3, 4, 5, 6]


@pytest.mark.parametrize(
    "files",
    [
        {"compare.sh": 'diff -q "$1" "$2" | awk "{ exit 1 }" && exit 4\r\nexit 6\r\n'},
        {"run": '#!/bin/sh\ncmp "$1" "$2" && exit 4 || exit 6\n'},
        {"build": "#!/bin/sh\ncp script run\n", "script": '#!/bin/sh\ncmp "$1" "$2" && exit 4 || exit 6\n'},
    ],
)
def test_a_checker_may_be_a_script(grade, tmp_path, files):
    program = Program("jury", tuple(kit.file(tmp_path, name, text) for name, text in files.items()))
    problem = kit.problem(tmp_path, checker=Checker(program, Protocol.MOJ))
    assert [grade(problem, source).verdict for source in (kit.TWICE, "print(41)")] == ["AC", "WA"]


def test_a_checkers_run_script_may_be_saved_on_windows(grade, tmp_path):
    checker = kit.referee(tmp_path, Protocol.KATTIS, "#!/bin/sh\r\nexit 42\r\n", "run")
    assert grade(kit.problem(tmp_path, checker=checker), kit.TWICE).verdict == "AC"


def test_a_submission_never_sees_what_the_checker_saw(grade, tmp_path):
    checker = kit.referee(tmp_path, Protocol.KATTIS, "raise SystemExit(42 if input() == '[]' else 43)")
    problem = kit.problem(tmp_path, [(str(n), "secret") for n in range(4)], checker=checker)
    source = (  # tools that are installed under /tmp appear there as read-only mounts
        "import os; left = [name for name in os.listdir('/tmp') if not os.path.ismount('/tmp/' + name)]\n"
        "print(left + [name for name in os.listdir('/program') if 'jury' in name])"
    )
    result = grade(problem, source)
    assert result.verdict == "AC", result.difference


@pytest.mark.parametrize(
    ("source", "verdict", "words"),
    [
        ("print(2 * int(open('task.in').read()), file=open('task.out', 'w'))", "AC", ""),
        ("print(42)", "WA", "task.out"),
        ("input()", "RE", "EOFError"),
        ("open('task.out', 'w').write('4' * (9 << 20))", "OLE", ""),
    ],
)
def test_file_input_and_output(grade, tmp_path, source, verdict, words):
    result = grade(kit.problem(tmp_path, input_file="task.in", output_file="task.out"), source)
    assert result.verdict == verdict
    assert words in kit.log(result)


TWO_PASSES = """
first = not os.path.exists(sys.argv[3] + 'seen')
open(sys.argv[3] + 'seen', 'w')
said = input()
if first or said == 'again':
    open(sys.argv[3] + 'nextpass.in', 'w').write(said)
sys.exit(42 if first or said in ('again', '84') else 43)
"""


@pytest.mark.parametrize("role", ["checker", "interactor"])
@pytest.mark.parametrize(
    ("source", "verdict"),
    [
        (kit.TWICE, "AC"),
        ("import os; print(84 if os.path.exists('note') else 1); open('note', 'w')", "WA"),
        ("print('again')", "JE"),
    ],
)
def test_multi_pass(grade, tmp_path, role, source, verdict):
    jury = kit.referee(tmp_path, Protocol.KATTIS, HEAD + "print(read(1), flush=True)" + TWO_PASSES)
    assert grade(kit.problem(tmp_path, max_passes=2, **{role: jury}), source).verdict == verdict


def test_a_testlib_interactors_file_goes_to_the_checker(grade, tmp_path):
    interactor = kit.referee(
        tmp_path, Protocol.TESTLIB, HEAD + "open(sys.argv[2], 'w').write(input(read(1) + '\\n'))"
    )
    checker = kit.referee(tmp_path, Protocol.TESTLIB, HEAD + "sys.exit(read(2) != read(3))", "check.py")
    problem = kit.problem(tmp_path, interactor=interactor, checker=checker)
    assert [grade(problem, source).verdict for source in (kit.TWICE, "print(41)")] == ["AC", "WA"]


@pytest.mark.parametrize(
    ("protocol", "body", "source", "verdict"),
    [
        (Protocol.MOJ, "print('log\\n' + ('WRONG', '1')[input('21\\n') == '42'], file=sys.stderr)", kit.TWICE, "AC"),
        (Protocol.MOJ, "input(); print('log\\nWRONG guess', file=sys.stderr)", "print(1)", "WA"),
        (Protocol.KATTIS, "print(21, flush=True); os.close(1); input(); os._exit(42)", "print(open(0).read())", "AC"),
        (Protocol.KATTIS, "print('x' * 10**6); sys.exit(42)", "pass", "AC"),
        (Protocol.KATTIS, "input()", "while True: print(end='1' * 10**5)", "OLE"),
        (Protocol.KATTIS, "while input() != '!': pass", "while True: print('?', '1' * 10**4)", "OLE"),
        (Protocol.KATTIS, "while True: pass", "while True: print(end='1' * 10**5)", "OLE"),
        (Protocol.KATTIS, "while True: pass", "print('1' * 10**6)", "JE"),
        (Protocol.KATTIS, "input()\nwhile True: pass", "print(1, flush=True); input()", "JE"),
        (Protocol.KATTIS, SLOW, "while True: print('1\\n' * 10**4)", "OLE"),
        (Protocol.KATTIS, SLOW, "while True: print(1, flush=True); input(); sum(range(10**6))", "TLE"),
        (Protocol.KATTIS, "while True: pass", "print('1' * 10**6)\nwhile True: pass", "TLE"),
        (Protocol.KATTIS, "os.abort()", kit.TWICE, "JE"),
        (Protocol.KATTIS, "while True: pass", kit.TWICE, "JE"),
    ],
)  # fmt: skip
def test_interactors(grade, tmp_path, protocol, body, source, verdict):
    interactor = kit.referee(tmp_path, protocol, HEAD + body, limits=Limits(0.5, 256))
    assert grade(kit.problem(tmp_path, interactor=interactor), source).verdict == verdict


@pytest.mark.parametrize(
    ("body", "source"),
    [
        (
            "for _ in range(20):\n    input(); end = time.process_time() + 0.1\n"
            "    while time.process_time() < end: pass\n    print('no', flush=True)\nsys.exit(42)",
            "for guess in range(20): print(guess, flush=True); input()",
        ),
        ("while True: read(1)", "print(1, flush=True); input()"),
        ("while True: pass", "import sys\nwhile sys.stdout.write('1' * 10**5) and sys.stdin.read(1) != '=': pass"),
    ],
    ids=["slow to answer", "rereads its own file", "never answers a long query"],
)  # fmt: skip
def test_a_sound_submission_is_not_blamed_when_the_interactor_runs_out_of_time(grade, tmp_path, body, source):
    interactor = kit.referee(tmp_path, Protocol.KATTIS, f"import time\n{HEAD}{body}", limits=Limits(0.3, 256))
    assert grade(kit.problem(tmp_path, limits=Limits(0.3), interactor=interactor), source).verdict == "JE"


def test_a_slow_interactor_costs_the_submission_nothing(grade, tmp_path):
    body = (
        "import time\nwhile time.process_time() < 1.7: pass\nsys.exit(42 if input('21\\n') == '42' else 43)"
    )
    interactor = kit.referee(tmp_path, Protocol.KATTIS, HEAD + body)
    assert grade(kit.problem(tmp_path, limits=Limits(0.15), interactor=interactor), kit.TWICE).verdict == "AC"


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("filename", "source", "verdict", "score"),
    [
        ("all.zip", zipped({"out/1.OUT": "1", "2.out": "2"}), "AC", 100),
        ("all.zip", zipped({"2.out": "2"}), "WA", 50),
        ("all.zip", zipped({"1.out": "1", "2.out": " " * (9 << 20)}), "OLE", 50),
        ("all.zip", zipped({"1.out": "1"})[:40], "CE", 0),
        ("2.out", b"2\n", "WA", 50),
    ],
    ids=["whole", "part", "bomb", "broken", "single"],
)
def test_answer_only(grader, tmp_path, filename, source, verdict, score):
    problem = kit.problem(tmp_path, [("", "1"), ("", "2")], answer_only=True)
    problem = replace(
        problem, tests=tuple(replace(test, output_name=f"{test.name}.out") for test in problem.tests)
    )
    result = grader.submit(Job(problem, "", filename, source, partial_scores=True)).result()
    assert (result.verdict, result.score) == (verdict, score)


@pytest.mark.parametrize(
    ("filename", "source", "files", "main_file"),
    [
        (
            "source.c",
            "#include <twice.h>\nint twice(int n) { return 2 * n; }",
            {
                "twice.h": "int twice(int);",
                "grader.c": '#include <stdio.h>\n#include "twice.h"\nint main() { printf("%d", twice(21)); }',
            },
            "",
        ),
        ("source.py", "twice = lambda n: 2 * n", {"driver.py": "import source; print(source.twice(21))"}, "driver.py"),
        (
            "source.java",
            "public class Twice { static int of(int n) { return 2 * n; } public static void main(String[] a) {} }",
            {"Driver.java": "class Driver { public static void main(String[] a) { System.out.print(Twice.of(21)); } }"},
            "Driver.java",
        ),
    ],
    ids=["c", "python", "java"],
)  # fmt: skip
def test_a_source_is_linked_with_the_jurys_grader(grade, tmp_path, filename, source, files, main_file):
    beside = tuple(kit.file(tmp_path, name, text) for name, text in files.items())
    problem = kit.problem(
        tmp_path, language_settings=(LanguageSettings("*", files=beside, main_file=main_file),)
    )
    assert grade(problem, source, filename).verdict == "AC"


def test_a_driver_that_forks_still_carries_nothing_between_tests(grade, tmp_path):
    source = """
import os
print(42 if os.access('/program/main.py', os.W_OK) == 0 else 0, flush=True)
os.fork() or os.chmod('/program/main.py', 0o777)
"""
    cases = [(str(n), "42") for n in range(4)]
    problem = kit.problem(tmp_path, cases, language_settings=(LanguageSettings("*", forks=True),))
    assert grade(problem, source + "os.wait() if os.getppid() == 1 else 0").verdict == "AC"


def test_a_custom_grader_gives_the_score(grade, tmp_path):
    source = "import sys; print('AC', int(sys.argv[1]) * sys.stdin.read().count('AC'))"
    problem = kit.problem(
        tmp_path,
        [("1", "2"), ("2", "5"), ("3", "6")],
        scoring=Group("all", ("1", "2", "3"), Aggregation.CUSTOM, grader_arguments=("7",)),
        custom_grader=Program("grader", (kit.file(tmp_path, "grader.py", source),)),
    )
    assert grade(problem, kit.TWICE, partial_scores=True).score == 14


def test_an_input_validator_runs_as_a_job(grade, tmp_path):
    each = {"arguments": ("--most", "30"), "files": (kit.file(tmp_path, "least.txt", "10"),)}
    cases, anything = [("21", ""), ("31", "")], model.Comparison(model.Mode.ANYTHING)
    problem = kit.problem(tmp_path, cases, each=each, exit_code=42, comparison=anything)
    source = (
        "import sys; sys.exit(42 if int(open('least.txt').read()) < int(input()) < int(sys.argv[2]) else 43)"
    )
    assert [test.verdict for test in grade(problem, source, partial_scores=True).tests] == ["AC", "RE"]


@pytest.mark.parametrize(
    ("protocol", "body"),
    [
        (
            Protocol.SYZOJ,
            "print(21, flush=True); print(100 if input() == '42' else -1, file=open('score.txt', 'w'))",
        ),
        (
            Protocol.UOJ,
            "print(read(1), flush=True); sys.stderr.write('ok' if read(2) == read(3) else 'wrong')",
        ),
    ],
)
def test_the_interactors_of_syzoj_and_uoj(grade, tmp_path, protocol, body):
    problem = kit.problem(tmp_path, interactor=kit.referee(tmp_path, protocol, HEAD + body))
    assert [grade(problem, source).verdict for source in (kit.TWICE, "print(41)")] == ["AC", "WA"]
