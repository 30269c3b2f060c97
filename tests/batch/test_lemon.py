"""What a LemonLime task says of compilers, of diff and of whole points."""

import json

import pytest

from tests.batch.folders import mistakes, plan_of, said


def contest(*cases, **task):
    case = {"fullScore": 7, "inputFiles": ["1.in"], "outputFiles": ["1.ans"]}
    streams = {"standardInputCheck": True, "standardOutputCheck": True}
    task = {"problemTitle": "a", "testCases": [case, *cases]} | streams | task
    return {"c.cdf": json.dumps({"tasks": [task]}), "data/1.in": "", "data/1.ans": "a b\r\nc\r\n"}


def totals(results):
    return {player.id: mark.score for player, _column, mark in results.each_mark()}


def test_compilers_are_set_as_the_wizard_sets_them(tmp_path):
    chosen = {"g++": "C++20 O3", "gcc": "C99 UB Catching", "fpc": "disable", "python": "default"}
    files = contest(compilerConfiguration=chosen) | {"source/x/a.c": ""}
    problem = plan_of(tmp_path, files).columns[0].task.problem
    assert problem.settings_for("cpp").compile_flags == ("-O3", "-std=c++20", "-lm", "-static")
    assert problem.settings_for("c").compile_flags == ("-std=c99", "-lm", "-fsanitize=undefined")
    assert (problem.limits_for("python").cpu_seconds, problem.limits_for("c").cpu_seconds) == (10, 1)
    assert {"c", "cpp", "pascal"} - set(problem.allowed_languages) == {"pascal"}


@pytest.mark.parametrize(
    "task",
    [
        {"compilerConfiguration": {"g++": "mine"}},
        {"comparisonMode": 2, "diffArguments": "-I mine"},
        {"x": "mine"},
    ],
)
def test_a_setting_that_cannot_be_followed_stops_its_task(tmp_path, task):
    plan = plan_of(tmp_path, contest(**task) | {"source/x/a.c": ""})
    assert "unsupported_setting" in mistakes(plan)
    assert "mine" in said(plan, "unsupported_setting")


def test_diff_decides_and_a_disabled_language_earns_nothing(graded):
    files = contest(comparisonMode=2, diffArguments="-w --brief", compilerConfiguration={"gcc": "disable"})
    files |= {"source/spaces/a.py": r"print('ab\nc')", "source/lines/a.py": "print('a b c')"}
    files |= {"source/disabled/a.c": '#include <stdio.h>\nint main() { puts("a b\\nc"); }'}
    assert totals(graded(files)) == {"spaces": 7, "lines": 0, "disabled": 0}


def test_line_by_line_forgives_no_blank(graded):
    files = {"source/same/a.py": r"print('a b\nc')", "source/blank/a.py": r"print('a b \nc')"}
    assert totals(graded(contest(comparisonMode=0) | files)) == {"same": 7, "blank": 0}


def test_every_subtask_scores_a_whole_number(graded):
    flag = "1_lemon_SUbtaskDEPENDENCE_fLAg"
    later = {"fullScore": 10, "inputFiles": ["2.in", flag], "outputFiles": ["1.ans"]}
    files = contest(later, comparisonMode=5, specialJudge="judge") | {
        "data/2.in": "2",
        "source/x/a.py": "pass",
    }
    files["data/judge"] = "#!/bin/sh\necho points 0.5 >&2"
    assert totals(graded(files)) == {"x": 3 + 4}


GRADER = """#include <stdio.h>
#include "lib.h"
static int secret;
int ask() { return secret; }
int main() {
    freopen("a.in", "r", stdin), freopen("a.out", "w", stdout);
    scanf("%d", &secret), printf("%d\\n", solve());
}"""
LINKED = {
    "data/1.in": "4\n",
    "data/1.ans": "8\n",
    "data/a/g.cpp": GRADER,
    "data/a/h.h": "int ask(), solve();",
}
FILE_IO = {
    "standardInputCheck": False,
    "standardOutputCheck": False,
    "inputFileName": "a.in",
    "outputFileName": "a.out",
}


def solving(value):
    return f'#include "lib.h"\nint solve() {{ return {value}; }}'


def test_an_interactive_task_is_built_with_the_jurys_header_and_grader(graded):
    files = (
        contest(taskType=2, interactor="a\\h.h", interactorName="lib.h", grader="a/g.cpp", **FILE_IO) | LINKED
    )
    files |= {"source/right/a.cpp": solving("2 * ask()"), "source/wrong/a.cpp": solving(9)}
    files |= {"source/peeks/a.cpp": '#include "__grader.cpp"\nint solve() { return 2 * secret; }'}
    files |= {"source/python/a.py": "open('a.out', 'w').write('8')"}
    results = graded(files)
    assert totals(results) == {"right": 7, "wrong": 0, "peeks": 0, "python": 0}
    assert [slip.code for slip in results.marks["wrong", "a"].slips] == ["failed"]
    assert (
        totals(
            graded({"data/a/g.cpp": GRADER.replace("solve()", "solve() - 1")}),
        )["wrong"]
        == 7
    )


@pytest.mark.parametrize(("header", "linked"), [("a/g.cpp", "a/g.cpp"), ("a/all.h", "a/empty.cpp")])
def test_an_interactive_task_may_be_all_grader_or_all_header(graded, header, linked):
    whole = GRADER.replace('#include "lib.h"', "int solve();")
    files = (
        contest(taskType=2, interactor=header, interactorName=header[2:], grader=linked, **FILE_IO) | LINKED
    )
    files |= {"data/a/g.cpp": whole, "data/a/all.h": whole, "data/a/empty.cpp": ""}
    opening = "int ask();" if header == linked else '#include "all.h"'
    files |= {"source/right/a.cpp": f"{opening}\nint solve() {{ return 2 * ask(); }}"}
    assert totals(graded(files)) == {"right": 7}


def test_a_communication_task_takes_several_sources_of_each_player(graded):
    lists = {"sourceFilesPath": ["one.cpp", "two.cpp"], "sourceFilesName": ["alice.cpp", "bob.cpp"]}
    lists |= {"graderFilesPath": ["a/g.cpp", "a/h.h"], "graderFilesName": ["main.cpp", "lib.h"]}
    files = contest(taskType=3, **lists, **FILE_IO) | LINKED
    twice = "int twice(int n) { return 2 * n; }"
    seconds = {
        "right": twice,
        "wrong": twice.replace("2", "3"),
        "pragma": f'#pragma GCC optimize("O3")\n{twice}',
    }
    for player in (*seconds, "half"):
        files[f"source/{player}/one.cpp"] = "int twice(int);\n" + solving("twice(ask())")
    results = graded(files | {f"source/{player}/two.cpp": text for player, text in seconds.items()})
    assert totals(results) == {"right": 7, "wrong": 0, "pragma": 0, "half": 0}
    assert [results.marks[each, "a"].slips[0].code for each in ("pragma", "half")] == ["pragma", "no_source"]


def test_a_grader_starts_each_of_a_players_separate_programs(graded):
    lists = {"sourceFilesPath": ["one.c", "two.c"], "sourceFilesName": ["alice.c", "bob.c"]}
    lists |= {"graderFilesPath": ["a/grader.c"], "graderFilesName": ["grader.c"]}
    files = contest(taskType=4, **lists) | {"data/1.in": "4\n", "data/1.ans": "9\n"}
    files["data/a/grader.c"] = '#include <stdlib.h>\nint main() { return system("./alice | ./bob") != 0; }'
    program = '#include <stdio.h>\nint main() {{ int n; scanf("%d", &n); printf("%d\\n", {}); }}'.format
    seconds = {"right": program("n + 1"), "wrong": program("n"), "broken": "oops"}
    seconds["pragma"] = '#pragma GCC optimize("O3")\n' + seconds["right"]
    for player, second in seconds.items():
        files |= {f"source/{player}/one.c": program("2 * n"), f"source/{player}/two.c": second}
    results = graded(files)
    assert totals(results) == {"right": 7, "wrong": 0, "broken": 0, "pragma": 0}
    slips = [results.marks[each, "a"].slips[0].code for each in ("wrong", "broken", "pragma")]
    assert slips == ["failed", "compile_error", "pragma"]


@pytest.mark.parametrize(
    ("task", "code"),
    [
        ({"taskType": 2, "grader": "gone.cpp"}, "missing_grader"),
        ({"taskType": 2, "interactor": "1.in", "interactorName": "lib.cpp"}, "unsupported_setting"),
        ({"taskType": 3}, "bad_setting"),
        ({"taskType": 4, "sourceFilesPath": ["a.cpp"], "sourceFilesName": ["a.cpp"]}, "missing_grader"),
    ],
)
def test_a_task_that_cannot_be_built_is_left_out(tmp_path, task, code):
    assert code in mistakes(plan_of(tmp_path, contest(**task) | {"source/x/a.cpp": ""}))
