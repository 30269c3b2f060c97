"""Commands and screens keep to the thing that was chosen, and say so when it has changed."""

import json
import re
from html import unescape

import pytest

from mojlib import Refused
from tests.contest.rejudging.test_rejudging import fail
from tests.table import ADD, refusal_of
from tests.three_days import next_day


def test_a_problems_id_follows_it_to_another_letter_but_not_into_another_round(table):
    chosen = f"#{table.t1.problems()[0].id}"
    table.admin.edit_problem("A", letter="B")
    run = table.submit(problem=chosen)
    assert table.t1.submission(run).problem == "B"
    table.chief.decide(run, "AC")
    next_day(table, "Day 2")
    assert refusal_of(table.submit, problem=chosen) == "unknown_problem"
    assert refusal_of(table.t1.ask, "Why?", problem=chosen) == "unknown_problem"


def test_no_button_names_a_problem_by_its_letter(table):
    for team in ("t1", "t2", "t3"):
        fail(table, team)
    table.chief.decide(table.run("AC", problem="B"), "AC")
    table.chief.hold_problem("B")
    table.admin.edit_problem("B", cpu_seconds=3)
    screens = table.screen(table.chief, "chief") + table.screen(table.desk, "staff")
    buttons = re.findall(r'data-command="(\w+)" data-arguments="([^"]*)"', screens)
    assert {
        (name, json.loads(unescape(given))["problem"]) for name, given in buttons if "problem" in given
    } == {
        ("hold_problem", "#1"),
        ("clear_test", "#1"),
        ("hold_problem", "#2"),
        ("rejudge", "#2"),
        ("deliver_balloon", "#2"),
    }


def test_decide_does_not_turn_into_correct(table):
    route = f"tab=review&id={(run := table.run())}&decide=1"
    assert 'data-command="decide"' in table.screen(table.chief, "chief", route)
    table.vote(run, j1="AC", j2="AC")
    screen = table.screen(table.chief, "chief", route)
    assert "This run got its verdict before you ruled." in screen
    assert "<form" not in screen


def test_runs_that_were_given_up_come_last_and_in_turn(table):
    runs, taken = [table.run() for _ in range(3)], []
    for _ in range(6):
        taken.append(table.j1.claim_next().id)
        table.j1.give_up(taken[-1])
    assert taken == runs * 2
    assert table.j2.claim_next().id == runs[0]


def test_a_file_of_no_known_language_is_told_only_endings_that_would_do(table, tmp_path):
    table.admin.configure(languages=["cpp", "python"])
    (source := tmp_path / "a.cpp.txt").write_text(ADD)
    with pytest.raises(Refused, match=r"a\.cpp\.txt .* endings: \.cpp \.py\.$"):
        table.t1.submit("A", source)
    assert table.t1.submission(table.t1.submit("A", source, "cpp")).language == "cpp"
