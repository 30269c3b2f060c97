"""Packages from their files to a verdict, where a format's own judge does something of its own."""

import pytest

from mojlib.formats import read_problem
from mojlib.grading.compare.outputs import compare
from mojlib.grading.problem import Protocol
from mojlib.grading.verify import with_time_limit
from tests.formats.samples import write
from tests.grading import kit

MOJ = {"conf": "TLOVERRIDE[default]=2"} | {
    f"tests/{side}/t{n}": f"{n * factor}\n" for side, factor in (("input", 1), ("output", 2)) for n in (1, 2)
}
KATTIS = {"problem.yaml": "limits: {time_limit: 2}", "data/secret/1.in": "21\n", "data/secret/1.ans": "42\n"}
FAILS_SECOND = "print(2)"
VALIDATOR = "import sys; sys.exit(42 if int(input()) == int(open(sys.argv[2]).read()) else 43)"
ASKS = '#!/bin/bash\nread n < "$1"; echo $n; read reply\n'
RANKS = {"scripts/summary.sh": 'source "$MOJTOOLS_DIR/interactive/summary-score.sh"'}


@pytest.fixture
def result(grade, tmp_path):
    def result(files, *source):
        graded = grade(read_problem(write(tmp_path / "p", files)), *source, partial_scores=True)
        return graded.verdict, graded.score

    return result


@pytest.mark.parametrize(
    "files",
    [
        {
            "scripts/compare.sh": "\ufeff#!/usr/bin/env python3\r\nimport sys, lib.same\r\nsys.exit(lib.same.code())",
            "scripts/lib/same.py": "import filecmp, sys\ncode = lambda: 4 if filecmp.cmp(*sys.argv[1:3]) else 6",
        },
        {
            "scripts/compare.sh": 'python3 "$(dirname "$0")/../output_validator/v.py" "$3" "$2" < "$1"\n'
            "exit $(($? == 42 ? 4 : 6))",
            "output_validator/v.py": VALIDATOR,
        },
        {"scripts/compare.sh": 'OV=output_validator\n"${RUN[@]}"', "output_validator/v.py": VALIDATOR},
        {
            "scripts/checker.cpp": '#include <cstdio>\n#include "size.h"\n'
            "int main(int, char** a) { char x[SIZE], y[SIZE]; uint8_t differ; assert(a[3]);"
            'fgets(x, SIZE, fopen(a[2], "r")); fgets(y, SIZE, fopen(a[3], "r")); return differ = !!strcmp(x, y); }',
            "scripts/size.h": "#define SIZE 9",
        },
        {"scripts/arbitro": ASKS + "((reply == 2 * n)) || { echo WRONG >&2; exit 1; }; echo 1 >&2"},
        {
            "scripts/arbitro.sh": ASKS
            + "echo log >&2; ((reply == 2 * n)) && echo 1 > /tmp/out || echo WRONG > /tmp/out"
        },
        {
            "scripts/arbitro.sh": ASKS + "echo $reply >&2",
            "scripts/compare.sh": 'cmp "$1" "$2" && exit 4; exit 6',
        },
    ],
)
def test_every_kind_of_moj_script_tells_right_from_wrong(result, files):
    assert [result(MOJ | files, source) for source in (kit.TWICE, FAILS_SECOND)] == [("AC", 100), ("WA", 50)]


def test_the_last_line_of_a_crashed_moj_interactor_is_no_result(result):
    assert result(MOJ | {"scripts/arbitro.sh": ASKS + "echo oops >&2; exit 1"}, kit.TWICE) == ("JE", 0)


@pytest.mark.parametrize(
    "files",
    [
        {"scripts/arbitro.sh": ASKS + "((reply)) && echo $reply.5 >&2 || echo WRONG >&2"},
        {"scripts/compare.sh": 'read n < "$1"; ((n)) || exit 6; echo SCORE=$n.5; exit 4'},
    ],
)
def test_a_moj_ranking_adds_up_scores_unless_an_answer_is_wrong(result, files):
    sources = (kit.TWICE, "print(2 - int(input()))", "print(2 // (2 - int(input())))")
    assert [result(MOJ | RANKS | files, source) for source in sources] == [("AC", 7), ("WA", 0), ("RE", 2.5)]


@pytest.mark.parametrize(
    ("output", "verdict"),
    [
        (b"\n sim 1\t2\r\n \n\nNAO", None),
        (b"Sim12\nNao\n", None),
        (b"Sim 1 2 Nao", "WA"),
        (b"Sim 1 2\n", "WA"),
    ],
)
def test_moj_forgives_blanks_empty_lines_and_case_but_no_line_break(tmp_path, output, verdict):
    mismatch = compare(output, b"Sim 1 2\nNao\n", read_problem(write(tmp_path, MOJ)).comparison)
    assert (mismatch and mismatch.verdict) == verdict


def test_a_moj_driver_may_be_an_unquoted_document(result):
    main = '#include <stdio.h>\nint f(int);\nint main() { int n; scanf("%d", &n); printf("%d\\n", f(n)); }'
    files = {"scripts/c/compile.sh": f"cat <<EOF >/tmp/rwdir/jury$RANDOM.c\n{main}\nEOF\nmake"}
    assert result(MOJ | files, "int f(int n) { return 2 * n; }", "f.c") == ("AC", 100)


def test_a_moj_limit_is_a_sum_and_a_factor(grader, tmp_path):
    files = MOJ | {"conf": "TLMOD[calibrafactor]=3+0.01", "sols/good/a.py": kit.TWICE}
    assert with_time_limit(read_problem(write(tmp_path, files)), grader, ["python"]).limits.cpu_seconds == 3.1


def test_included_data_is_in_a_compiled_programs_folder(result):
    source = '#include <stdio.h>\nint main() { char s[9]; puts(fgets(s, 9, fopen("sub/table", "r"))); }'
    assert result(KATTIS | {"include/default/sub/table": "42"}, source, "a.c") == ("AC", 100)


def test_a_source_above_the_code_limit_is_not_compiled(result):
    files = KATTIS | {"problem.yaml": "limits: {code: 1}"}
    assert [result(files, kit.TWICE.ljust(size))[0] for size in (1024, 1025)] == ["AC", "CE"]


def test_a_wrong_solution_bounds_the_limit_on_tests_after_its_first_failure(grader, tmp_path):
    files = KATTIS | {
        "problem.yaml": "problem_format_version: 2025-09\nlimits: {time_multipliers: {ac_to_time_limit: 10}}",
        "data/secret/2.in": "1\n",
        "data/secret/2.ans": "2\n",
        "submissions/accepted/a.py": kit.TWICE,
        "submissions/wrong_answer/b.py": "import time\nif input() == '1':\n while time.process_time() < 0.3: pass",
    }
    assert with_time_limit(read_problem(write(tmp_path, files)), grader, ["python"]).limits.cpu_seconds >= 3


@pytest.mark.parametrize(
    ("protocol", "said", "code", "expected"),
    [
        (Protocol.TESTLIB_PERCENT, "points 25", 7, ("WA", 25)),
        (Protocol.TESTLIB_PERCENT, "points 100", 7, ("AC", 100)),
        (Protocol.LEMON_TESTLIB, "points 0.259", 7, ("WA", 25)),
        (Protocol.LEMON_TESTLIB, "points 3", 7, ("AC", 100)),
        (Protocol.LEMON_TESTLIB, "partially correct (40)", 0, ("WA", 40)),
        (Protocol.LEMON_TESTLIB, "wrong answer no", 0, ("WA", 0)),
        (Protocol.LEMON_TESTLIB, "FAIL bad answer", 3, ("JE", 0)),
        (Protocol.LEMON, "7.9", 0, ("WA", 7)),
        (Protocol.LEMON, "250", 0, ("AC", 100)),
    ],
)
def test_partial_scores_as_each_judge_reads_them(grade, tmp_path, protocol, said, code, expected):
    checker = kit.referee(tmp_path, protocol, f"echo '{said}' | tee /tmp/score >&2; exit {code}", "jury.sh")
    graded = grade(kit.problem(tmp_path, checker=checker), kit.TWICE, partial_scores=True)
    assert (graded.verdict, graded.score) == expected
