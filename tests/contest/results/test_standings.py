"""The camp's standings, against tables worked out by hand from the runs in `three_days`.

| | Day 1, solved | Day 2, points | Day 3, solved |
|---|---|---|---|
| t1 | 2, first | 40, third | absent |
| t2 | 1, second | 160, first | 1, second (penalty 30) |
| t3 | 0, third | 80, second | 1, first (penalty 20) |
"""

import pytest

from tests.table import refusal_of
from tests.three_days import close, edit_account, next_day, play, practise


def table_of(client, **filters):
    rows = client.camp_standings(**filters).rows
    return [
        (row.rank, row.login, round(row.total, 2), [round(day.score, 2) for day in row.days]) for row in rows
    ]


def test_three_days_add_up_by_the_default_formula(camp):
    assert table_of(camp.public) == [
        (1, "t2", 204.17, [37.5, 100, 66.67]),  # 100 × 1/2 × 3/4;  100;  100 × 1/1 × 2/3
        (2, "t3", 137.5, [0, 37.5, 100]),  # 0;  100 × 80/160 × 3/4;  100
        (3, "t1", 115, [100, 15, 0]),  # 100;  100 × 40/160 × 3/5;  0
    ]


def test_weights_best_days_and_upsolving(camp):
    for day in ("Warm-up", "Day 1", "Day 2", "Day 3"):
        camp.admin.open_practice(day)
    practise(camp, "t1", "Day 2", "A", "WA", score=70)  # 30 more than on the day
    practise(camp, "t1", "Day 2", "A", "WA", score=10)
    practise(camp, "t1", "Day 2", "B")  # 100 more
    practise(camp, "t1", "Day 3", "A")
    practise(camp, "t1", "Day 3", "B")
    practise(camp, "t2", "Day 1", "A")  # solved on the day already
    practise(camp, "t3", "Day 2", "B", "WA", score=50)  # less than on the day
    practise(camp, "t2", "Warm-up", "A")
    camp.admin.set_camp_formula(best=2, upsolving=0.4, weights=[{"round": 4, "weight": 1.5}])
    assert table_of(camp.t1) == [
        (1, "t2", 200, [37.5, 100, 100]),
        (2, "t3", 187.5, [0, 37.5, 150]),
        (3, "t1", 160, [100, 41, 60]),  # 15 + 40 × 130/200;  1.5 × 40 × 2/2
    ]
    camp.admin.set_camp_formula(measure="absolute", best=0)
    assert table_of(camp.t1) == [
        (1, "t2", 162.5, [1, 160, 1.5]),
        (2, "t1", 95.2, [2, 92, 1.2]),
        (3, "t3", 81.5, [0, 80, 1.5]),
    ]
    ranking = [(row.rank, row.login, row.solved, row.upsolved) for row in camp.t1.practice_ranking().rows]
    assert ranking == [(1, "t1", 2, 3), (2, "t2", 3, 0), (3, "t3", 1, 0)]

    progress = camp.t1.progress()
    assert [[problem.state for problem in day.problems] for day in progress.days] == [
        ["solved", "solved"],
        ["tried", "upsolved"],
        ["upsolved", "upsolved"],
    ]
    assert [(day.place, day.camp_rank) for day in progress.days] == [(1, 1), (3, 2), (None, 2)]


def test_a_live_round_counts_for_nothing_until_it_is_closed(camp):
    before = table_of(camp.public)
    next_day(camp, "Day 4")
    play(camp, (1, "t1", "A", "AC"))
    assert table_of(camp.public) == before
    close(camp)
    assert table_of(camp.public)[0] == (1, "t1", 215, [100, 15, 0, 100])


def test_a_group_is_ranked_apart_by_the_same_scores(camp):
    for login in ("t1", "t3"):
        for day in (2, 3, 4):
            camp.chief.amend_entrant(login, day, "A late roster", group="Juniors")
    assert [row[:3] for row in table_of(camp.public, group="Juniors")] == [(1, "t3", 137.5), (2, "t1", 115)]


def test_a_guest_is_unranked_and_changes_nobody_s_score(table):
    edit_account(table, "t1", guest=True)
    next_day(table, "Day 2", manual_verdict=False)
    play(table, (1, "t1", "A", "AC"), (1, "t1", "B", "AC"), (1, "t2", "A", "AC"))
    next_day(table, "Day 3")
    assert [row[:3] for row in table_of(table.public)] == [(None, "t1", 200), (1, "t2", 100), (2, "t3", 0)]


@pytest.mark.parametrize(
    "change", [{"upsolving": 2}, {"best": -1}, {"weights": [{"round": 2, "weight": -1}]}]
)
def test_a_formula_out_of_range_is_refused(camp, change):
    assert refusal_of(camp.admin.set_camp_formula, **change) == "bad_argument"


def test_the_screens_keep_names_as_text(camp):
    edit_account(camp, "t2", name="<script>x</script>")
    camp.admin.open_practice("Day 1")
    shown = [
        camp.screen(camp.public, "score", "tab=camp"),
        camp.screen(camp.admin, "admin", "tab=camp"),
        camp.screen(camp.t1, "team", "tab=progress&team=t2"),
        camp.screen(camp.t1, "team", "tab=practice"),
        camp.screen(camp.t1, "team", "tab=practice&round=2&problem=A"),
    ]
    assert all("&lt;script&gt;x" in html and "<script>" not in html for html in shown)
