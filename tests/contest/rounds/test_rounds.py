import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from threading import Barrier

import pytest

from mojlib import Refused
from tests.table import Table, refusal_of, write_problem


@pytest.fixture
def day(table, tmp_path):
    """The id of a planned round."""
    return table.admin.add_round("Day 1", [write_problem(tmp_path, "secret")], minutes=120)


def blockers(table):
    return [each.code for each in table.admin.blockers()]


def names(client):
    return [each.name for each in client.rounds()]


def test_a_planned_round_is_known_only_to_admins(table, day):
    assert names(table.admin) == ["Round 1", "Day 1"]
    assert [problem.name for problem in table.admin.problems(day)] == ["secret"]
    for client in (table.chief, table.j1, table.t1):
        assert names(client) == ["Round 1"]
        assert refusal_of(client.statement, "A", day) == refusal_of(client.board, day) == "unknown_round"


def test_planned_rounds_are_edited_reordered_and_deleted(table, day):
    second, third = (table.admin.add_round(name) for name in ("Day 2", "Day 3"))
    table.admin.move_round(third, 1)
    assert names(table.admin) == ["Round 1", "Day 3", "Day 1", "Day 2"]
    table.admin.move_round(day, 99)
    table.admin.add_round("Day 4")
    table.admin.delete_round(second)
    table.admin.edit_round(third, name="Opening", minutes=30, warmup=True, start="2040-01-01T09:00Z")
    assert names(table.admin) == ["Round 1", "Opening", "Day 1", "Day 4"]
    assert table.admin.rounds()[1].pick("minutes", "warmup", "starts_at") == {
        "minutes": 30,
        "warmup": True,
        "starts_at": 2209021200,
    }
    table.admin.edit_round(third, start="")
    assert table.admin.rounds()[1].starts_at is None
    table.admin.end_round()
    assert table.admin.promote() == third


def test_a_round_that_has_started_keeps_its_start_and_its_kind(table):
    assert (
        refusal_of(table.admin.delete_round, 1) == refusal_of(table.admin.move_round, 1, 1) == "not_planned"
    )
    assert refusal_of(table.admin.edit_round, warmup=True) == "wrong_phase"
    assert refusal_of(table.admin.edit_round, name="Lost", start="2040-01-01 09:00") == "wrong_phase"
    table.admin.edit_round(name="Practice", warmup=False)
    assert table.t1.overview().round.name == "Practice"


def test_every_blocker_is_listed_and_each_has_its_remedy(table):
    table.admin.configure(freeze_minutes=300)
    ungraded, unreviewed = table.submit(), table.run("WA")
    table.contest.graders.capacity = 0
    assert blockers(table) == [
        *("not_ended", "jobs_in_flight", "open_items", "pending_verdicts"),
        *("grading_down", "frozen", "no_next_round"),
    ]
    with pytest.raises(Refused) as refused:
        table.admin.promote()
    assert all(each.message in str(refused.value) for each in table.admin.blockers())
    html = table.screen(table.admin, "admin")
    assert all('href="' in item.partition("</li>")[0] for item in html.split('id="blocker-')[1:])
    assert html.count('id="blocker-') == 7

    def revive_grading():
        table.contest.graders.capacity = 1
        table.contest.topics.touch("graders")

    remedies = [
        ("not_ended", lambda: (table.wait(1), table.admin.end_round())),
        ("jobs_in_flight", lambda: table.grade(ungraded)),
        ("grading_down", revive_grading),
        ("frozen", table.admin.unfreeze),
        ("no_next_round", lambda: table.admin.add_round("Day 1")),
        ("open_items", lambda: [table.chief.decide(run, "WA") for run in (ungraded, unreviewed)]),
    ]
    for code, remedy in remedies:
        assert code in blockers(table)
        assert refusal_of(table.admin.promote) == "blocked"
        remedy()
        assert code not in blockers(table)
    assert blockers(table) == []
    assert table.admin.promote() == 2


def test_a_held_problem_and_an_unapplied_rejudge_block_too(table, day):
    table.admin.configure(manual_verdict=False)
    table.chief.hold_problem("A")
    run = table.run()
    table.admin.end_round()
    assert blockers(table) == ["pending_verdicts"]
    table.chief.hold_problem("A", False)
    rejudge = table.chief.rejudge(problem="A")
    table.grade(run, "WA")
    assert blockers(table) == ["pending_verdicts"]
    table.chief.drop_rejudge(rejudge)
    assert blockers(table) == []


def test_late_runs_block_nothing_and_stay_in_their_round(table, day):
    table.admin.end_round()
    table.wait(1)
    table.run()
    ungraded = table.submit()
    table.admin.promote()
    table.admin.start_round()
    table.grade(ungraded)
    assert table.j1.queue() == table.t1.submissions() == []
    assert [(run.late, run.verdict) for run in table.t1.submissions(round=1)] == [(True, None)] * 2


def test_nothing_of_a_warm_up_shows_in_the_next_round(table, day):
    table.chief.set_matrix([{"problem": "A", "verdict": "CE"}, {"verdict": "TLE"}])
    table.admin.give_extra_time("t1", 30)
    table.vote(table.run(), j1="AC", j2="AC")
    table.t1.ask("Is there coffee?")
    table.chief.post_news("Welcome", "To the warm-up.")
    settings, accounts, board = table.admin.settings(), table.admin.accounts(), table.public.board()
    table.admin.end_round()
    table.admin.promote()

    assert table.t1.overview().round.pick("name", "phase", "length_seconds") == {
        "name": "Day 1",
        "phase": "waiting",
        "length_seconds": 7200,
    }
    assert table.t1.problems() == []
    table.admin.start_round()
    assert [problem.name for problem in table.t1.problems()] == ["secret"]
    assert table.t1.submissions() == table.chief.submissions() == table.j1.queue() == []
    assert table.t1.clarifications() == table.chief.clarifications() == table.t1.news() == []
    assert [row.cells for row in table.chief.board().rows] == [{}] * 3
    assert sum(judge.votes for judge in table.chief.judge_table()) == 0
    assert (table.admin.settings(), table.admin.accounts()) == (settings, accounts)
    assert table.public.board(round=1) == board
    assert table.t1.submission(table.run("CE")).verdict is None  # the rule named the warm-up's problem A
    assert table.t1.submission(table.run("TLE")).verdict == "TLE"


def test_an_archive_is_untouched_by_what_changes_later(table, day):
    table.chief.decide(table.run("WA"), "WA")
    table.chief.decide(table.run("AC"), "AC")
    table.admin.end_round()
    table.admin.close_round()
    board = table.public.board()
    table.admin.configure(penalty_minutes=5, freeze_minutes=500, scoring="points")
    table.admin.edit_account("t1", name="Renamed", guest=True)
    table.admin.remove_account("t2")
    assert table.public.board() == board
    assert board.rows[0].penalty == 20
    assert table.admin.round_totals().pick("teams", "runs", "accepted") == {
        "teams": 3,
        "runs": 2,
        "accepted": 1,
    }
    assert refusal_of(table.submit) == refusal_of(table.admin.extend_round, 5) == "no_live_round"
    assert refusal_of(table.admin.edit_problem, "A", title="New") == "closed"
    assert table.admin.promote() == day


@pytest.mark.parametrize("ahead_seconds", [600, -600])
def test_a_promoted_round_starts_by_itself_only_if_its_time_is_ahead(table, day, ahead_seconds):
    scheduled = table.admin.overview().round.starts_at // 1 + 3600
    table.admin.edit_round(day, start=datetime.fromtimestamp(scheduled, UTC).isoformat())
    table.admin.end_round()
    table.wait(scheduled - ahead_seconds - table.now)
    assert ("waits until you start it" in table.admin.explain_promote()) == (ahead_seconds < 0)
    table.admin.promote()
    shown = table.t1.overview().round
    assert (shown.phase, shown.ends_at) == ("waiting", scheduled + 7200 if ahead_seconds > 0 else None)


def test_a_round_that_never_ran_shows_no_team_its_problems(table, day):
    table.admin.end_round()
    table.admin.promote()
    assert 'id="end"' not in table.screen(table.admin, "admin", "tab=clock")
    table.admin.end_round()
    assert (table.t1.problems(), refusal_of(table.submit)) == ([], "not_started")
    assert "Skipped" in table.screen(table.admin, "admin", "tab=clock")
    table.screen(table.t1, "team")
    table.admin.close_round()
    assert table.t1.problems(round=day) == table.public.board(round=day).problems == []
    assert refusal_of(table.admin.open_practice, str(day)) == "skipped"
    assert [each.round_id for each in table.admin.camp_results().boards] == [1]
    assert table.admin.rounds()[1].minutes == 120


def test_a_skipped_round_can_be_started_after_all(table, day):
    table.admin.end_round()
    table.admin.promote()
    table.admin.end_round()
    table.admin.start_round()
    assert table.t1.overview().round.ends_at == table.now + 7200
    assert table.t1.problems()


def test_a_promotion_says_what_is_left_and_keeps_the_balloons_until_the_start(table, day):
    table.chief.decide(table.run("AC"), "AC")
    table.t1.request_printout(text="notes")
    table.wait(1)
    table.admin.end_round()
    assert table.admin.explain_promote().endswith(
        "printed: 1. Balloons still to deliver, which stay listed until the next round starts: 1."
    )
    table.admin.promote()
    assert table.desk.printouts() == table.t1.printouts() == []
    table.t1.request_printout(text="notes")
    assert "the last round" in table.screen(table.desk, "staff")
    table.desk.deliver_balloon("t1", "A")
    table.admin.start_round()
    assert table.desk.balloons() == []


def test_a_submission_that_races_the_promotion_lands_whole_in_one_round(table, day):
    table.admin.end_round()
    table.wait(1)
    together = Barrier(4, timeout=60)

    def submit_across(team):
        sent = [table.submit(team)]
        together.wait()
        for _ in range(8):
            with suppress(Refused):  # between the promotion and the start
                sent.append(table.submit(team))
        together.wait()
        return [*sent, table.submit(team)]

    with ThreadPoolExecutor(3) as threads:
        racing = [threads.submit(submit_across, team) for team in ("t1", "t2", "t3")]
        together.wait()
        table.admin.promote()
        table.admin.start_round()
        together.wait()
        sent = sorted(run for each in racing for run in each.result())
    runs = table.rows(
        "SELECT r.*, p.round_id AS home FROM runs r JOIN problems p ON p.id = problem_id ORDER BY 1"
    )
    assert [run.id for run in runs] == sent
    assert {(run.round_id, run.home, run.late) for run in runs} == {(1, 1, True), (day, day, False)}
    assert [run.round_id for run in runs] == sorted(run.round_id for run in runs)


def test_a_kill_during_promotion_leaves_the_old_round_or_the_new(table, day, tmp_path):
    table.vote(table.run(), j1="AC", j2="AC")
    table.admin.end_round()

    def state(table):
        return (
            table.rows("SELECT state, closed_at IS NULL AS a, final_entrants, final_settings FROM rounds"),
            table.rows("SELECT kind FROM events ORDER BY id"),
            table.chief.board(round=1),
        )

    old = state(table)
    table.contest.close()
    copies = [shutil.copytree(table.folder, tmp_path / f"copy{number}") for number in range(8)]
    command = [sys.executable, Path(__file__).with_name("dying_promotion.py"), str(table.now), *copies]
    assert json.loads(subprocess.check_output(command)) == [-9] * 8
    table.open()
    table.admin.promote()
    new = state(table)

    outcomes = []
    for copy in copies:
        survivor = Table(copy)
        survivor.now = table.now
        outcomes.append([old, new].index(state(survivor)))
        if not outcomes[-1]:
            assert survivor.admin.promote() == day
        survivor.contest.close()
    assert outcomes[:4] == [0] * 4
    assert outcomes[-1] == 1


def test_an_archive_shows_its_scores_whatever_the_scoring_is_now(table, day):
    table.admin.configure(manual_verdict=False, scoring="points")
    run = table.run("WA", score=60)
    table.wait(1)
    table.admin.end_round()
    table.admin.promote()
    table.admin.configure(scoring="icpc")
    assert table.t1.submission(run).score == table.chief.submissions(round=1)[0].machine_score == 60


def test_an_archive_is_never_held_and_asks_for_no_ruling(table):
    table.admin.end_round()
    late = table.submit()
    table.contest.graders.languages = frozenset({"c"})
    assert [run.id for run in table.chief.summary().ungradable] == [late]
    table.admin.close_round()
    assert table.chief.summary().ungradable == []
    assert refusal_of(table.chief.hold_problem, "A") == "no_live_round"


def test_an_absent_second_disk_holds_up_no_promotion(table, day, tmp_path):
    (stick := tmp_path / "stick").mkdir()
    table.admin.configure(backup_folder=str(stick))
    stick.rename(tmp_path / "elsewhere")
    table.admin.end_round()
    assert table.admin.promote() == day
    assert [backup.reason for backup in table.admin.backups()] == ["promotion"]
    assert refusal_of(table.admin.back_up) == "backup_failed"
