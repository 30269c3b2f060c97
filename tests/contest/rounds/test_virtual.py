import random
import shutil

import pytest

from tests.contest.runs.test_secrecy import readable
from tests.table import ADD, Table, refusal_of, write_problem
from tests.three_days import add_day

MINUTE = 60


def hold_day(
    table, runs=((10, "t1", "A", "AC"), (100, "t2", "A", "WA"), (250, "t2", "B", "AC")), says="Yes."
):
    """t3 is absent. At minute 200 there is an answer, an edit and news."""
    admin, start = table.admin, table.now - 1
    admin.configure(manual_verdict=False, freeze_minutes=60)
    for minute, team, *run in sorted([*runs, (5, ""), (200, "")]):
        table.wait(start + minute * MINUTE - table.now)
        if team:
            table.run(run[1], team, run[0])
            continue
        admin.reserve_question(question := table.t1.ask("Is it?"))
        admin.answer_question(question, "Early." if minute == 5 else says, public=True)
        if minute == 200:
            admin.edit_answer(1, f"Edited: {says}")
            admin.post_news(says)
    table.wait(start + 301 * MINUTE - table.now)
    admin.unfreeze()
    admin.close_round()
    admin.configure(manual_verdict=True)
    admin.open_practice(1)
    admin.share_sources(1)
    admin.show_editorial("start")
    (notes := table.folder.parent / f"{says}.txt").write_text(says)
    admin.add_round_file(notes, shown="start")
    admin.allow_virtual(1)


def shown(board):
    return [(row.login, row.rank, row.solved, row.penalty) for row in board.rows if row.cells]


def test_a_team_sits_the_day_on_its_own_clock(table):
    hold_day(table)
    team, final = table.t3, table.t1.board()
    team.start_virtual(1)
    assert (team.overview().round.ends_at, team.overview().round.virtual) == (table.now + 300 * MINUTE, True)
    assert shown(team.board()) == team.clarifications() == team.camp_standings().rounds == []
    assert refusal_of(team.practise, 1, "A", text=ADD, language="python") == "no_practice"
    assert refusal_of(team.ask, "Why?") == "virtual"

    table.wait(7 * MINUTE)
    run = table.run("AC", "t3")
    assert (team.submission(run).verdict, team.submission(run).score) == ("AC", None)
    assert refusal_of(team.practice_feedback, run) == "not_practice"
    assert [each.id for each in team.submissions()] == [each.id for each in team.my_round().runs] == [run]
    assert [each.answer for each in team.clarifications()] == ["Early."]
    assert shown(team.board()) == [("t3", 1, 1, 7)]
    table.wait(4 * MINUTE)
    assert [(row.login, row.cells["A"].first) for row in team.board().rows[:2]] == [
        ("t3", False),
        ("t1", True),
    ]
    assert table.t1.board() == final

    table.wait(228 * MINUTE)
    assert [each.answer for each in team.clarifications()] == ["Edited: Yes.", "Yes."]
    assert (len(team.news()), team.overview().round.frozen) == (1, False)
    table.wait(12 * MINUTE)
    assert team.overview().round.frozen
    assert team.board().rows[-1].cells["B"].pending == 1

    table.wait(49 * MINUTE)
    assert refusal_of(table.submit, "t3") == "no_live_round"
    assert shown(team.board()) == shown(table.public.board()) == [("t3", None, 1, 7), *shown(final)]
    assert team.board().rows[0].virtual
    assert refusal_of(team.start_virtual, 1) == "already_sat"
    assert (team.progress().total, team.progress().upsolved, team.practice_rounds()) == (0, 0, [1])
    assert shown(table.admin.round_results()) == shown(final)

    table.admin.count_virtual(1, "t3")
    assert (
        shown(team.board())[:2]
        == shown(table.admin.round_results())[:2]
        == [("t3", 1, 1, 7), ("t1", 2, 1, 10)]
    )
    assert team.progress().days[0].place == 1


def test_who_may_start_one(table):
    assert refusal_of(table.admin.allow_virtual, 1) == "not_closed"
    hold_day(table)
    assert refusal_of(table.t1.start_virtual, 1) == "already_sat"
    assert (table.t1.virtual_rounds(), [each.state for each in table.t3.virtual_rounds()]) == (
        [],
        ["offered"],
    )
    table.admin.allow_virtual(1, allowed=False)
    assert refusal_of(table.t3.start_virtual, 1) == "no_virtual"
    table.admin.allow_virtual(1)
    add_day(table, "Day 2")
    table.admin.promote()
    table.admin.start_round()
    assert refusal_of(table.t3.start_virtual, 1) == "teams_busy"


def test_it_goes_on_beside_the_next_day_and_blocks_nobody(table):
    hold_day(table)
    reusing = add_day(table, "The same tests")
    assert refusal_of(table.t3.start_virtual, 1) == "in_play"
    table.admin.delete_round(reusing)
    (package := write_problem(table.folder.parent / "day 2")).joinpath("2.in").write_text("21 21\n")
    day = table.admin.add_round("Day 2", [package])
    table.admin.promote()
    table.t3.start_virtual(1)
    run = table.submit("t3")
    table.t3.request_printout(submission=run)
    assert len(table.desk.printouts()) == 1
    table.admin.start_round()
    assert [each.id for each in table.t3.overview().live] == [day, 1]
    table.admin.end_round()
    table.admin.close_round()
    table.grade(run)
    assert table.t3.submission(run).verdict == "AC"
    table.t3.end_virtual(1)
    assert not table.t3.overview().live


def test_a_virtual_team_sees_earlier_ones_at_its_own_minute_and_no_later_one(table):
    hold_day(table, [(10, "t1", "A", "AC")])
    table.t2.start_virtual(1)
    table.wait(30 * MINUTE)
    table.run("AC", "t2")
    table.t3.start_virtual(1)
    table.run("AC", "t3")
    assert [row[0] for row in shown(table.t2.board())] == ["t1", "t2"]
    assert [row[0] for row in shown(table.t3.board())] == ["t3"]
    table.wait(31 * MINUTE)
    assert shown(table.t3.board()) == [("t3", 1, 1, 0), ("t1", 2, 1, 10), ("t2", None, 1, 30)]


def runs_between(chance, first, last, count, teams=("t1", "t4")):
    minutes = sorted(chance.sample(range(first, last), count))
    return [
        (each, chance.choice(teams), chance.choice("AB"), chance.choice(["AC", "WA"])) for each in minutes
    ]


@pytest.mark.parametrize("seed", [1, 2])
def test_nothing_that_it_can_read_depends_on_what_came_after_its_clock(new_contest, tmp_path, seed):
    """From then on, the day's teams, ghosts, an earlier virtual team and the jury differ between two contests."""
    chance = random.Random(seed)
    clock = chance.randrange(30, 190)
    day, ghosts, earlier = (runs_between(chance, 6, clock, 3) for _ in range(3))
    seen, at_the_end = [], []
    for which in range(2):
        table = Table(shutil.copytree(new_contest, tmp_path / str(which) / "camp"))
        for login in ("t4", "t5"):
            table.admin.add_account(login, f"Name of {login}")
        (package := write_problem(tmp_path / str(which))).joinpath("solution.md").write_text(f"Idea {which}")
        table.admin.replace_package("A", package)
        hold_day(table, day + runs_between(chance, clock + 1, 299, 4), says=f"Answer {which}")
        rows = [
            f"{team},{p},{at * 60},{v}\n"
            for at, team, p, v in ghosts + runs_between(chance, clock + 1, 299, 4)
        ]
        (past := tmp_path / "past.csv").write_text("t1,A,1,WA\nt4,B,1,WA\n" + "".join(rows))
        table.admin.import_ghosts(1, past)
        table.grade(table.as_("t5").practise(1, "A", text=ADD, language="python"))

        table.t2.start_virtual(1)
        start = table.now
        for minute, _team, problem, verdict in earlier + runs_between(chance, clock + 1, 299, 2):
            table.wait(start + minute * MINUTE - table.now)
            table.run(verdict, "t2", problem)
        table.admin.count_virtual(1, "t2")
        table.wait(start + 310 * MINUTE - table.now)
        table.grade(table.as_("t5").practise(1, "B", text=ADD, language="python"), ["AC", "WA"][which])

        table.t3.start_virtual(1)
        table.wait(clock * MINUTE)
        own = table.run("WA", "t3")
        seen.append(readable(table, "t3", [1, own - 2, own]))
        assert len(shown(table.t3.board())) >= 5
        table.t3.end_virtual(1)
        assert f"Idea {which}" in table.t3.solution_text("A").html
        assert table.t3.round_files()
        assert table.t3.accepted_runs(1, "A")
        at_the_end.append(table.t3.board())
        table.contest.close()
    assert [key for key in seen[0] if seen[0][key] != seen[1][key]] == []
    assert at_the_end[0] != at_the_end[1]
