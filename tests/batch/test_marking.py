import json
import shutil

import pytest

from mojlib import grade_folder
from tests.batch.folders import adder, arbiter, data, scores, source, task_info, write

HALF = '"%d\\n", a == 1 ? 11 : 0'
PASCAL = """var a, b: longint;
begin
  {assign(input, 'old.in');} assign(input, 'sum.in'); reset(input); assign(output, 'sum.out'); rewrite(output);
  readln(a, b); writeln(a + b); close(output)
end.
"""
CHECKER = """#include <stdio.h>
#include <unistd.h>
int main(int count, char **names) {
    int got = -1, wanted;
    fscanf(fopen(names[2], "r"), "%d", &got);
    fscanf(fopen(names[3], "r"), "%d", &wanted);
    FILE *score = fopen("/tmp/_eval.score", "w");
    fprintf(score, "saw %d\\n%g\\n", got, got == wanted ? 10 : got == wanted + 1 ? 2.5 : 0);
    fclose(score);
    usleep(50000);
    return 1;
}
"""


def causes(results):
    return {
        player.id: (mark.score, [slip.code for slip in mark.slips], mark.fixed_score)
        for player, _column, mark in results.each_mark()
    }


def test_two_days_under_a_chinese_path_with_a_gbk_roster(tmp_path, grader):
    files = arbiter([task_info()], [task_info("add")]) | data() | data("add")
    files |= source("HL-001", ending="cpp") | source("JL-125", prints=HALF) | source("JL-125", "add", day=2)
    files |= source("ZJ-001", "add", day=2) | {
        "名单.csv": "HL-001,张三\nJL-125,李四\nZJ-001,王五\n".encode("gbk")
    }
    folder = write(tmp_path / "桌面" / "第一场 模拟", files)
    results = grade_folder(folder, roster=folder / "名单.csv", graders=grader)
    assert results.scores().to_numpy().tolist() == [
        [1, "JL-125", "李四", "吉林", 50, 100, 50, 100, 150, 150],
        [2, "HL-001", "张三", "黑龙江", 100, 0, 100, 0, 100, 100],
        [2, "ZJ-001", "王五", "浙江", 0, 100, 0, 100, 100, 100],
    ]
    chosen = grade_folder(folder, graders=grader, players=["jl-125"], tasks=["add"])
    assert scores(chosen) == {"JL-125": [100]}


def test_a_misplaced_source_is_zero_with_its_cause_and_its_score_if_fixed(graded):
    places = {"case": "sum/Sum.cpp", "txt": "sum/sum.cpp.txt", "flat": "sum.cpp", "deep": "a/sum/sum.cpp"}
    places |= {"main": "sum/main.cpp", "none": "notes.txt"}
    results = graded(data() | {f"players/{id}/{place}": adder(prints=HALF) for id, place in places.items()})
    assert causes(results) == {
        "case": (0, ["wrong_case"], 50),
        "txt": (0, ["extra_ending"], 50),
        "flat": (0, ["flat_layout"], 50),
        "deep": (0, ["wrong_folder"], 50),
        "main": (0, ["wrong_name"], 50),
        "none": (0, ["no_source"], None),
    }
    assert "Found sum/Sum.cpp, but it must be sum/sum.cpp" in results.marks["case", "sum"].explanation
    assert results.identical == [("sum", ["case", "deep", "flat", "main", "txt"])]


def test_every_zero_is_explained(graded, tmp_path):
    files = data() | source("txt", reads="sum.txt") | source("path", writes="D:\\\\sum.out")
    files |= source("hopeless", reads="sum.txt", prints='"0"')
    files |= source("same", reads="sum.txt", writes="sum.txt")
    files |= source("console", reads="", writes="", above='// freopen("sum.in", "r", stdin);')
    files |= (
        source("exit", ends=1) | source("blank", prints='" %d\\n", a + b') | source("wrong", prints='"0"')
    )
    files |= source("broken", above="syntax") | source("large", above="//" + "x" * 110_000)
    files |= {"players/day1/both/SUM/sum.c": adder(writes="ans.out"), "players/day1/link/sum/x": ""}
    (write(tmp_path / "exam", files) / "players/day1/link/sum/sum.c").symlink_to("../../exit/sum/sum.c")
    results = graded({})
    assert causes(results) == {
        "txt": (0, ["wrong_input"], 100),
        "path": (0, ["wrong_output"], 100),
        "hopeless": (0, ["wrong_input", "failed"], 0),
        "same": (0, ["wrong_input", "wrong_output"], 100),
        "console": (0, ["wrong_input", "wrong_output"], 100),
        "exit": (0, ["exit_code"], 100),
        "blank": (0, ["layout"], 100),
        "wrong": (0, ["failed"], None),
        "broken": (0, ["compile_error"], None),
        "large": (0, ["too_large"], 100),
        "both": (0, ["wrong_case", "wrong_output"], 100),
        "link": (0, ["link"], None),
    }
    assert results.marks["txt", "sum"].explanation == "The program reads sum.txt, but it must read sum.in."


@pytest.mark.skipif(not shutil.which("fpc"), reason="Free Pascal is not installed")
def test_pascal(graded):
    files = {"players/a/sum/sum.pas": PASCAL, "players/b/sum/sum.pas": PASCAL.replace("sum.out", "sum.ans")}
    assert causes(graded(data() | files)) == {"a": (100, [], None), "b": (0, ["wrong_output"], 100)}


def test_standard_streams(graded):
    results = graded(data() | source("a", reads="", writes="") | source("b"), stdio=True)
    assert causes(results) == {"a": (100, [], None), "b": (0, ["wrong_input", "wrong_output"], 100)}


def test_memory_that_is_only_declared_passes_with_a_note(graded):
    results = graded(data() | source(above="char unused[128 << 20];"), memory_limit=64)
    [mark] = results.marks.values()
    assert (mark.score, [note.code for note in mark.notes]) == (100, ["declared_memory"])


def test_checkers_that_run_at_once_each_have_their_own_score_file(graded):
    files = arbiter([task_info(samples=4, PLUG="sum_e")]) | data(count=4) | {"filter/sum_e.c": CHECKER}
    for extra in range(3):
        files |= source(f"p{extra}", prints=f'"%d", a + b + {extra}')
    results = graded(files)
    assert scores(results) == {"p0": [100], "p1": [25], "p2": [0]}
    assert results.tests().query("id == 'p1'")["message"].tolist() == ["saw 12", "saw 23", "saw 34", "saw 45"]


def test_a_failing_checker_is_no_zero_and_is_tried_again(graded):
    results = graded(data() | source() | {"evaldata/sum_e": "#!/bin/sh\nexit 0\n"})
    assert (results.ungraded, causes(results)["HL-001"][1]) == (1, ["judge_error"])
    assert all(mark.fresh for mark in graded({}).marks.values())
    assert scores(graded({"evaldata/sum_e": "#!/bin/sh\nprintf 'ok\\n10\\n' >/tmp/_eval.score\n"})) == {
        "HL-001": [100]
    }


@pytest.mark.parametrize("setup", [{}, arbiter([task_info(TYPE="ANSWER")])], ids=["bare", "arbiter"])
def test_answer_only(graded, setup):
    files = {
        "players/a/sum/sum1.out": "11\n",
        "players/a/sum/sum2.out": "22\n",
        "players/b/sum/sum2.out": "22\n",
    }
    results = graded(setup | data() | files | {"players/c/SUM1.OUT": "11\n"})
    assert causes(results) == {"a": (100, [], None), "b": (50, [], None), "c": (0, ["flat_layout"], 50)}


def test_lemon_subtasks_dependencies_and_checkers(graded):
    def subtask(points, *numbers, needs=()):
        flags = [f"{number}_lemon_SUbtaskDEPENDENCE_fLAg" for number in needs]
        names = {
            "inputFiles": [f"t\\sum{n}.in" for n in numbers] + flags,
            "outputFiles": [f"t/sum{n}.ans" for n in numbers],
        }
        return {"fullScore": points, "timeLimit": 1500, "memoryLimit": 64} | names

    cases = [subtask(20, 1, 2), subtask(30, 3, needs=[1]), subtask(50, 4)]
    task = {
        "problemTitle": "加法",
        "sourceFileName": "sum",
        "inputFileName": "sum.in",
        "outputFileName": "sum.out",
    }
    checked = task | {
        "problemTitle": "b",
        "comparisonMode": 4,
        "specialJudge": "judge",
        "testCases": [subtask(10, 1)],
    }
    files = data(count=4, place="data/t") | {"data/judge": '#!/bin/sh\necho 7 >"$5"\n'}
    files |= {"a.cdf": json.dumps({"contestTitle": "x", "tasks": [task | {"testCases": cases}, checked]})}
    files |= {"source/张三/sum.c": adder(), "source/李四/sum.c": adder(prints='"%d", a == 2 ? 0 : a + b')}
    results = graded(files)
    assert scores(results) == {"张三": [100, 7], "李四": [50, 7]}
    assert results.plan.columns[0].terms()["Time"] == "1.5 s"


def test_a_run_resumes_and_then_grades_only_what_changed(graded, tmp_path):
    def fresh(results):
        return sorted((player.id, column.label) for player, column, mark in results.each_mark() if mark.fresh)

    def interrupt(done, _total):
        if done == 2:
            raise KeyboardInterrupt

    files = data() | data("add")
    for player in "abcd":
        files |= source(player, above=f"// {player}") | source(player, "add", above=f"// {player}")
    with pytest.raises(KeyboardInterrupt):
        graded(files, on_progress=interrupt)
    assert 0 < len(fresh(graded({}))) <= 6
    assert fresh(graded({})) == []
    assert fresh(graded(source("b", prints=HALF))) == [("b", "sum")]
    results = graded({"evaldata/add2.ans": "0\n"})
    assert fresh(results) == [(player, "add") for player in "abcd"]
    assert scores(results)["b"] == [50, 50]
    assert len(fresh(graded({}, time_limit=2))) == len(fresh(graded({}, regrade=True))) == 8
