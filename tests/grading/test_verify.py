"""Whole packages, in the real sandbox. Solutions are C or CPython, and limits short, to keep it quick."""

import os
import threading
from dataclasses import replace

import pytest

from mojlib.formats import read_problem
from mojlib.grading.generate.additions import validate_input
from mojlib.grading.problem import Protocol
from mojlib.grading.verify import verify, with_time_limit
from mojlib.grading.verify.report import Level, State
from mojlib.priority import NICENESS
from tests.formats.samples import under, write
from tests.grading import kit
from tests.table import refusal_of

LANGUAGES = {"c", "python"}
DOUBLE = "print(2 * int(input()))"
SPIN = "while True: pass"
NEW = "problem_format_version: 2025-09\n"


def doubling(**numbers):
    files = {"statement/problem.md": "Double it."}
    for name, number in (numbers or {"sample/1": 1, "secret/2": 2, "secret/3": 3}).items():
        files |= {f"data/{name}.in": f"{number}\n", f"data/{name}.ans": f"{2 * number}\n"}
    return files


def by_input(**actions):
    """A solution that is right, except that on input n it does `actions[f"on{n}"]`."""
    lines = [f"if n == {name[2:]}:\n    {action}" for name, action in actions.items()]
    return "\n".join(["import time", "n = int(input())", *lines, "print(2 * n)"])


def burn(seconds):
    return f"while time.process_time() < {seconds}: pass"


@pytest.fixture
def check(tmp_path, grader):
    def check(settings, files, languages=LANGUAGES, **more):
        problem = read_problem(write(tmp_path / "double", {"problem.yaml": settings} | files))
        return verify(problem, grader, languages=languages, **more)

    return check


def states(report):
    return {row.name: row.state for row in report.solutions}


def codes(report):
    return [finding.code for finding in report.findings]


def test_true_labels_agree_and_progress_is_shown(check):
    solutions = {
        "submissions/accepted/a.py": DOUBLE,
        "submissions/accepted/b.hs": "",
        "submissions/accepted/c.py": "#!/usr/bin/env python2\nprint 2 * input()",
        "submissions/wrong_answer/d.py": by_input(on3="n = 0"),
        "submissions/run_time_error/e.py": by_input(on2="n = 0", on3="exit(1)"),
        "submissions/time_limit_exceeded/f.py": SPIN,
    }
    seen = []
    report = check("limits: {time_limit: 0.3}", doubling() | solutions, on_progress=seen.append)
    assert report.ok
    assert [(row.state, row.verdict) for row in report.solutions] == [
        ("agrees", "AC"),
        ("skipped", None),
        ("skipped", None),
        ("agrees", "WA"),
        ("agrees", "TLE"),
        ("agrees", "WA"),
    ]
    assert [test.verdict for test in report.solutions[3].tests] == ["AC", "WA", "RE"]
    assert (report.times.too_slow_was_stopped, report.times.fastest_too_slow > 0.6) == (True, True)
    assert seen[0].count(State.WAITING) == 5
    assert seen[-1].solutions == report.solutions


def test_false_labels_differ_and_say_why(check):
    solutions = {
        "submissions/accepted/a.py": by_input(on3="n = 0"),
        "submissions/accepted/b.py": "import nosuch",
        "submissions/accepted/c.c": "not C",
        "submissions/time_limit_exceeded/d.py": "print(0)",
        "submissions/wrong_answer/e.py": DOUBLE,
        "submissions/wrong_answer/f.py": "exit(1)",
    }
    report = check("limits: {time_limit: 2}", doubling() | solutions)
    assert (report.ok, set(states(report).values())) == (False, {"differs"})
    expected = [
        "WA on test secret/3. Line 1: expected '6'",
        "named 'nosuch'",
        "CE: ",
        "TLE on no test",
        "WA on no test",
        "RE on test sample/1",
    ]
    for row, words in zip(report.solutions, expected, strict=True):
        assert words in row.message


def test_the_gap_around_the_limit_is_measured(check):
    solutions = {
        "submissions/accepted/slow.py": by_input(on3=burn(0.5)),
        "submissions/time_limit_exceeded/barely.py": by_input(on2=burn(0.45)),
    }
    report = check(
        "limits: {time_limit: 0.3, time_multiplier: 3, time_safety_margin: 4}", doubling() | solutions
    )
    slow, barely = report.solutions
    assert (slow.state, barely.state, barely.verdict, barely.score) == ("differs", "agrees", "TLE", 0)
    assert "With more time it passes" in slow.message
    assert (report.times.proposed, report.times.too_slow_was_stopped) == (2, False)
    assert codes(report) == ["narrow_gap"]


def test_a_missing_limit_is_derived_and_then_applied(check, tmp_path, grader):
    solutions = {
        "submissions/accepted/a.py": by_input(on3=burn(0.26)),
        "submissions/accepted/opted_out.py": by_input(on3=burn(0.55)),
        "submissions/submissions.yaml": "accepted/opted_out.py: {use_for_time_limit: false}",
        "submissions/time_limit_exceeded/b.py": by_input(on3=burn(1.1)),
    }
    report = check(NEW + "limits: {time_resolution: 0.5}", doubling() | solutions)
    assert (report.ok, report.times.stated, report.times.limit) == (True, False, 1)
    problem = with_time_limit(read_problem(tmp_path / "double"), grader, LANGUAGES)
    assert (problem.timing.stated, problem.limits.cpu_seconds) == (True, 1)
    broken = replace(read_problem(tmp_path / "double"), solutions=())
    assert with_time_limit(broken, grader) == broken


def test_partial_solutions_and_claims_about_groups(check):
    files = doubling(**{"secret/a/1": 1, "secret/b/2": 2, "secret/b/3": 3}) | {
        "data/secret/a/test_group.yaml": "max_score: 30",
        "data/secret/b/test_group.yaml": "max_score: 70",
        "submissions/partially_accepted/full.py": DOUBLE,
        "submissions/partially_accepted/nothing.py": "print(0)",
        "submissions/partially_accepted/right.py": "# @EXPECTED_GRADES@ AC RTE\n"
        + by_input(on2="n = 0", on3="exit(1)"),
        "submissions/partially_accepted/swapped.py": "# @EXPECTED_GRADES@ WA AC\n" + by_input(on3="n = 0"),
        "submissions/scored/high.py": by_input(on1="n = 0"),
        "submissions/scored/low.py": by_input(on2="n = 0"),
        "submissions/submissions.yaml": "scored: {score: [50, 99], secret/a: {score: 0}}",
    }
    report = check(NEW + "type: scoring\nlimits: {time_limit: 2}", files)
    assert [name for name, state in states(report).items() if state == "agrees"] == [
        "partially_accepted/right.py",
        "scored/high.py",
    ]
    assert [row.score for row in report.solutions] == [100, 0, 30, 30, 70, 30]


def test_validators_get_their_arguments_and_find_bad_inputs(check):
    files = doubling() | {
        "data/secret/testdata.yaml": "input_validator_flags: 2",
        "input_validators/bounds/main.py": "import sys, limit\n"
        "assert int(input()) <= limit.of(sys.argv), 'too big'\nexit(42)",
        "input_validators/bounds/limit.py": "def of(argv): return int((argv + [9])[1])",
        "input_validators/broken.ctd": "INT(",
        "input_validators/grammar.ctd": "INT(2, 3) NEWLINE EOF",
        "input_validators/other.viva": "",
        "submissions/accepted/a.py": DOUBLE,
    }
    report = check("limits: {time_limit: 2}", files)
    assert codes(report) == ["invalid_input", "validator_broken", "invalid_input", "validator_skipped"]
    assert "bounds rejects secret/3." in report.findings[0].message
    assert "too big" in report.findings[0].message
    assert "grammar.ctd rejects sample/1." in report.findings[2].message
    assert not report.ok


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("v.hs", "main = pure ()"),
        ("v.py", "#!/usr/bin/python2\nraw_input()\nexit(42)"),
        ("v.py", "#!/usr/bin/python2\nprint 'valid'\nexit(42)"),
    ],
)
def test_a_validator_in_an_unknown_language_rejects_nothing(tmp_path, grader, name, source):
    problem = kit.problem(tmp_path, validators=(kit.referee(tmp_path, Protocol.KATTIS, source, name),))
    validate_input(problem, problem.tests[0])
    assert codes(verify(problem, grader)) == ["no_statement", "validator_skipped", "no_correct_solution"]


def test_a_validator_that_asks_for_python_2_and_runs_in_python_3_is_heeded(tmp_path, grader):
    source = "#!/usr/bin/python2\nassert int(input()) < 10\nexit(42)"
    validator = kit.referee(tmp_path, Protocol.KATTIS, source, "v.py")
    problem = kit.problem(tmp_path, [("21\n", "42\n"), ("2\n", "4\n")], validators=(validator,))
    too_big, small = problem.tests
    validate_input(problem, small)
    assert refusal_of(validate_input, problem, too_big) == "invalid_input"
    assert "invalid_input" in codes(verify(problem, grader))


def test_validators_leave_the_cores_to_the_daemon(tmp_path, grader):
    validator = kit.referee(tmp_path, Protocol.KATTIS, "nice >&2", "v.sh")
    report = verify(kit.problem(tmp_path, validators=(validator,)), grader)
    [complaint] = [finding.message for finding in report.findings if finding.code == "invalid_input"]
    assert int(complaint.split()[-1]) == min(os.nice(0) + NICENESS, 19)


@pytest.mark.parametrize("line", ["if int(input()) > 5: xrange(3)", "assert 3 / 2 == 1"])
def test_a_validator_that_needs_python_2_for_any_input_rejects_none(tmp_path, grader, line):
    validator = kit.referee(tmp_path, Protocol.KATTIS, f"#!/usr/bin/python2\n{line}\nexit(42)", "v.py")
    problem = kit.problem(
        tmp_path, [("1\n", "2\n"), ("2\n", "4\n"), ("9\n", "18\n")], validators=(validator,)
    )
    assert not validate_input(problem, problem.tests[2])
    assert codes(verify(problem, grader)) == ["no_statement", "validator_skipped", "no_correct_solution"]


def test_broken_data_is_found_anywhere_in_a_file(check):
    files = doubling() | {
        "data/secret/2.in": "2\n" * 5000 + "\r\n",
        "data/secret/3.in": "\ufeff3\n",
        "data/secret/3.ans": "",
    }
    report = check("", files)
    assert codes(report) == [
        "carriage_returns",
        "empty_answer",
        "no_correct_solution",
        "no_time_limit",
    ]
    assert Level.ERROR not in [finding.level for finding in report.findings]


@pytest.mark.parametrize(
    ("checker", "expected"),
    [
        ("import sys; exit(42 if sys.stdin.read() == open(sys.argv[2]).read() else 43)", []),
        ("exit(42)", ["checker_accepts_nothing"]),
        ("exit(43)", ["sample_rejected"]),
        ("int(input()); exit(42)", ["checker_broken"]),
    ],
)
def test_a_checker_is_tried_on_an_empty_output_and_on_the_samples(check, checker, expected):
    report = check(
        "validation: custom\nlimits: {time_limit: 2}", doubling() | {"output_validators/v.py": checker}
    )
    assert codes(report) == [*expected, "no_correct_solution"]


def test_a_moj_function_problem_gets_a_limit_for_each_language(tmp_path, grader):
    files = {
        "tests/input/1": "2\n",
        "tests/output/1": "4\n",
        "scripts/c/compile.sh": "cat > /tmp/rwdir/jury.c <<'EOF'\n#include <stdio.h>\nint twice(int);\n"
        'int main() { int n; scanf("%d", &n); printf("%d\\n", twice(n)); }\nEOF\n',
        "scripts/py/compile.sh": "{\n  cat \"$STU\"\n  cat <<'PY'\nprint(twice(int(input())))\nPY\n} > run.py\n",
        "sols/good/a.c": "int twice(int n) { return 2 * n; }",
        "sols/good/b.py": f"import time\n{burn(0.3)}\ndef twice(n): return 2 * n",
        "sols/wrong/c.c": "int twice(int n) { return n; }",
    }
    report = verify(read_problem(write(tmp_path, files)), grader, languages=LANGUAGES)
    assert [(row.state, row.verdict) for row in report.solutions] == [
        ("agrees", "AC"),
        ("agrees", "AC"),
        ("agrees", "WA"),
    ]
    assert report.times.proposed_by_language["c"] < 0.4 < report.times.proposed_by_language["python"]


def test_no_more_jobs_are_in_flight_than_the_graders_can_take(tmp_path, grader):
    class Counting:
        capacity, most, futures, lock = 2, 0, (), threading.Lock()

        def submit(self, job):
            with self.lock:
                self.futures = (*self.futures, grader.submit(job))
                self.most = max(self.most, sum(not future.done() for future in self.futures))
                return self.futures[-1]

    solutions = {f"submissions/accepted/{number}.py": DOUBLE for number in range(6)}
    counting = Counting()
    assert verify(read_problem(write(tmp_path, doubling() | solutions)), counting, languages=LANGUAGES).ok
    assert (len(counting.futures), counting.most <= 2) == (6, True)


def test_the_solutions_of_an_answer_only_problem_are_folders_of_outputs(check):
    outputs = {"accepted/a/2.out": "4", "accepted/a/3.out": "6", "partially_accepted/b/3.out": "6"}
    report = check(NEW + "type: [scoring, submit-answer]", doubling() | under("submissions", outputs))
    assert [(row.state, row.score) for row in report.solutions] == [("agrees", 100), ("agrees", 50)]


def test_a_multi_pass_package(check):
    validator = """import sys
given, said, feedback = open(sys.argv[1]).read(), sys.stdin.read(), sys.argv[3]
if not given.startswith("-"):
    open(feedback + "nextpass.in", "w").write("-" + said)
exit(42 if int(said) == 2 * int(given) else 43)"""
    solutions = {"accepted/a.py": DOUBLE, "wrong_answer/b.py": "print(abs(2 * int(input())))"}
    files = doubling() | {"output_validator/v.py": validator} | under("submissions", solutions)
    report = check(NEW + "type: multi-pass\nlimits: {time_limit: 2}", files)
    assert [(row.state, row.verdict) for row in report.solutions] == [("agrees", "AC"), ("agrees", "WA")]
