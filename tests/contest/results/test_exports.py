import csv
import io
import json
import re
import subprocess

import pytest
from python_calamine import CalamineWorkbook

import mojlib
from mojlib.analysis import coaching
from mojlib.dashboards.console import Views
from mojlib.dashboards.exports import Export
from tests.clics_schemas import check_if_possible
from tests.daemon import MOJLIB
from tests.notebooks.running import run_notebook
from tests.table import refusal_of
from tests.three_days import add_day, configure, edit_account, next_day, play, practise


def exported(table, suffix, **options):
    view = Views(lambda name, arguments: getattr(table.admin, name)(**arguments))
    return Export(view, **options).as_file(suffix)


def rows_of(content):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"))))


def sheets_of(content):
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    return {
        name: book.get_sheet_by_name(name, load_merged_cells=False).to_python() for name in book.sheet_names
    }


def test_a_csv_holds_the_latest_round_that_has_started_or_the_one_named(camp):
    add_day(camp, "Day 4")
    camp.admin.promote()
    assert [",".join(row) for row in rows_of(exported(camp, ".CSV"))] == [
        "rank,team,name,group,solved,penalty,A minute,A rejections,B minute,B rejections,pending",
        "1,t3,Name of t3,,1,20,20,0,,,0",
        "2,t2,Name of t2,,1,30,10,1,,,0",
        "3,t1,Name of t1,,0,0,,,,,0",
    ]
    assert rows_of(exported(camp, ".csv", round="Day 2"))[1] == [
        "1",
        "t2",
        "Name of t2",
        "",
        "160",
        "100",
        "60",
        "0",
    ]
    assert rows_of(exported(camp, ".csv", camp=True))[3][4:] == ["115", "100", "15", "0"]
    assert refusal_of(exported, camp, ".pdf") == "bad_format"


def test_names_stay_text_in_every_format(camp):
    edit_account(camp, "t1", name="007", team_group="</style><script>x</script>")
    edit_account(camp, "t2", name="=1+1")
    sheets = sheets_of(exported(camp, ".xlsx"))
    assert list(sheets) == ["Camp standings", "Warm-up", "Day 1", "Day 2", "Day 3", "Problems solved"]
    assert [row[2] for row in sheets["Camp standings"]] == ["name", "=1+1", "Name of t3", "007"]
    assert [row[2].strip() for row in rows_of(exported(camp, ".csv", camp=True))[1:]] == [
        "'=1+1",
        "Name of t3",
        "007",
    ]
    assert b"<script" not in exported(camp, ".html")


def test_the_site_is_one_file_whose_links_all_lead_somewhere(camp):
    edit_account(camp, "t1", team_group="Juniors")
    site = exported(camp, ".html").decode()
    targets = set(re.findall(r'(?:href|src)="([^"]*)"', site))
    assert {"#standings", "#standings-1", "#solved", "#round-3", "#progress-t2"} <= targets
    assert all(f'id="{target.removeprefix("#")}"' in site for target in targets)
    assert "url(" not in site


@pytest.mark.parametrize("secrecy", [{"freeze_minutes": 290}, {"hidden_board": True}])
def test_nothing_frozen_or_hidden_leaks(camp, secrecy):
    def public():
        files = [exported(camp, ".html"), sheets_of(exported(camp, ".xlsx"))]
        if "hidden_board" in secrecy:
            return [*files, *(refusal_of(exported, camp, suffix) for suffix in (".csv", ".ndjson"))]
        return [*files, exported(camp, ".csv"), exported(camp, ".ndjson")]

    next_day(camp, "Day 4", **secrecy)
    play(camp, (30, "t1", "A", "AC"))
    before, jury = public(), exported(camp, ".csv", jury=True)
    camp.chief.correct(camp.chief.submissions()[-1].id, "WA", reason="weak tests")
    assert public() == before
    assert exported(camp, ".csv", jury=True) != jury


def test_the_command_writes_a_feed_with_no_daemon(camp, tmp_path):
    camp.contest.close()
    subprocess.run([MOJLIB, "export", camp.folder, "--out", out := tmp_path / "feed.ndjson"], check=True)
    events = [json.loads(line) for line in out.read_text().splitlines()]
    verdicts = [event["data"]["judgement_type_id"] for event in events if event["type"] == "judgements"]
    assert verdicts == ["WA", "AC", "AC"]
    assert events[-1]["data"]["end_of_updates"]
    check_if_possible("event-feed-array", events)


def test_the_coach_s_analyses_and_notebook(camp, tmp_path):

    configure(camp, camp_upsolving=0.5)
    camp.admin.open_practice("Day 2")
    practise(camp, "t1", "Day 2", "A", "RE", score=55)
    practise(camp, "t3", "Day 2", "B")
    loaded = mojlib.load(camp.admin)
    assert coaching.solve_times(loaded.round("Day 1"))["minute"].round().tolist() == [10, 20, 30]
    assert coaching.catching_tests(loaded.round("Day 2")).iloc[0].tolist() == ["B", "2", 2, 2, "TLE", 2]
    stuck = coaching.stuck(loaded.official())
    assert stuck[
        ["login", "problem", "attempts", "best_score", "last_verdict", "solved_by"]
    ].values.tolist() == [
        ["t1", "A (Day 2)", 2, 55, "RE", 1],
        ["t3", "A (Day 1)", 1, 0, "WA", 2],
        ["t2", "B (Day 2)", 1, 60, "WA", 1],
    ]
    camp.contest.close()
    shown = run_notebook("debrief", camp.folder, tmp_path)
    assert "Teams that had solved each problem" in shown
    assert "204.17" in shown


def test_the_coach_s_analyses_of_a_contest_with_no_runs(table):

    loaded = mojlib.load(table.admin)
    assert coaching.stuck(loaded).empty
    assert coaching.catching_tests(loaded).empty
    assert "No problem has been solved" in coaching.solve_curves(loaded).svg
