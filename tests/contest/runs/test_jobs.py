from mojlib.contest.runs.submissions import MAX_WAITING_RUNS
from tests.formats.samples import pairs, write
from tests.table import refusal_of


def test_teams_take_turns_so_that_a_flood_starves_nobody(table):
    flood = [table.submit("t1") for _ in range(3)]
    other = table.submit("t2")
    assert [ticket.run.id for ticket in table.tickets()] == [flood[0], other, *flood[1:]]


def test_a_team_may_have_only_so_many_runs_waiting(table):
    first, *_others = [table.submit("t1") for _ in range(MAX_WAITING_RUNS)]
    table.wait(600)
    assert refusal_of(table.submit, "t1") == "throttled"
    assert table.submit("t2")
    table.grade(first)  # it still waits for votes, which is none of the team's doing
    assert table.submit("t1")


def test_a_source_is_graded_under_a_name_that_tells_no_team_but_suits_the_jurys_driver(table, tmp_path):
    files = {
        "problem.yaml": "name: Driven\n",
        ".timelimit": "1",
        "include/python3/main.py": "import answer\n",
        "submissions/accepted/answer.py": "print(input())\n",
    }
    table.admin.add_problems([write(tmp_path / "driven", files | pairs("data/secret/1"))])
    (source := tmp_path / "team_one.py").write_text("print(input())\n")
    names = [table.ticket(table.t1.submit(letter, source)).job.filename for letter in "AC"]
    assert names == ["source.py", "answer.py"]
