"""What a teacher changes in a contest's batch, and how the camp follows."""

import io
import shutil
import zipfile

import pytest

from tests.batch.folders import adder, arbiter, data, source, task_info, write
from tests.table import refusal_of

MISNAMED = {"players/day1/t2/sum/Sum.c": adder()}
FILES = data() | source("t1", prints='"11"') | MISNAMED


@pytest.fixture
def admin(table, grader):
    table.contest.graders = grader
    return table.admin


@pytest.fixture
def put(tmp_path):
    """Writes one file or a folder of them, and gives its path."""

    def put(name, content):
        return (
            write(tmp_path / name, content)
            if isinstance(content, dict)
            else write(tmp_path, {name: content}) / name
        )

    return put


def graded(admin, folder):
    batch = admin.add_batch(folder)
    admin.grade_batch(batch)
    return batch


def totals(admin, batch):
    return {row.id: row.total for row in admin.batch(batch).rows}


def board(admin, round):
    return {row.name.removeprefix("Name of "): row.score for row in admin.board(round=round).rows}


def counted(admin):
    return [each.id for each in admin.camp_standings().rounds]


def test_a_sheet_has_the_tests_and_the_source_as_they_were_graded(table, admin, put):
    folder = put("mock", FILES)
    batch = graded(admin, folder)
    shutil.rmtree(folder)
    [work] = admin.batch_sheet(batch, "t1").tasks
    assert [(test.verdict, test.points) for test in work.tests] == [("AC", 50), ("WA", 0)]
    assert (work.failure.answer, work.failure.output) == ("22\n", "11")
    assert admin.batch_source(batch, "t2", "sum") == adder().encode()
    html = table.screen(admin, "admin", f"tab=batch_sheet&id={batch}&player=t2")
    assert "sum/Sum.c" in html
    assert "“if fixed” score: 100" in html
    assert refusal_of(admin.batch_sheet, batch, "nobody") == "unknown_player"


def test_scores_and_files_reach_the_downloads_and_the_round_and_can_be_undone(table, admin, put):
    batch = graded(admin, put("mock", FILES))
    admin.set_batch_score(batch, "t1", "sum", "Copied a part", score=12.5)
    round = admin.add_batch_round(batch).round
    assert board(admin, round) == {"t1": 12.5, "t2": 0}

    assert refusal_of(admin.set_batch_score, batch, "t2", "sum", " ", if_fixed=True) == "reason_needed"
    assert refusal_of(admin.set_batch_score, batch, "t2", "sum", "Why", score=101) == "bad_score"
    assert refusal_of(admin.set_batch_score, batch, "t1", "sum", "Why", if_fixed=True) == "no_fixed_score"
    accepted = admin.set_batch_score(batch, "t2", "sum", "Our own <b>slip", if_fixed=True)
    assert totals(admin, batch) == board(admin, round) == {"t1": 12.5, "t2": 100}
    assert b"1,t2,,100,100" in admin.batch_file(batch, "results.csv")
    sheet = zipfile.ZipFile(io.BytesIO(admin.batch_file(batch, "sheets.zip"))).read("sheets/t2.html")
    assert "from 0 to 100: “Our own &lt;b&gt;slip”" in sheet.decode()
    assert admin.board(round=round).amended

    admin.undo_batch_edit(batch, accepted, "It was theirs")
    admin.replace_batch_file(batch, "sum", put("late.cpp", adder()), "From the backup", player="t1")
    assert totals(admin, batch) == board(admin, round) == {"t1": 100, "t2": 0}
    assert "no longer applies" in admin.batch_sheet(batch, "t1").tasks[0].explanation
    admin.replace_batch_file(batch, "sum", put("sum.c", "broken"), "The real one", player="t1")
    assert totals(admin, batch) == board(admin, round) == {"t1": 0, "t2": 0}
    assert [(each.was, each.became) for each in admin.amendments(round)] == [
        ("0", "100"),
        ("100", "0"),
        ("12.5", "100"),
        ("100", "0"),
    ]
    assert (counted(admin), admin.batch(batch).rounds[0].outdated) == ([round], False)
    assert "From the backup" in table.screen(admin, "admin", f"tab=batch_sheet&id={batch}&player=t1")
    assert (
        refusal_of(admin.replace_batch_file, batch, "sum", put("a.txt", ""), "Why", player="t1")
        == "unknown_file"
    )
    assert (
        refusal_of(admin.replace_batch_file, batch, "sum", put("a.c", ""), "Why", player="t9")
        == "unknown_player"
    )


def test_a_corrected_zip_counts_once_and_either_can_be_taken_out(admin, put, tmp_path):
    first = graded(admin, put("mock", FILES))
    old = admin.add_batch_round(first, name="Mock").round
    admin.disqualify("t1", "Copied", round=old)
    second = graded(admin, shutil.make_archive(tmp_path / "v2", "zip", put("fixed", FILES | source("t2"))))
    assert "as Mock" in admin.explain_add_batch_round(second)
    new = admin.add_batch_round(second)
    assert (new.replaced, counted(admin)) == ([old], [new.round])
    assert [(row.score, row.disqualified) for row in admin.board(round=new.round).rows] == [
        (100, False),
        (50, True),
    ]

    admin.remove_batch(second)
    back = admin.add_batch_round(first).round
    assert counted(admin) == [back]
    admin.leave_out_round(back, "A trial")
    assert (counted(admin), admin.batch(first).rounds[0].counted) == ([], False)


def test_another_exam_with_the_same_names_and_another_division_both_count(admin, put):
    other = {name: "5 5\n" if name.endswith(".in") else "10\n" for name in data()}
    other |= source("t1", above="// one") | source("t2", above="// two")
    division = data() | source("t3") | source("t4")
    folders = [put("a", FILES), put("b", other), put("c", division)]
    rounds = [admin.add_batch_round(graded(admin, folder)).round for folder in folders]
    rounds.append(admin.add_batch_round(graded(admin, folders[0]), separate=True).round)
    assert sorted(counted(admin)) == rounds


def test_a_new_folder_or_answer_keeps_the_teachers_scores_and_marks_the_round(admin, put):
    batch = graded(admin, put("mock", FILES))
    admin.set_batch_score(batch, "t2", "sum", "Half", score=50)
    admin.add_batch_round(batch)
    admin.replace_batch_folder(batch, put("v2", FILES | source("t3")))
    assert refusal_of(admin.replace_batch_file, batch, "sum", put("sum3.ans", "11"), "Why") == "unknown_file"
    admin.replace_batch_file(batch, "sum", put("SUM2.ans", "11"), "A wrong answer")
    admin.edit_batch_task(batch, "sum", points=200)
    assert admin.batch(batch).rows == []
    admin.grade_batch(batch)
    assert totals(admin, batch) == {"t1": 200, "t2": 100, "t3": 100}
    assert admin.batch(batch).rounds[0].outdated
    assert [admin.add_batch_round(batch).round] == counted(admin)


def test_an_exam_is_set_up_from_nothing(table, admin, put, tmp_path):
    batch = admin.add_exam("模拟 / 1")
    work = put("work", source("HL-001") | source("HL-001", "add", day=2, reads="", writes=""))
    packed = shutil.make_archive(tmp_path / "all", "zip", tmp_path, "work")
    tests = put("tests", data() | data("add", count=3))
    for day, task in enumerate(("sum", "add"), start=1):
        admin.add_batch_day(batch, day, packed if day == 1 else work)
        admin.add_batch_task(batch, task, tests, day=day)
    assert refusal_of(admin.add_batch_task, batch, "SUM", tests) == "task_exists"
    assert refusal_of(admin.add_batch_task, batch, "none", work) == "no_tests"
    assert refusal_of(admin.edit_batch_task, batch, "sum", comparator="nearly") == "bad_setting"
    admin.edit_batch_task(
        batch, "add", time_limit=0.5, memory_limit=64, points=30, comparator="mlmn_int", stdio=True
    )
    checker = "open('/tmp/_eval.score', 'w').write('half\\n5\\n')"
    admin.edit_batch_task(batch, "sum", checker=put("half.py", checker))
    admin.add_batch_players(batch, "JL-002", "李四", roster=put("r.csv", "HL-001,张三\n".encode("gbk")))
    admin.replace_batch_file(batch, "sum", put("x.c", adder()), "On paper", player="JL-002")
    admin.grade_batch(batch)

    shown = admin.batch(batch)
    assert shown.title == "模拟 / 1"
    assert [(row.name, row.day_totals) for row in shown.rows] == [("张三", [50, 30]), ("李四", [50, 0])]
    terms = list(shown.tasks[1].terms.values())
    assert terms[:7] == ["2", "add", "3", "30", "0.5 s", "64 MiB", "stdin → stdout"]
    assert board(admin, admin.add_batch_round(batch).round) == {"张三": 50, "李四": 50}
    assert "mlmn_int" in table.screen(admin, "admin", f"tab=batch_setup&id={batch}&task=add")


def test_a_task_added_to_arbiters_folder_can_be_taken_out_again(admin, put):
    folder = put("mock", FILES | arbiter([task_info()]))
    before = sorted(folder.rglob("*"))
    batch = admin.add_batch(folder)
    added = admin.add_batch_task(batch, "add", put("tests", {"wrap/a.in": "1 2", "wrap/a.out": "3"}))
    admin.edit_batch_task(batch, "add", points=7)
    assert [(task.label, task.points) for task in admin.batch(batch).tasks] == [("sum", 100), ("add", 7)]
    admin.undo_batch_edit(batch, added)
    assert "refused_edit" in [finding.code for finding in admin.batch(batch).findings]
    assert (len(admin.batch(batch).tasks), sorted(folder.rglob("*"))) == (1, before)
    assert refusal_of(admin.undo_batch_edit, batch, added) == "unknown_edit"
