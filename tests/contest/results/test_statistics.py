import json

from tests.table import refusal_of


def test_runs_are_counted_by_problem_language_verdict_and_time(table):
    assert "No team has submitted yet." in table.screen(table.j1, "judge", "tab=statistics")
    table.admin.configure(manual_verdict=False)
    table.run("WA")
    table.run("AC", team="j1.judge")
    table.wait(40 * 60)
    table.run("AC", language="cpp")
    table.run("AC")
    table.submit("t2")
    table.admin.end_round()
    table.wait(5)
    table.run("AC", team="t3")

    counts = table.j1.statistics()
    assert counts.verdicts == {"AC": 2, "WA": 1, "pending": 1}
    assert [(each.letter, each.tried, each.solved) for each in counts.problems] == [("A", 2, 1), ("B", 0, 0)]
    assert {each.language: each.verdicts for each in counts.languages}["cpp"] == {"AC": 1}
    busy = {each.minute: each.verdicts for each in counts.periods if each.verdicts}
    assert (counts.period_minutes, busy) == (2, {0: {"WA": 1}, 40: {"AC": 2, "pending": 1}})

    screen = table.screen(table.j1, "judge", "tab=statistics")
    assert 'title="AC: 2"' in screen
    assert "67%" in screen
    for team in ("t1", "t2"):
        assert team not in screen + json.dumps(counts)
    assert refusal_of(table.t1.statistics) == "forbidden"


def test_a_removed_team_is_not_counted(table):
    table.submit("t1")
    table.submit("t2")
    table.admin.remove_account("t2")
    counts = table.j1.statistics()
    assert (counts.verdicts, counts.problems[0].tried) == ({"pending": 1}, 1)
