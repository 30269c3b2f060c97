"""Real compilers and the real sandbox. The line to blame is marked HERE in each source."""

from dataclasses import replace

import pytest

from mojlib.grading import problem as model
from mojlib.grading.diagnosis import diagnose
from mojlib.rules.verdicts import Verdict
from tests.grading import kit

C = '#include <stdio.h>\nint a[5];\nint main() {\n int n; scanf("%d", &n);\n{body}\n}\n'
CPP = '#include <cstdio>\n#include <vector>\nint main() {\n int n; scanf("%d", &n);\n{body}\n}\n'
JAVA = "public class Twice {\n public static void main(String[] args) {\n{body}\n }\n}\n"
PYTHON = "def twice(n):\n    {body}\nprint(twice(int(input())))\n"
CASES = [
    ("a.c", C, 'printf("%d", n * 1000000000); // HERE', "WA", "too large for its type", "21 * 1000000000"),
    ("a.c", C, '*(int *)(4096L * n) = 1; // HERE\nputs("42");', "RE", "not its own", "Segmentation fault"),
    (
        "a.c",
        C,
        'for (int i = 0; i < 50000; i++) fputs("debugging\\n", stderr);\nprintf("%d", a[n] + 1); // HERE',
        "WA",
        "index is outside",
        "index 21",
    ),
    ("a.cc", CPP, 'std::vector<int> v(20);\nprintf("%d", v[n]); // HERE', "WA", "index is outside", "size()"),
    ("a.py", PYTHON, "return [0][n]  # HERE", "RE", "index is outside", "IndexError"),
    ("a.java", JAVA, "System.out.println(42 / args.length); // HERE", "RE", "divides by zero", "Arithmetic"),
]


@pytest.fixture
def diagnosed(grader, tmp_path):
    def diagnosed(source, filename, verdict, **fields):
        job = kit.job(kit.problem(tmp_path, **fields), source, filename)
        kit.need(job.language)
        return diagnose(
            job, job.problem.tests[0], Verdict(verdict), lambda each: grader.submit(each).result()
        )

    return diagnosed


@pytest.mark.parametrize(("filename", "frame", "body", "verdict", "sentence", "detail"), CASES)
def test_a_fault_is_found_on_its_line(diagnosed, filename, frame, body, verdict, sentence, detail):
    source = frame.replace("{body}", body)
    [finding] = diagnosed(source, filename, verdict).findings
    assert "HERE" in source.splitlines()[finding.line - 1]
    assert sentence in finding.sentence
    assert detail in finding.detail


def test_a_wrong_idea_is_not_blamed_on_a_line(diagnosed):
    diagnosis = diagnosed(C.replace("{body}", 'printf("%d", 3 * n);'), "a.c", "WA")
    assert diagnosis.findings == ()
    assert "found no overflow" in diagnosis.summary


@pytest.mark.parametrize(
    ("seconds", "answer", "words"),
    [(0.2, 42, "right answer"), (0.2, 41, "with WA"), (9, 42, "does not end in 5")],
)
def test_a_slow_run_is_given_five_times_the_limit(diagnosed, seconds, answer, words):
    source = f"import time\nwhile time.process_time() < {seconds}: pass\nprint({answer})"
    assert words in diagnosed(source, "a.py", "TLE", limits=model.Limits(0.1, 64)).summary


def test_samples_are_shown_whatever_fails_before_them(grade, tmp_path):
    problem = kit.problem(tmp_path, [("1\n", "3\n"), ("2\n", "4\n"), ("3\n", "7\n")])
    secret, *samples = problem.tests
    problem = replace(problem, tests=(secret, *(replace(test, sample=True) for test in samples)))
    shown, plain = grade(problem, kit.TWICE, shows_samples=True), grade(problem, kit.TWICE)
    assert [(run.result.verdict, run.excerpts.output) for run in shown.samples] == [
        ("AC", b"4\n"),
        ("WA", b"6\n"),
    ]
    assert (shown.verdict, shown.difference, len(shown.tests)) == (plain.verdict, plain.difference, 1)
