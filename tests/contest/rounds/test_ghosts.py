import random

import pytest

from mojlib.figures import ordinal
from mojlib.rules.ghosts import match_problems
from tests.table import refusal_of
from tests.three_days import close, next_day

LOG = """@contest "Final <b>2020</b>"
@contlen 330
@p A,Problem sum,20,0
@p B,Problem add,20,0
@p C,Another,20,0
@t 1,0,1,"Quick"
@t 2,0,1,"Slow"
@s 1,B,1,120,OK
@s 2,B,1,300,WA
@s 2,C,1,400,OK
@s 2,B,2,600,OK
@s 2,A,1,15000,OK
@s 1,A,1,15100,??
@s 1,A,2,19000,OK
"""


@pytest.fixture
def log(table, tmp_path):
    table.admin.configure(manual_verdict=False, freeze_minutes=60)
    (path := tmp_path / "final.dat").write_text(LOG)
    return path


def shown(board):
    return [(row.name, row.solved, row.penalty) for row in board.rows if row.cells]


def test_a_ghost_comes_at_its_own_time_and_obeys_the_freeze_and_a_pause(table, log):
    table.admin.import_ghosts(1, log)
    table.wait(118)
    assert shown(table.t1.board()) == []
    table.wait(2)
    assert shown(table.t1.board()) == shown(table.public.board()) == [("Quick", 1, 2)]

    table.admin.pause_round()
    table.wait(1000)
    assert shown(table.t1.board()) == [("Quick", 1, 2)]
    table.admin.resume_round()
    table.wait(200)
    table.run("AC", "t1")
    table.wait(300)
    board = table.t1.board()
    assert shown(board) == [("Quick", 1, 2), ("Name of t1", 1, 5), ("Slow", 1, 30)]
    assert [(row.rank, row.ghost, row.ghost_rank, row.cells["A"].first) for row in board.rows[:2]] == [
        (None, True, 1, False),
        (1, False, 2, True),
    ]
    assert table.t1.ghost_rank() == {"rank": 2, "of": 2}
    assert "you would be 2nd of 2" in table.screen(table.t1, "team", "tab=board")
    assert "Quick" not in table.screen(table.t1, "team", "tab=board&ghosts=hidden")

    table.wait(15_000)
    assert shown(table.t1.board()) == shown(board)
    assert shown(table.chief.board())[0] == ("Slow", 2, 280)
    table.wait(5000)
    table.admin.unfreeze()
    assert shown(table.t1.board())[:2] == [("Slow", 2, 280), ("Quick", 1, 2)]


def test_ghosts_take_no_part_in_anything_else(table, log):
    def results():
        admin = table.admin
        views = "statistics balloons round_results camp_results clics_events wall_problems reveal"
        return [getattr(admin, name)() for name in views.split()], admin.board(ghosts=False).rows[0].cells

    table.wait(700)
    table.run("AC", "t1")
    table.admin.end_round()
    before = results()
    table.admin.import_ghosts(1, log)
    assert len(shown(table.admin.board())) == 3
    assert results() == before


def test_a_preview_says_how_problems_match_and_stays_off_the_board(table, log):
    table.wait(700)
    report = table.admin.import_ghosts(1, log, preview=True)
    assert [(each.label, each.problem, each.agrees_in) for each in report.problems] == [
        ("A", "B", "title"),
        ("B", "A", "title"),
        ("C", None, None),
    ]
    assert report.notes == [
        "Runs with no verdict: 1 of 7. They stay pending, so the standings may not be final.",
        "Not matched, so their runs are left out: C.",
        "Runs after the end of this round, left out: 1.",
    ]
    assert table.t1.board().ghosts == 0
    assert "Final &lt;b&gt;2020" in table.screen(table.admin, "admin", "tab=ghosts&round=1")

    assert (
        refusal_of(table.admin.match_ghosts, report.id, [{"label": "C", "problem": "B"}]) == "matched_twice"
    )
    table.admin.match_ghosts(report.id, [{"label": "C", "problem": "B"}, {"label": "A"}])
    assert shown(table.t1.board()) == [("Slow", 2, 36), ("Quick", 1, 2)]
    assert refusal_of(table.admin.import_ghosts, 1, log) == "repeated"
    table.admin.remove_ghosts(report.id)
    assert table.t1.ghost_rank() is None


def test_ghosts_from_a_round_of_ours_in_a_round_for_points(table, log):
    table.wait(60)
    table.run("AC", "t2", "B")
    assert refusal_of(table.admin.import_ghosts, 1, from_round=1) == "not_closed"
    table.admin.end_round()
    day = next_day(table, "Day 2", scoring="points")
    assert table.admin.import_ghosts(day, from_round=1).teams == 1
    table.wait(62)
    close(table)
    assert [(row.name, row.score) for row in table.t1.board().rows if row.ghost] == [("Name of t2", 100)]


def by_hand(runs, minute):
    """Solved and penalty, for each team, as the public sees them."""
    results = {}
    for team in {run[0] for run in runs}:
        solved = penalty = 0
        for problem in "AB":
            tries = [run[2:] for run in runs if run[:2] == (team, problem) and run[2] <= minute * 60]
            tries = [
                (seconds, verdict) for seconds, verdict in tries if seconds < 240 * 60 and verdict != "CE"
            ]
            if "AC" in (verdicts := [verdict for _seconds, verdict in tries]):
                solved += 1
                penalty += tries[verdicts.index("AC")][0] // 60 + 20 * verdicts.index("AC")
        results[team] = solved, penalty
    return results


def test_the_board_at_every_tenth_minute_equals_a_calculation_by_hand(table, log):
    chance = random.Random(19)
    runs = [
        (f"g{chance.randrange(40)}", chance.choice("AB"), seconds, chance.choice(["AC", "WA", "WA", "CE"]))
        for seconds in range(30, 18_000, 90)
    ]
    log.write_text("".join(",".join(map(str, run)) + "\n" for run in runs))
    table.admin.import_ghosts(1, log)
    for minute in range(10, 301, 10):
        table.wait(600)
        ghosts = {row.name: (row.solved, row.penalty) for row in table.t1.board().rows if row.ghost}
        assert ghosts == by_hand(runs, minute)


@pytest.mark.parametrize(
    ("theirs", "matched"),
    [
        ({"A": "", "B": "", "C": ""}, {"A": "A", "B": "B"}),
        ({"A": "A: Três Dados", "B": "Renamed"}, {"A": "A", "B": "B"}),
        ({"A": "Other", "B": "tres dados"}, {"B": "A"}),
        ({"A": "A", "B": "B"}, {"A": "A", "B": "B"}),
    ],
)
def test_titles_decide_and_then_letters(theirs, matched):
    assert match_problems(theirs, {"A": ("Três dados", "b"), "B": ("Sum", "a")}) == matched


def test_ordinals():
    assert " ".join(map(ordinal, [1, 2, 3, 4, 11, 22, 113])) == "1st 2nd 3rd 4th 11th 22nd 113th"
