import pytest

import mojlib
from tests.table import refusal_of


def test_a_new_contest_loads_as_empty_frames(table):
    camp = mojlib.load(table.chief)
    assert (len(camp.problems), len(camp.submissions), len(camp.votes), len(camp.claims)) == (2, 0, 0, 0)
    assert "Too few runs" in mojlib.analysis.analyse(camp).findings[0].text


def test_the_frames_follow_a_run_from_submission_to_ruling(table):
    table.admin.configure(time_zone="Asia/Shanghai")
    run = table.run("WA", team="t2", problem="B")
    table.j1.claim(run)
    table.wait(40)
    table.j1.vote(run, "WA")
    table.vote(run, j2="PE")
    table.chief.decide(run, "PE", score=12.5)
    table.submit()
    table.contest.close()
    camp = mojlib.load(table.folder)
    first, ungraded = camp.submissions.to_dict("records")
    assert [first[name] for name in ("problem", "login", "machine", "verdict", "score")] == [
        "B",
        "t2",
        "WA",
        "PE",
        12.5,
    ]
    assert (first["released_at"] - first["submitted_at"]).total_seconds() == pytest.approx(40)
    assert first["released_at"].timestamp() == pytest.approx(table.now, abs=1e-3)
    assert first["released_at"].utcoffset().total_seconds() == 8 * 3600
    assert camp.submissions["verdict"].isna().tolist() == [False, True]
    assert ungraded["id"] == run + 1
    assert camp.votes[["submission", "judge", "verdict", "final", "seconds"]].to_numpy().tolist() == [
        [run, "j1.judge", "WA", "PE", pytest.approx(40)],
        [run, "j2.judge", "PE", "PE", 0],
    ]
    assert camp.claims["ending"].tolist() == ["voted", "voted"]
    assert camp.releases[["how", "chief"]].to_numpy().tolist() == [["ruling", "chief.cjudge"]]


def test_it_loads_through_a_running_daemon(daemon):
    daemon.connect("t1").submit("A", text="print(3)", language="python")
    assert mojlib.load(daemon.folder).submissions["login"].tolist() == ["t1"]
    assert len(mojlib.load(daemon.connect("chief.cjudge")).submissions) == 1
    assert refusal_of(mojlib.load, daemon.connect("j1.judge")) == "forbidden"


def test_a_snapshot_holds_no_secret_and_no_planned_round(table):
    table.admin.add_round("Tomorrow")
    content = table.chief.snapshot()
    assert b"Name of t1" in content
    for secret in (b"argon2", b"password", b"Tomorrow"):
        assert secret not in content


def test_a_rejudged_run_keeps_its_first_times_and_has_two_reviews(table):
    table.vote(run := table.run("WA"), j1="WA", j2="WA")
    table.wait(60)
    rejudge = table.chief.rejudge(run)
    table.grade(run, "TLE")
    table.chief.apply_rejudge(rejudge)
    table.chief.decide(run, "RE")
    table.chief.correct(run, "TLE", "a slip")
    camp = mojlib.load(table.chief)
    [row] = camp.submissions.itertuples()
    assert (row.machine, row.verdict, row.graded_at, row.released_at) == (
        "TLE",
        "TLE",
        *[row.submitted_at] * 2,
    )
    assert camp.reviews[["machine", "final", "how"]].to_numpy().tolist() == [
        ["WA", "WA", "votes"],
        ["TLE", "TLE", "correction"],
    ]


def test_rounds_are_told_apart(table):
    table.vote(table.run("AC"), j1="AC", j2="AC")
    table.admin.add_round("Second warm-up", warmup=True)
    table.admin.end_round()
    table.admin.promote()
    camp = mojlib.load(table.chief)
    sizes = [
        len(part.votes)
        for part in (camp, camp.round(), camp.round(1), camp.round("Round 1"), camp.official())
    ]
    assert sizes == [2, 0, 2, 2, 2]
    assert camp.official().rounds["name"].tolist() == ["Round 1"]
    assert (camp.problem_labels()[1], camp.round(1).problem_labels()[1]) == ("A (Round 1)", "A")
    assert refusal_of(camp.round, "Day 9") == "unknown_round"
    assert camp.round("round 1").rounds["id"].tolist() == [1]


def test_a_notebook_finds_its_contest(table, tmp_path, monkeypatch):
    monkeypatch.delenv("MOJLIB_DIR", raising=False)
    monkeypatch.chdir(table.folder / "files")
    assert mojlib.analysis.find_contest() == table.folder
    monkeypatch.chdir(tmp_path)
    assert refusal_of(mojlib.load) == refusal_of(mojlib.load, tmp_path) == "no_contest"
    monkeypatch.setenv("MOJLIB_DIR", str(table.folder))
    assert mojlib.analysis.find_contest() == table.folder
