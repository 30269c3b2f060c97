import subprocess

from mojlib.cli.analysis import report
from tests.daemon import MOJLIB
from tests.table import refusal_of, write_problem


def test_report_writes_one_file(table, tmp_path):
    table.vote(table.run("WA"), j1="WA", j2="PE")
    table.chief.decide(1, "WA")
    table.admin.add_round("Day 2", [write_problem(tmp_path)])
    table.admin.end_round()
    table.admin.promote()
    table.admin.start_round()
    table.admin.configure(manual_verdict=False)
    table.run()
    table.contest.close()
    out = tmp_path / "day.html"
    done = subprocess.run([MOJLIB, "report", table.folder, "--out", out], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.startswith("Round 1\n")
    assert "PE/WA" in out.read_text("utf-8")
    assert refusal_of(report.callback, table.folder, tmp_path / "day.pdf", "") == "bad_format"
    assert refusal_of(report.callback, table.folder, out, "Day 9") == "unknown_round"
    assert refusal_of(report.callback, table.folder, tmp_path / "absent" / "day.html", "") == "cannot_write"
