from fractions import Fraction

import pytest

from mojlib.rules.scoring import Counting, Mode, Rounding, Run, standings
from mojlib.rules.verdicts import FREE, Verdict


def run(team, minute, verdict, problem="A", *subtasks):
    verdict = verdict and Verdict(verdict)
    scores = tuple(map(Fraction, subtasks))
    return Run(
        team, problem, minute * 60, verdict, bool(verdict) and verdict not in FREE, sum(scores), scores
    )


def table(*runs, guests=(), mode=Mode.ICPC, **scoring):
    return {row.team: row for row in standings("XYZ", runs, mode.rule(**scoring), guests)}


def test_only_rejections_before_the_accept_cost():
    verdicts = ["WA", "CE", "JE", "PE", "CS", "AC", "WA", "AC"]
    rows = table(*(run("X", 10 + n, verdict) for n, verdict in enumerate(verdicts)), run("X", 30, "WA", "B"))
    assert (rows["X"].solved, rows["X"].penalty) == (1, 15 + 2 * 20)


def test_the_earlier_last_accept_breaks_a_tie_and_equals_share_a_rank():
    rows = table(run("X", 0, "WA"), run("X", 10, "AC"), run("Y", 30, "AC"), run("Z", 30, "AC"))
    assert [(row.team, row.rank, row.penalty) for row in rows.values()] == [
        ("X", 1, 30),
        ("Y", 2, 30),
        ("Z", 2, 30),
    ]


@pytest.mark.parametrize(("rounding", "penalty"), [(Rounding.PER_PROBLEM, 2), (Rounding.TOTAL, 3)])
def test_rounding(rounding, penalty):
    assert table(run("X", 1.5, "AC"), run("X", 1.5, "AC", "B"), rounding=rounding)["X"].penalty == penalty


@pytest.mark.parametrize(("earlier", "first"), [(None, set()), ("WA", {"Y"}), ("AC", {"X"})])
def test_first_to_solve_waits_for_earlier_runs(earlier, first):
    rows = table(run("X", 10, earlier), run("Y", 20, "AC"), run("X", 30, "AC"))
    assert {team for team in "XY" if rows[team].cells["A"].first} == first


def test_a_guest_takes_no_rank_and_no_first_solve():
    rows = table(run("X", 1, "AC"), run("Y", 2, "AC"), guests={"X"})
    assert [(row.rank, row.cells["A"].first) for row in (rows["X"], rows["Y"])] == [(None, False), (1, True)]


@pytest.mark.parametrize(
    ("counting", "score"), [(Counting.BEST, 70), (Counting.LAST, 30), (Counting.SUBTASK, 100)]
)
def test_which_run_gives_the_points(counting, score):
    runs = run("X", 1, "WA", "A", 0, 70), run("X", 2, "TLE", "A", 30, 0), run("X", 3, "CE")
    assert table(*runs, mode=Mode.POINTS, counting=counting)["X"].score == score


def test_thirds_make_exactly_a_hundred():
    runs = [run("X", n, "WA", "A", *(Fraction(100, 3) * (n == k) for k in range(3))) for n in range(3)]
    assert table(*runs, mode=Mode.POINTS, counting=Counting.SUBTASK)["X"].score == 100
