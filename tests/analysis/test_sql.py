import subprocess
from pathlib import Path

import pytest

import mojlib
from mojlib.analysis import details
from mojlib.analysis.camp import ON_DEMAND
from mojlib.analysis.frames import COLUMNS
from mojlib.grading import job
from mojlib.rules.verdicts import Verdict
from tests.daemon import MOJLIB
from tests.table import refusal_of, write_problem

TABLES = (*COLUMNS, *ON_DEMAND)
MANUAL = Path(__file__).parents[2] / "docs" / "tables.md"


def rows(frame):
    return frame.astype(object).where(frame.notna(), None).to_numpy().tolist()


@pytest.fixture
def played(table):
    """t2 fails the second test of A and then solves it. t1 asks twice, and has one answer."""
    table.admin.configure(manual_verdict=False, time_zone="Asia/Shanghai")
    tests = job.TestResult("1", Verdict.AC, 0.25, 3.0), job.TestResult("2", Verdict.WA, 0.5, 4.0, "Too low")
    table.run("WA", "t2", tests=tests)
    table.wait(600)
    table.run("AC", "t2")
    table.run("CE", "t1", "B")
    table.submit("t3")
    question = table.t1.ask("Is it -1?", "A")
    table.t1.ask("When is lunch?")
    table.wait(30)
    table.chief.reserve_question(question)
    table.chief.answer_question(question, "No", public=True)
    table.wait(30)
    table.admin.edit_answer(question, "=Yes")
    return table


def test_the_frames_of_tests_boards_and_clarifications(played, monkeypatch):
    monkeypatch.setattr(details, "RUNS_AT_ONCE", 1)
    camp = mojlib.load(played.chief)
    assert rows(camp.tests[["submission", "problem", "test", "verdict", "cpu_seconds", "message"]]) == [
        [1, "A", "1", "AC", 0.25, ""],
        [1, "A", "2", "WA", 0.5, "Too low"],
        [2, "A", "2", "AC", 0.01, ""],
    ]
    assert rows(camp.boards[["rank", "login", "solved", "penalty"]])[0] == [1, "t2", 1, 30]
    assert [1, "t2", "A", 1, 0, 10] in rows(camp.board_cells.iloc[:, :6])
    waits = "SELECT problem, answer, author, round(epoch(answered_at - asked_at)) FROM clarifications"
    assert rows(camp.sql(waits)) == [["A", "=Yes", "chief.cjudge", 30], [None] * 4]
    assert "t1" not in camp.clarifications.to_csv()


def test_a_question_for_the_camp_is_in_no_round(played):
    played.t2.ask("Where is the bus?", camp=True)
    camp = mojlib.load(played.chief)
    assert rows(camp.sql("SELECT question FROM clarifications WHERE round IS NULL")) == [
        ["Where is the bus?"]
    ]
    assert (len(camp.clarifications), len(camp.round().clarifications)) == (3, 2)


def test_a_query_joins_tables_takes_parameters_and_keeps_the_contests_zone(played):
    camp = mojlib.load(played.chief)
    query = (
        "SELECT name, count(*) FROM Tests JOIN accounts USING (login) WHERE verdict = $verdict GROUP BY ALL"
    )
    assert rows(camp.sql(query, verdict="AC")) == [["Name of t2", 2]]
    assert rows(camp.sql("SELECT id FROM submissions WHERE verdict IS NULL AND score IS NULL")) == [[4]]
    [[hour]] = rows(camp.sql("SELECT hour(submitted_at) FROM submissions WHERE id = 1"))
    assert hour == camp.submissions.submitted_at[0].hour
    assert len(camp.sql("PIVOT submissions ON problem USING count(*) GROUP BY login")) == 3


def test_a_narrowed_camp_narrows_every_table(table, tmp_path):
    table.chief.decide(table.run(), "AC")
    table.t1.ask("Why?")
    table.chief.disqualify("t2", "A phone")
    table.admin.add_round("Day 2", [write_problem(tmp_path)])
    table.admin.end_round()
    table.admin.promote()
    camp = mojlib.load(table.chief)
    for name in ON_DEMAND:
        query = f"FROM {name} WHERE round = 1"
        assert (len(camp.round(1).sql(query)) > 0, len(camp.round("Day 2").sql(query))) == (True, 0)


def test_the_manual_has_every_column_and_an_empty_table_has_its_types(table, request):
    def described(camp):
        return {name: rows(camp.sql(f"DESCRIBE {name}").iloc[:, :2]) for name in camp.sql("SHOW TABLES").name}

    empty = described(mojlib.load(table.chief))
    assert sorted(empty) == sorted(TABLES)
    lines = MANUAL.read_text().splitlines()
    for name, columns in empty.items():
        [line] = [each for each in lines if each.startswith(f"| `{name}` |")]
        assert line.split("|")[3].replace("`", "").strip().split(", ") == [
            column for column, _type in columns
        ]
    table.vote(table.run(), j1="AC", j2="AC")
    assert described(mojlib.load(request.getfixturevalue("played").chief)) == empty


def test_a_query_reaches_no_file_and_no_secret(table, tmp_path):
    (note := tmp_path / "note.csv").write_text("word\nprivate\n")
    camp = mojlib.load(table.chief)
    for query in (
        f"FROM '{note}'",
        f"FROM read_text('{note}')",
        f"FROM glob('{tmp_path}/*')",
        f"COPY accounts TO '{tmp_path}/out.csv'",
        f"ATTACH '{table.folder}/contest.duckdb' AS real (READ_ONLY); FROM real.sessions",
        f"SET enable_external_access = true; FROM '{note}'",
        "SELECT password_hash FROM accounts",
        "SELECT login FROM clarifications",
        "FROM sessions",
        "DELETE FROM accounts",
        "",
    ):
        assert refusal_of(camp.sql, query) == "bad_query"
    assert not (tmp_path / "out.csv").exists()


def sql(folder, query):
    done = subprocess.run([MOJLIB, "sql", folder, query], capture_output=True, text=True)
    return done.stdout.splitlines(), done.stderr, done.returncode


def test_the_command_prints_csv_with_no_daemon(played):
    played.contest.close()
    query = "SELECT answer, -sum(id) AS n, 0.5 AS n, public FROM clarifications GROUP BY ALL ORDER BY 2 DESC"
    assert sql(played.folder, query) == (["answer,n,n,public", "'=Yes,-1,0.5,true", ",-2,0.5,false"], "", 0)
    printed, complaint, status = sql(played.folder, "SELECT verdic FROM votes")
    assert (printed, status, "Traceback" in complaint, '"verdict"' in complaint) == ([], 1, False, True)


def test_the_command_reads_through_a_daemon(daemon):
    daemon.connect("t1").ask("Why?")
    assert sql(daemon.folder, "SELECT question FROM clarifications") == (["question", "Why?"], "", 0)
