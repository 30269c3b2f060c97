"""The three kinds of folder, and what is found wrong in them. Nothing here is graded."""

import json
import os
import shutil
import zipfile
from fractions import Fraction

import pytest

from mojlib import check_folder
from mojlib.formats.exams.arbiter.comparators import stock_comparison
from mojlib.formats.tables.sheets import to_xlsx
from mojlib.grading.compare.outputs import compare
from mojlib.grading.problem import Mode
from tests.batch.folders import arbiter, data, inputs, mistakes, plan_of, said, source, task_info, write
from tests.table import refusal_of

ONE = data() | source()


@pytest.mark.parametrize(("encoding", "newline"), [("gbk", "\n"), ("utf-8", "\n"), ("utf-8-sig", "\r\n")])
def test_an_arbiter_contest_is_read_as_it_is(tmp_path, encoding, newline):
    info = task_info(LIMIT=1.5, MEMLIMITS=128, more="MARK=1@30\nMARK=2@70\nCCL=pas@fpc %i -O1\n")
    saved = arbiter([info]) | {"player.info": "HL-001@张三\n"}
    plan = plan_of(
        tmp_path, ONE | {name: text.replace("\n", newline).encode(encoding) for name, text in saved.items()}
    )
    problem = plan.columns[0].task.problem
    assert (plan.title, mistakes(plan)) == ("模拟赛", [])
    assert [(each.id, each.name, each.province) for each in plan.players] == [("HL-001", "张三", "黑龙江")]
    assert (problem.limits.cpu_seconds, problem.limits.memory_mib) == (1.5, 128)
    assert [test.points for test in problem.tests] == [30, 70]
    assert [problem.settings_for(id).compile_flags for id in ("cpp", "pascal")] == [("-lm",), ("-O1",)]


def test_every_mistake_is_listed_at_once(tmp_path):
    infos = [
        task_info("tatio"),
        task_info("poly"),
        task_info("ball", 3),
        task_info("seat", PLUG=""),
        task_info("x", LIMIT="soon"),
    ]
    files = arbiter(infos) | data("ratio") | data("poly", answer="out") | data("ball", 3, newline="\r\n")
    files |= (
        data("seat")
        | data("x")
        | source(task="ratio")
        | source("HL-O02")
        | {"player.info": "HL-001@a\nHL-002@b"}
    )
    del files["evaldata/ball2.ans"]
    plan = plan_of(tmp_path, files)
    assert mistakes(plan) == [
        *("answer_suffix", "bad_number", "crlf_answer", "missing_answer"),
        *("misspelt_task", "no_comparator", "no_folder", "not_in_roster"),
    ]
    assert plan.has_errors
    assert "ball2.ans" in said(plan, "missing_answer")
    assert "If it is HL-002's" in said(plan, "not_in_roster")
    assert inputs(plan)["ratio"] == ["ratio1.in", "ratio2.in"]
    assert [each.task.problem.comparison.mode for each in plan.columns] == [Mode.EXACT] * 2 + [Mode.LINES] * 2


def test_if_the_players_agree_with_the_name_the_tests_are_the_misspelt_ones(tmp_path):
    plan = plan_of(tmp_path, arbiter([task_info("ratio")]) | data("tatio") | source(task="ratio"))
    assert inputs(plan) == {"ratio": ["tatio1.in", "tatio2.in"]}


def test_a_day_that_is_not_ready_does_not_spoil_the_one_chosen(tmp_path):
    write(tmp_path, arbiter([task_info()], [task_info("tree")]) | ONE)
    assert check_folder(tmp_path).has_errors
    assert mistakes(check_folder(tmp_path, day=1)) == []
    assert refusal_of(check_folder, tmp_path, day=3) == "unknown_day"


@pytest.mark.parametrize(
    ("plug", "answer", "passes", "fails"),
    [
        ("fulltext", "1 2\n", "1 2\n", "1 2"),
        ("network_e", "1 2\n", "12", "13"),
        ("mlss_filterspace", "a b\nc\n", "abc", "ab"),
        ("mlss_nofilterspace", "a b\nc\n", "a bc", "abc"),
        ("slss_filterspace_e", "a b\nc\n", "ab\nd\n", "a\nb\n"),
        ("slss_nofilterspace", "a b\nc\n", "a b\nd\n", "ab\nc\n"),
        ("slsn_int", "7\n", "+07", "7 7"),
        ("mlmn_int_e", "1 2\n3\n", "1\n2 03", "1 2"),
        ("slsn_float1", "1.0\n", "1.09", "1.11"),
        ("mlmn_float_3e", "1 1000\n", "1.0009 1000", "1 1000.002"),
        ("mlsn_float5_e", "1\n", "1.000009", "1.00002"),
    ],
)
def test_stock_comparators(plug, answer, passes, fails):
    comparison = stock_comparison(plug)
    assert compare(passes.encode(), answer.encode(), comparison) is None
    assert compare(fails.encode(), answer.encode(), comparison) is not None


def test_a_checker_that_cannot_run_is_named(tmp_path):
    files = arbiter([task_info(PLUG="sum_e")]) | ONE
    assert "missing_checker" in mistakes(plan_of(tmp_path, files))
    assert "foreign_checker" in mistakes(plan_of(tmp_path, {"filter/sum_e": b"\x7fELF\x01"}))
    assert mistakes(plan_of(tmp_path, {"filter/sum_e.c": "int main() {}"})) == []


def test_a_bare_folder_gets_noi_defaults_and_numeric_order(tmp_path):
    plan = plan_of(tmp_path, data(count=12) | source())
    problem = plan.columns[0].task.problem
    assert inputs(plan) == {"sum": [f"sum{n}.in" for n in range(1, 13)]}
    assert (problem.points, problem.input_file, problem.output_file) == (100, "sum.in", "sum.out")
    assert sum(test.points for test in problem.tests) == 100
    assert plan.columns[0].terms()["C++ flags"] == "-O2 -std=c++14 -static"
    assert "file I/O" in said(plan, "defaults")


@pytest.mark.parametrize(("short", "long"), [(3, 3), (10, 10), (2, 20), (9, 4), (10, 5)])
def test_p1_and_p11_share_one_evaldata(tmp_path, short, long):
    files = data("p1", short) | data("p11", long) | source(task="p1") | source(task="p11")
    expected = {
        "p1": [f"p1{n}.in" for n in range(1, short + 1)],
        "p11": [f"p11{n}.in" for n in range(1, long + 1)],
    }
    plan = plan_of(tmp_path, files)
    assert inputs(plan) == expected
    assert mistakes(plan) == ["ambiguous_tests"] * (short >= 9 and long < 10)
    plan = plan_of(tmp_path, arbiter([task_info("p1", short), task_info("p11", long)]))
    assert (inputs(plan), mistakes(plan)) == (expected, [])


def test_a_test_that_two_tasks_claim_is_an_error(tmp_path):
    plan = plan_of(
        tmp_path, arbiter([task_info("p1", 11), task_info("p11", 2)]) | data("p1", 11) | data("p11")
    )
    assert "p111" in said(plan, "ambiguous_tests")
    assert plan.has_errors


@pytest.mark.parametrize(
    "pattern", ["evaldata/sum{:02}", "evaldata/sum_{}", "data/sum/{}", "EvalData/day1/sum{}"]
)
def test_other_usual_names_of_tests(tmp_path, pattern):
    files = {f"{pattern.format(n)}.{suffix}": f"{n}\n" for n in range(1, 12) for suffix in ("in", "out")}
    plan = plan_of(tmp_path, files | source())
    [column] = plan.columns
    assert (column.label, mistakes(plan)) == ("sum", [])
    assert [int(test.input.read_text()) for test in column.task.problem.tests] == list(range(1, 12))


def test_a_gap_in_the_numbers_is_no_new_task(tmp_path):
    files = {name: text for name, text in data(count=25).items() if "sum20." not in name}
    plan = plan_of(tmp_path, files | source())
    assert ([len(names) for names in inputs(plan).values()], mistakes(plan)) == ([24], ["test_gap"])


ROWS = "007,张三\n008,张三\n"


@pytest.mark.parametrize(
    "roster",
    [
        ROWS.encode("gbk"),
        ROWS.encode("utf-8-sig"),
        ROWS.encode("utf-16"),
        ROWS.replace(",", ";").encode(),
        f"第一场名单\n选手编号,姓名\n{ROWS}".encode("gbk"),
        to_xlsx({"a": [["id", "name"], ["007", "张三"], ["008", "张三"]]}),
    ],
    ids=["gbk", "bom", "utf-16", "semicolons", "title", "xlsx"],
)
def test_any_roster_gives_the_same_people(tmp_path, roster):
    plan = plan_of(tmp_path, data() | source("007") | source("008") | {"名单.csv": roster})
    assert ([(each.id, each.name) for each in plan.players], mistakes(plan)) == (
        [("007", "张三"), ("008", "张三")],
        [],
    )


def test_a_roster_in_cp1252_and_one_with_a_bad_row(tmp_path):
    write(
        tmp_path, ONE | {"a.csv": "HL-001;João Conceição\n".encode("cp1252"), "b.csv": "HL-001,a\nHL-001,b\n"}
    )
    assert check_folder(tmp_path, roster=tmp_path / "a.csv").players[0].name == "João Conceição"
    with pytest.raises(Exception, match=r"b\.csv: Line 2"):
        check_folder(tmp_path, roster=tmp_path / "b.csv")


def test_folders_are_matched_in_any_case_and_encoding(tmp_path):
    write(tmp_path, data() | source("hl-001") | source("x") | {"roster.csv": "HL-001,a\n欧阳修,b\n"})
    (tmp_path / "players/day1/x").rename(tmp_path / "players/day1" / os.fsdecode("欧阳修".encode("gbk")))
    plan = check_folder(tmp_path)
    assert ([each.id for each in plan.players], mistakes(plan)) == (["HL-001", "欧阳修"], [])


def test_zips(tmp_path, monkeypatch):
    write(tmp_path / "outer" / "wrapping", ONE)
    packed = shutil.make_archive(tmp_path / "exam", "zip", tmp_path / "outer")
    assert inputs(check_folder(packed)) == {"sum": ["sum1.in", "sum2.in"]}
    with zipfile.ZipFile(packed, "a") as archive:
        archive.writestr("../x", "")
    assert refusal_of(check_folder, packed) == "zip_escapes"
    monkeypatch.setattr("mojlib.formats.packages.archive.MAX_EXPANDED_MIB", 0)
    assert refusal_of(check_folder, packed) == "zip_too_large"


def test_limits_and_points_for_each_task_and_test(tmp_path):
    text = "time_limit: 2\ntasks:\n  sum:\n    points: 60\n    comparator: mlmn_int\n    tests:\n"
    plan = plan_of(
        tmp_path, ONE | {"batch.yaml": text + "      2: {time_limit: 3, memory_limit: 64, points: 45.5}\n"}
    )
    problem = plan.columns[0].task.problem
    limits = [problem.limits_for("cpp", test) for test in problem.tests]
    assert [(each.cpu_seconds, each.memory_mib) for each in limits] == [(2, 512), (3, 64)]
    assert (problem.points, problem.comparison.mode) == (Fraction("75.5"), Mode.INTEGERS)
    assert check_folder(tmp_path, time_limit=5).columns[0].terms()["Time"] == "5 s"
    assert refusal_of(plan_of, tmp_path, {"batch.yaml": "tasks: {smu: {points: 1}}"}) == "bad_setting"


def test_what_is_no_contest_is_refused(tmp_path):
    assert refusal_of(check_folder, tmp_path / "nowhere") == "no_folder"
    assert refusal_of(check_folder, tmp_path) == "no_exam"
    assert refusal_of(plan_of, tmp_path, {"a.cdf": bytes.fromhex("2011112700")}) == "old_lemon"
    assert refusal_of(plan_of, tmp_path, {"a.cdf": "{"}) == "malformed_file"
    tasks = [{"problemTitle": "guess", "taskType": 4, "testCases": []}, {"problemTitle": "odd"}]
    plan = plan_of(tmp_path, {"a.cdf": json.dumps({"tasks": tasks})})
    assert {"no_tests", "bad_setting"} < set(mistakes(plan))


def test_in_a_bare_folder_the_players_tell_each_tasks_day(tmp_path):
    files = data() | data("add") | data("both") | source("a", "add", day=1)
    for player in "abc":
        files |= source(player) | source(player, "add", day=2)
        files |= source(player, "both") | source(player, "both", day=2)
    columns = [(each.day, each.label) for each in plan_of(tmp_path, files).columns]
    assert columns == [(1, "day1/both"), (1, "sum"), (2, "add"), (2, "day2/both")]
