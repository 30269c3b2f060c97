from fractions import Fraction

import pytest

from tests.table import refusal_of

MINUTE = 60


@pytest.fixture(autouse=True)
def machine_verdicts(table):
    table.admin.configure(manual_verdict=False)


def rows(client, **arguments):
    return {row.login: row for row in client.board(**arguments).rows}


def test_after_the_freeze_every_run_is_a_pending_mark(table):
    table.admin.configure(freeze_minutes=60)
    table.wait(239 * MINUTE)
    table.run("WA")
    slow = table.submit("t2")
    table.wait(2 * MINUTE)
    table.grade(slow)  # the freeze goes by the time of submission
    for verdict in ("CE", "AC", "WA"):
        table.run(verdict)

    for client in (table.public, table.t1, table.t2, table.tv):
        shown = rows(client)
        assert shown["t1"].cells["A"].pick("pending", "rejections", "minute") == {
            "pending": 3,
            "rejections": 1,
            "minute": None,
        }
        assert (shown["t2"].solved, client.board().problems[0].solved) == (1, 1)
    assert table.chief.board(public=True) == table.public.board()
    assert rows(table.j1)["t1"].penalty == 241 + 20
    assert [run.verdict for run in table.t1.submissions()] == ["WA", "CE", "AC", "WA"]


def test_first_to_solve_waits_for_an_earlier_pending_run(table):
    earlier = table.submit("t1")
    table.run(team="t2")
    assert not rows(table.public)["t2"].cells["A"].first
    table.grade(earlier, "WA")
    assert rows(table.public)["t2"].cells["A"].first


def test_a_hidden_board_opens_when_the_last_team_has_finished(table):
    table.admin.configure(hidden_board=True)
    table.admin.give_extra_time("t2", 10)
    table.run()
    table.wait(305 * MINUTE)
    assert table.t1.board().pick("hidden", "rows", "problems") == {"hidden": True, "rows": [], "problems": []}
    assert rows(table.j1)["t1"].solved == 1
    table.wait(5 * MINUTE)
    assert rows(table.public)["t1"].solved == 1


def test_guests_take_neither_a_rank_nor_a_first_solve_and_the_jury_is_absent(table):
    table.admin.edit_account("t1", guest=True)
    for team in ("j1.judge", "t1", "t2"):
        table.run(team=team)
        table.wait(MINUTE)
    shown = rows(table.public)
    assert [(login, row.rank) for login, row in shown.items()] == [("t1", None), ("t2", 1), ("t3", 2)]
    assert [shown[team].cells["A"].first for team in ("t1", "t2")] == [False, True]


def test_a_group_has_a_board_of_its_own(table):
    table.run(team="t1")
    table.admin.edit_account("t2", group="Juniors")
    assert table.public.board().groups == ["Juniors"]
    assert [(row.login, row.rank) for row in table.public.board(group="Juniors").rows] == [("t2", 1)]


def test_points_count_the_best_run_the_last_or_the_best_of_each_subtask(table):
    table.admin.configure(scoring="points")
    for parts in ((0, 70), (30, 0)):
        table.run("WA", score=sum(parts), subtask_scores=tuple(map(Fraction, parts)))
    for counting, score in {"best": 70, "last": 30, "subtask": 100}.items():
        table.admin.configure(counting=counting)
        assert rows(table.public)["t1"].score == score


@pytest.fixture
def frozen(table):
    """t1 solved A in the open. After the freeze t3 solves both, t2 fails A, and t1 sends A again."""
    table.admin.configure(freeze_minutes=60)
    table.run(team="t1")
    table.wait(250 * MINUTE)
    for verdict, team, problem in ["AC", "t3", "B"], ["AC", "t3", "A"], ["WA", "t2", "A"], ["WA", "t1", "A"]:
        table.run(verdict, team, problem)
    assert refusal_of(table.admin.reveal_next) == refusal_of(table.admin.unfreeze) == "not_ended"
    table.wait(50 * MINUTE)
    return table


def spotlight(table):
    shown = table.tv.reveal()
    return shown.team, shown.problem, [row.login for row in shown.board.rows]


def test_the_reveal_climbs_the_board_and_every_step_can_be_undone(frozen):
    expected = [
        ("t3", "A", ["t1", "t2", "t3"]),
        ("t2", "A", ["t1", "t3", "t2"]),
        ("t2", None, ["t1", "t3", "t2"]),
        ("t3", "B", ["t1", "t3", "t2"]),
        ("t1", None, ["t3", "t1", "t2"]),
        ("t3", None, ["t3", "t1", "t2"]),
    ]
    seen = []
    for step in expected:
        assert spotlight(frozen) == step
        seen.append(frozen.admin.reveal())
        assert seen[-1].board == frozen.public.board()
        assert "frozen" in [each.code for each in frozen.admin.blockers()]
        frozen.admin.reveal_next()
    assert frozen.admin.reveal().stage == "open"
    assert frozen.public.board().rows == frozen.chief.board().rows
    assert refusal_of(frozen.admin.reveal_next) == "not_frozen"

    frozen.restart()
    for before in reversed(seen):
        frozen.admin.reveal_back()
        assert frozen.admin.reveal() == before
    assert not frozen.admin.reveal().can_go_back


def test_skipping_stops_at_the_next_frozen_cell_and_at_the_winner(frozen):
    for login in ("u1", "u2"):
        frozen.admin.add_account(login)
    frozen.admin.reveal_next(skip=True)
    assert spotlight(frozen)[:2] == ("t3", "A")
    frozen.admin.reveal_back()
    assert spotlight(frozen)[:2] == ("u2", None)
    for _ in range(6):
        frozen.admin.reveal_next(skip=True)
    assert spotlight(frozen)[:2] == ("t3", None)


def test_unfreezing_at_once_and_freezing_again(frozen):
    before = frozen.public.board()
    frozen.admin.reveal_next()
    assert refusal_of(frozen.admin.extend_round, 30) == "revealed"
    frozen.admin.unfreeze()
    assert frozen.public.board().rows == frozen.chief.board().rows
    assert refusal_of(frozen.admin.give_extra_time, "t3", 30) == "revealed"
    frozen.admin.refreeze()
    assert frozen.public.board() == before
    frozen.admin.extend_round(30)
    assert frozen.admin.reveal().stage == "playing"


def test_the_reveal_waits_for_every_verdict(frozen):
    frozen.admin.give_extra_time("t2", 5)
    run = frozen.submit("t2", "B")
    frozen.wait(5 * MINUTE)
    assert refusal_of(frozen.admin.reveal_next) == "pending_verdicts"
    frozen.grade(run)
    frozen.admin.reveal_next()
    assert frozen.admin.reveal().cells_left == 3
