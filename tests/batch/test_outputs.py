import csv
import os
import re
import subprocess
import sys

import pytest
from python_calamine import CalamineWorkbook

from tests.batch.folders import data, source, write
from tests.notebooks.running import run_notebook
from tests.table import refusal_of

HOSTILE = "=<script>alert(1)</script>"
FILES = data() | source("007") | source("008", prints='"%d\\n", 11') | source("HL-001", above="syntax")
FILES |= {"roster.csv": f"007,张三\n008,张三\nHL-001,{HOSTILE}\n"}


@pytest.fixture
def results(graded):
    return graded(FILES)


def test_spreadsheets(results, tmp_path):
    results.save(tmp_path / "a.csv")
    results.save(tmp_path / "a.xlsx")
    assert list(csv.reader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines())) == [
        ["rank", "id", "name", "sum", "total"],
        ["1", "007\t", "张三", "100", "100"],
        ["2", "008\t", "张三", "50", "50"],
        ["3", "HL-001", f"'{HOSTILE}", "0", "0"],
    ]
    book = CalamineWorkbook.from_path(tmp_path / "a.xlsx")
    assert book.get_sheet_by_name("ranking", load_merged_cells=False).to_python()[1] == [
        1,
        "007",
        "张三",
        "",
        100,
        100,
        100,
    ]
    assert [row[3] for row in book.get_sheet_by_name("tests", load_merged_cells=False).to_python()[1:]] == [
        "AC",
        "AC",
        "AC",
        "WA",
    ]


def test_the_report_and_the_sheets(results, tmp_path):
    results.save(tmp_path / "report.html")
    results.save_sheets(tmp_path / "sheets")
    report, sheet = (tmp_path / "report.html").read_text(), (tmp_path / "sheets/008.html").read_text()
    assert not re.search(r"<script|src=|href=\"[^#]|url\(", report)
    assert 'aria-label="sum: 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1"' in report
    assert "It does not compile" in report
    for page in (report, sheet):
        assert "expected &#39;22&#39;, found &#39;11&#39;" in page
    assert "HL-001" not in sheet


def test_result_files(results, tmp_path):
    results.save_result_files(tmp_path / "result")
    text = re.sub(r"\d\.\d{3}", "t", (tmp_path / "result/day1/008/008.result").read_text())
    assert text.splitlines() == [
        "{sum 100 Compile successfully",
        "101 50 t Right Output!!!",
        "-1 0 t WA Line 1: expected '22', found '11'.",
        "}102 50",
    ]
    assert (
        tmp_path / "result/day1/HL-001/HL-001.result"
    ).read_text() == "{sum -101 Compile failed.\n}102 0\n"


def test_a_users_files_are_replaced_only_when_asked(results, graded, tmp_path):
    write(tmp_path, {"mine.csv": "mine", "result/day1/HL-001/HL-001.result": "mine"})
    assert refusal_of(results.save, tmp_path / "mine.csv") == "exists"
    assert refusal_of(results.save_result_files, tmp_path / "result") == "exists"
    assert not (tmp_path / "result/day1/007").exists()
    results.save(tmp_path / "mine.csv", overwrite=True)
    results.save(tmp_path / "mine.csv")  # now it is ours, and unchanged
    assert refusal_of(graded({}, players=["007"]).save, tmp_path / "mine.csv") == "exists"
    write(tmp_path, {"mine.csv": "edited"})
    assert refusal_of(results.save, tmp_path / "mine.csv") == "exists"
    assert refusal_of(results.save, tmp_path / "exam/players/a.csv", overwrite=True) == "in_players"
    assert refusal_of(results.save, tmp_path / "mine.csv/a.csv") == "unwritable"
    assert refusal_of(results.save, tmp_path / "a.pdf") == "bad_format"


def test_the_command(tmp_path):
    def batch(*arguments):
        command = [sys.executable, "-c", "from mojlib.cli import main; main()", "batch", folder, *arguments]
        environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path / "cache"), "LC_ALL": "C.UTF-8"}
        return subprocess.run(command, capture_output=True, text=True, env=environment, check=False)

    folder = write(
        tmp_path / "第一场 模拟", FILES | {"players/day1/009/sum/Sum.c": FILES["players/day1/007/sum/sum.c"]}
    )
    before = sorted(folder.rglob("*"))
    done = batch("--out", tmp_path / "a.csv")
    assert (done.returncode, done.stderr) == (0, "")
    assert re.search(r"^3 +009 +0 \(100\) +0$", done.stdout, re.MULTILINE)
    for words in ("sum.in → sum.out", "009 has no row in the roster", "sum: 007, 009", "graded now: 4."):
        assert words in done.stdout
    assert "graded now: 0." in batch("--out", tmp_path / "a.csv").stdout
    assert sorted(folder.rglob("*")) == before

    (folder / "evaldata/sum2.ans").unlink()
    checked = batch("--check")
    assert (checked.returncode, "sum2.ans" in checked.stdout, "Ranking" in checked.stdout) == (1, True, False)


def test_the_notebook(tmp_path):
    shown = run_notebook("batch", None, tmp_path, TMPDIR=str(tmp_path))
    assert re.search(r"HL-002 +Example player 2 +黑龙江 +75\.0", shown)
    assert "The program writes to sum.txt, but it must write to sum.out." in shown
    assert "result/day1/HL-004/HL-004.result" in shown
