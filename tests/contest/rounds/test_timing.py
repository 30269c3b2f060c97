from datetime import UTC, datetime

import pytest

from tests.table import refusal_of, write_problem

MINUTE = 60


@pytest.fixture(autouse=True)
def machine_verdicts(table):
    table.admin.configure(manual_verdict=False)


def go_to(table, minute):
    """For a round that was never paused."""
    table.wait(table.admin.clock().starts_at + minute * MINUTE - table.now + 0.001)


def cell(client, team="t1", problem="A"):
    return next(row for row in client.board().rows if row.login == team).cells.get(problem)


def phase(client):
    return client.overview().round.phase


def test_a_run_one_second_late_is_kept_and_counts_after_an_extension(table):
    go_to(table, 300)
    table.wait(1)
    run = table.run()
    shown = table.t1.submission(run)
    assert (shown.late, shown.verdict, len(shown.receipt)) == (True, None, 64)
    assert cell(table.chief) is None
    assert [round(each.late_by_seconds) for each in table.admin.clock().late_runs] == [1]
    table.wait(10 * MINUTE)
    later = table.run(team="t2")

    table.admin.extend_round(1)
    assert table.t1.submission(run).pick("late", "verdict") == {"late": False, "verdict": "AC"}
    assert cell(table.public).minute == 300
    assert table.t2.submission(later).late
    assert phase(table.t1) == "ended"


def test_a_pause_stops_contest_time_and_survives_a_restart(table):
    go_to(table, 10)
    end = table.t1.overview().round.ends_at
    table.admin.pause_round()
    table.wait(1000 * MINUTE)
    table.restart()
    assert phase(table.t1) == refusal_of(table.submit) == "paused"
    assert table.t1.overview().round.paused_with_seconds == pytest.approx(290 * MINUTE, abs=0.01)
    assert refusal_of(table.admin.pause_round) == refusal_of(table.admin.start_round) == "wrong_phase"
    table.admin.resume_round()
    table.wait(2 * MINUTE)
    table.run()
    assert cell(table.public).minute == 12
    assert table.t1.overview().round.ends_at == pytest.approx(end + 1000 * MINUTE, abs=0.01)
    assert refusal_of(table.admin.resume_round) == "wrong_phase"


def test_extra_time_is_for_the_chosen_teams_and_can_be_taken_back(table):
    table.admin.give_extra_time("T1, t3", 15)
    go_to(table, 310)
    assert [phase(each) for each in (table.t1, table.t2, table.admin)] == ["running", "ended", "running"]
    first, second = table.run(team="t1"), table.run(team="t2")
    assert (table.t1.submission(first).verdict, table.t2.submission(second).late) == ("AC", True)

    table.admin.give_extra_time(["t2"], 11)
    table.admin.give_extra_time(["t1"], 0)
    assert (cell(table.public, "t1"), cell(table.public, "t2").minute) == (None, 310)
    assert refusal_of(table.admin.give_extra_time, ["t1", "j1.judge"], 60) == "not_a_team"
    assert [team.login for team in table.admin.clock().extra_time] == ["t2", "t3"]


@pytest.mark.parametrize("minute", [100, 305])
@pytest.mark.parametrize("paused", [False, True])
def test_ending_now_ends_it_for_everyone_and_keeps_what_was_sent(table, minute, paused):
    table.admin.give_extra_time("t1", 30)
    go_to(table, minute)
    run = table.run()
    table.wait(1)
    if paused:
        table.admin.pause_round()
        table.wait(MINUTE)
    table.admin.end_round()
    assert {phase(each) for each in (table.t1, table.t2, table.admin)} == {"ended"}
    table.wait(1)
    assert [table.t1.submission(each).late for each in (run, table.submit())] == [False, True]


def test_a_length_given_by_mistake_is_shortened_but_never_into_the_past(table):
    table.admin.extend_round(600)
    go_to(table, 100)
    assert refusal_of(table.admin.edit_round, minutes=99) == "too_short"
    table.admin.edit_round(minutes=310)
    assert table.t1.overview().round.length_seconds == 310 * MINUTE


def test_the_freeze_follows_the_end_until_it_has_begun(table):
    table.admin.configure(freeze_minutes=60)
    go_to(table, 200)
    table.admin.extend_round(30)
    go_to(table, 269)
    assert table.public.board().frozen_minute is None
    go_to(table, 271)
    table.run()
    table.admin.extend_round(120)
    assert (table.public.board().frozen_minute, cell(table.public).pending) == (270, 1)
    table.wait(1)
    table.admin.end_round()
    assert (table.public.board().frozen_minute, cell(table.public).pending) == (270, 1)


def test_a_shorter_round_never_hides_what_the_public_has_seen(table):
    table.admin.configure(freeze_minutes=60)
    go_to(table, 100)
    table.run()
    table.wait(MINUTE)
    table.admin.edit_round(minutes=120)
    assert (table.public.board().frozen_minute, cell(table.public).minute) == (101, 100)
    table.admin.end_round()
    assert table.public.board().frozen_minute is None


def test_a_scheduled_start_is_in_the_contests_time_zone(table, tmp_path):
    table.admin.add_round("Day 1", [write_problem(tmp_path)])
    table.admin.end_round()
    table.admin.promote()
    table.admin.configure(time_zone="America/Sao_Paulo")
    noon = datetime(2040, 3, 1, 15, tzinfo=UTC).timestamp()
    table.wait(noon - 3 * 3600 - table.now)
    for text in ("12:00", "12:00:00", "2040-03-01 12:00", "2040/03/01 12:00", "2040-03-01T15:00Z"):
        table.admin.start_round(text)
        assert table.t1.overview().round.starts_at == noon
    for text in ("8:00", "25:00", "1200", "01/03/2040 12:00", "2040-03-01", "soon", ":"):
        assert refusal_of(table.admin.start_round, text) == "bad_time"
    assert refusal_of(table.admin.edit_round, start="2039-03-01 12:00") == "bad_time"

    assert (table.t1.problems(), refusal_of(table.submit)) == ([], "not_started")
    table.wait(3 * 3600)
    assert (phase(table.t1), len(table.t1.problems())) == ("running", 1)


@pytest.mark.parametrize("minutes", [0, 10, 90])
def test_the_freeze_cannot_be_changed_until_it_is_revealed(table, minutes):
    table.admin.configure(freeze_minutes=60)
    go_to(table, 250)
    table.run()
    assert refusal_of(table.admin.configure, freeze_minutes=minutes) == "frozen"
    table.admin.configure(freeze_minutes=60, penalty_minutes=10)
    table.wait(1)
    table.admin.end_round()
    assert refusal_of(table.admin.configure, freeze_minutes=minutes) == "frozen"
    assert cell(table.public).pending == 1
    table.admin.unfreeze()
    table.admin.configure(freeze_minutes=minutes)
    assert table.admin.settings().freeze_minutes == minutes


def test_a_mistyped_freeze_is_announced_and_can_be_corrected(table):
    table.admin.configure(manual_verdict=False)
    go_to(table, 100)
    table.run()
    assert "from minute 0 of 300" in (question := table.admin.explain_move_freeze(600))
    assert question.endswith("sees: 0. Public verdicts that are hidden: 1.")
    table.admin.move_freeze(600)
    assert cell(table.public).pending == 1
    assert table.admin.explain_move_freeze(60).endswith("sees: 1. Public verdicts that are hidden: 0.")
    table.admin.move_freeze(60)
    assert cell(table.public).minute == 100


def test_the_rooms_clock_leaves_out_extra_time_until_the_end(table):
    end = table.tv.overview().round.ends_at
    table.admin.give_extra_time(["t1"], 30)
    assert [each.overview().round.ends_at for each in (table.tv, table.t1)] == [end, end + 1800]
    go_to(table, 301)
    assert table.tv.overview().round.ends_at == end + 1800
    assert "of extra time" in table.screen(table.tv, "wall")
