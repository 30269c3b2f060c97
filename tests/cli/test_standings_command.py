import csv
import os
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from mojlib import Refused
from mojlib.cli import app
from mojlib.formats.tables.runs import read_runs

CLEAN = "team,problem,seconds,verdict\n007,A,90,WA\nSão João,A,600,AC\n007,A,125,AC\n=1+1,B,5,CE\n"


def standings(path, *options):
    result = CliRunner().invoke(app, ["standings", str(path), *options], catch_exceptions=False)
    return list(csv.DictReader(result.stdout.splitlines()))


@pytest.mark.parametrize(("contest", "rounding"), [("nerc-2022", "per-problem"), ("spbsu-2023-10", "total")])
def test_real_contests(contest, rounding):
    if "MOJLIB_REFERENCE_DATA" not in os.environ:
        pytest.skip("MOJLIB_REFERENCE_DATA is not set")
    folder = Path(os.environ["MOJLIB_REFERENCE_DATA"], "scoreboards", contest)
    ours = {row["team"]: row for row in standings(folder / "runs.csv", "--rounding", rounding)}
    official = list(csv.DictReader((folder / "expected.csv").read_text().splitlines()))
    solvers = [row for row in official if row["solved"] != "0"]
    assert [ours.pop(row["team"]) for row in solvers] == solvers
    assert {(row["rank"], row["solved"]) for row in ours.values()} <= {(str(len(solvers) + 1), "0")}


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode(),
        CLEAN.replace("São ", "São\xa0").encode(),
        CLEAN.replace(",", ";").replace("\n", "\r\n").encode("cp1252"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        ("Day 1, final\n\n" + CLEAN.replace("team,problem", "Team,PROBLEM") + ",,,\n").encode("utf-8-sig"),
        CLEAN.partition("\n")[2].replace("AC", "ac").replace("600", "0:10:00").encode(),
    ],
)
def test_the_same_table_however_it_was_saved(tmp_path, saved):
    (path := tmp_path / "runs.csv").write_bytes(saved)
    assert [list(row.values()) for row in standings(path)] == [
        ["1", "São João", "1", "10"],
        ["2", "007", "1", "22"],
        ["3", "'=1+1", "0", "0"],
    ]


@pytest.mark.parametrize("row", ["x,A,1.234,AC", "x,A,soon,AC", "x,A,-5,AC", "x,A,5,maybe", "x,A,5"])
def test_a_bad_row_is_named(row):
    with pytest.raises(Refused, match="Line 6"):
        read_runs(f"{CLEAN}{row}\n".encode())


@given(st.binary(max_size=40), st.integers(0, len(CLEAN)))
def test_damage_is_read_or_refused(junk, place):
    data = CLEAN.encode()
    try:
        runs = read_runs(data[:place] + junk + data[place:])
    except Refused:
        return
    assert all(run.team and run.seconds >= 0 for run in runs)


def test_a_dat_gives_teams_by_id_and_says_what_has_no_verdict(tmp_path):
    log = '@contlen 60\n@p A,Sum,10,0\n@t 07,0,1,"Ana"\n@s 07,A,1,5,WA\n@s 07,A,2,9,??\n@s 07,A,3,65,OK\n'
    (path := tmp_path / "contest.dat").write_text(log)
    result = CliRunner().invoke(app, ["standings", str(path)], catch_exceptions=False)
    assert result.stdout == "rank,team,solved,penalty\n1,07,1,11\n"
    assert "Runs with no verdict: 1 of 3." in result.stderr
    assert standings(path, "--penalty", "0")[0]["penalty"] == "1"
