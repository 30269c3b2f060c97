import io
import shutil
import zipfile

import pytest
from playwright.sync_api import expect

from tests.batch.folders import arbiter, data, source, task_info, write
from tests.browsing import confirm
from tests.table import refusal_of

FILES = (
    data() | data("add") | source("T1") | source("T1", "add", prints='"11"') | source("t2", above="syntax")
)
FILES |= source("张三", "add") | {"players/day1/t2/add.c": FILES["players/day1/T1/add/add.c"]}


@pytest.fixture
def folder(tmp_path, table, grader):
    table.contest.graders = grader
    return write(tmp_path / "mock", FILES)


def board(client, **which):
    return [(row.name, row.score) for row in client.board(**which).rows]


def test_a_graded_day_becomes_a_closed_round_and_the_live_one_is_untouched(table, folder):
    admin = table.admin
    admin.add_round("Tomorrow")
    live = table.t1.board(), table.chief.counters(), admin.overview().round
    batch = admin.add_batch(folder)
    assert refusal_of(admin.add_batch_round, batch) == "not_graded"
    admin.grade_batch(batch)
    added = admin.add_batch_round(batch, name="Mock 1")

    assert added.newcomers == ["张三"]
    assert board(table.t1, round=added.round) == [("Name of t1", 150), ("张三", 100), ("Name of t2", 0)]
    assert [(each.name, each.state) for each in admin.rounds()][1:] == [
        ("Mock 1", "closed"),
        ("Tomorrow", "planned"),
    ]
    assert (table.t1.board(), table.chief.counters(), admin.overview().round) == live
    assert [row.name for row in table.public.camp_standings().rows][:2] == ["Name of t1", "张三"]
    [run] = table.t2.submissions(round=added.round)
    assert (run.verdict, "syntax" in table.t2.submission(run.id).compiler_output) == ("CE", True)
    assert "张三" in table.screen(admin, "admin", f"tab=archive&round={added.round}")
    assert refusal_of(admin.rejudge, round=added.round, reason="Weak tests") == "from_batch"

    admin.end_round()
    admin.close_round()
    write(folder, source("t2"))
    assert refusal_of(admin.add_batch_round, batch) == "batch_changed"
    again = admin.add_batch_round(batch)
    assert ("Name of t2", 100) in board(admin, round=again.round)
    assert [each.warmup for each in admin.rounds() if each.id in (added.round, again.round)] == [True, False]
    assert {each.id for each in admin.camp_standings().rounds} == {live[2].id, again.round}
    assert admin.overview().round.id == live[2].id


def test_a_replaced_round_keeps_its_place_in_the_camp(table, folder):
    admin = table.admin
    admin.edit_account("t1", group="Juniors")
    admin.set_line_up("t1", ["Ana"])
    admin.grade_batch(batch := admin.add_batch(folder))
    first = admin.add_batch_round(batch).round
    admin.set_camp_formula(weights=[{"round": first, "weight": 2}])
    admin.amend_entrant("t2", first, "A visitor", guest=True)
    admin.edit_account("t1", group="Seniors")
    admin.set_line_up("t1", ["Bia"])

    def standing():
        tables = admin.camp_standings(group="Juniors"), admin.camp_standings(by="person")
        return [[(row.rank, row.name, row.total) for row in each.rows] for each in tables]

    before = standing()
    board = admin.board(admin.add_batch_round(batch).round)
    assert (standing(), before[0], board.amended) == (before, [(1, "Name of t1", 200)], True)
    assert [row.login for row in board.rows if row.guest] == ["t2"]
    admin.leave_out_round(board.round_id, "A leaked paper")
    assert not admin.board(admin.add_batch_round(batch).round).counted


def test_an_uploaded_zip_outlives_its_upload_and_gives_every_download(table, folder, tmp_path):
    packed = shutil.make_archive(tmp_path / "upload" / "mock", "zip", folder)
    batch = table.admin.add_batch(packed, roster=write(tmp_path, {"r.csv": "T1,One\n"}) / "r.csv")
    shutil.rmtree(tmp_path / "upload")
    assert "t2 has no row in the roster" in table.screen(table.admin, "admin", f"tab=batch&id={batch}")
    table.admin.grade_batch(batch)
    assert b"1,T1,One,50,100,150" in table.admin.batch_file(batch, "results.csv")
    assert (
        "sheets/张三.html"
        in zipfile.ZipFile(io.BytesIO(table.admin.batch_file(batch, "sheets.zip"))).namelist()
    )
    assert "each task needs a folder" in table.screen(table.admin, "admin", f"tab=batch&id={batch}")
    table.admin.remove_batch(batch)
    assert table.admin.batches() == []


def test_stopping_and_incomplete_results(table, folder):
    admin, seen = table.admin, []
    batch = admin.add_batch(folder)

    def stop_once(_topics):
        if not seen:
            seen.append(admin.batch(batch).progress)
            seen.append(refusal_of(admin.grade_batch, batch))
            admin.stop_batch(batch)

    table.contest.topics.listeners.append(stop_once)
    assert refusal_of(admin.grade_batch, batch) == "batch_stopped"
    assert seen == [{"done": 0, "total": 0}, "batch_running"]
    assert "resume" in admin.batch(batch).failure

    (folder / "evaldata/sum2.ans").unlink()
    admin.grade_batch(batch)
    assert admin.batch(batch).failure == ""
    assert refusal_of(admin.add_batch_round, batch) == "batch_incomplete"


def test_from_the_panel(daemon, room, tmp_path):
    page = room.visit(daemon.url, "admin.admin", "/contest/admin/?tab=batches")
    page.fill("[name='folder[]']", str(write(tmp_path / "mock", FILES)))
    page.get_by_role("button", name="Check the set-up").click()
    page.click("#grade-batch")
    expect(page.locator("#batch-ranking-T1")).to_contain_text("150")
    page.get_by_role("button", name="Add as a round").click()
    confirm(page)
    expect(page.locator("#batch-day-1")).to_contain_text("mock →")

    page.locator("#batch-ranking-t2 a[href$='task=add']").click()
    page.fill("#accept-fixed [name=reason]", "The folders were not announced")
    page.get_by_role("button", name="Accept the").click()
    expect(page.locator("#sheet-total")).to_have_text("50")


def test_the_contests_testlib_serves_a_batchs_checker(table, tmp_path):
    files = (
        arbiter([task_info(PLUG="sum_e")]) | data() | source() | {"filter/sum_e.cpp": '#include "testlib.h"'}
    )
    write(tmp_path, {"testlib/testlib.h": "// registerTestlibCmd"})

    def lacks_it():
        batch = table.admin.add_batch(write(tmp_path / "exams/mock", files))
        return "needs testlib.h" in str(list(table.admin.batch(batch).findings))

    assert lacks_it()
    table.admin.set_testlib(tmp_path / "testlib/testlib.h")
    assert not lacks_it()
