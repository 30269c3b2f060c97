"""Figures and labels mean one thing, and messages help."""

import html
import re
from datetime import UTC, datetime

import pytest

from mojlib import Refused, figures
from mojlib.dashboards.markup import render
from mojlib.dashboards.presenters import agreement
from mojlib.grading import excerpts
from mojlib.grading.job import Difference
from mojlib.i18n import _, use_locale
from tests.table import refusal_of, write_problem


def test_figures_follow_the_language():
    def written(locale):
        with use_locale(locale):
            return figures.date(datetime(2027, 1, 2, tzinfo=UTC)), figures.limit(0.125), figures.number(100)

    assert written("en") == ("2027-01-02", "0.125", "100")
    assert written("pt_BR") == ("02/01/2027", "0,125", "100")


def test_a_length_is_shown_rounded_and_saving_it_changes_nothing(table):
    table.wait(8.705)
    table.admin.end_round()
    assert 'value="0.16"' in table.screen(table.admin, "admin", "tab=round&round=1")
    table.admin.edit_round(name="Short", minutes=0.16)
    assert table.admin.clock().length_seconds == pytest.approx(9.705)


def test_a_log_names_its_tests_and_offers_a_cut_input_whole(table):
    run = table.run("WA", difference=Difference(b"1" * 4096, b"42", b"41"))
    table.j1.claim(run)
    page = table.screen(table.j1, "judge", f"tab=review&id={run}")
    assert re.findall(r"<span><small>(\w+)</small><b>", page) == ["sample1", "2"]
    assert "Only its beginning" in page
    assert page.count("+20′") == 6
    assert table.j1.failing_input(run) == b"20 22\n"
    assert refusal_of(table.t1.failing_input, run) == "not_practice"
    assert refusal_of(table.j1.failing_input, table.run("AC")) == "no_failing_test"


def test_an_input_keeps_its_empty_first_line(table):
    run = table.run("WA", difference=Difference(b"\nabc\n", b"42", b"41"))
    page = table.screen(table.j1, "judge", f"tab=review&id={run}")
    assert re.findall(r"<pre[^>]*>\n?(.*?)</pre>", page, re.DOTALL) == ["\nabc\n"]  # as a browser reads it


def test_back_from_a_run_leads_to_the_list_as_it_was(table):
    table.run()
    route = "tab=submissions&round=1&problem=A"
    [opening] = re.findall(r'href="\?(tab=review[^"]*)"', table.screen(table.chief, "chief", route))
    assert f'href="?{html.escape(route)}"' in table.screen(table.chief, "chief", html.unescape(opening))


def test_agreement_takes_an_old_snapshot_anew(table, monkeypatch):
    monkeypatch.setattr(agreement, "_kept", None)
    table.screen(table.chief, "chief", "tab=agreement")
    table.vote(table.run(), j1="AC", j2="AC")
    agreement._kept.taken_at -= 8 * 60
    table.screen(table.chief, "chief", "tab=agreement")
    assert len(agreement._kept.camp.votes) == 2


def test_a_title_is_in_the_readers_language_wherever_it_shows(table, tmp_path):
    (package := write_problem(tmp_path, "bread")).joinpath("statement.pt.md").write_text("# Padaria\n\nSome.")
    table.admin.add_problems([package])
    table.chief.decide(table.run("AC", problem="C"), "AC")
    titles = {"en": "Problem bread", "pt_BR": "Padaria"}
    for locale, title in titles.items():
        assert table.as_("", locale).board().problems[2].title == title
        assert table.as_("desk.staff", locale).balloons()[0].problem.title == title


def test_a_points_board_has_its_own_legend(table):
    table.admin.configure(scoring="points")
    assert "Points on each problem" in table.screen(table.public, "score")


def test_a_drill_on_too_much_output_gives_the_size(table):
    excerpt = excerpts.difference(b"", b"", bytes(9 << 20), b"", None)
    table.chief.decide(run := table.run("OLE", difference=excerpt), "OLE")
    table.chief.send_drill("Drill", [{"submission": run}])
    assert "Output: 9.00 of" in table.screen(table.j1, "judge", "tab=drills&id=1")


@pytest.mark.parametrize("stop", ["pause_round", "end_round"])
def test_the_try_form_says_when_it_would_be_refused(table, stop):
    table.t1.try_source("A", text="print(3)", language="python")
    assert "clock runs" not in table.screen(table.t1, "team", "tab=try")
    getattr(table.admin, stop)()
    assert "clock runs" in table.screen(table.t1, "team", "tab=try")


def test_a_team_is_told_what_verdicts_mean(table):
    table.chief.decide(run := table.run("TLE"), "TLE")
    assert "ran too long" in table.screen(table.t1, "team", f"tab=run&id={run}")
    assert "did not compile" in render("help.html", role="team")


def test_the_chief_is_led_to_each_remedy_that_is_the_chiefs(table):
    table.run()
    page = table.screen(table.chief, "chief", "tab=readiness")
    assert "Review queue →" in page
    assert "For the admin: Clock" in page
    assert "?tab=status" in page.partition('id="line-judges_voted"')[2].partition("</tr>")[0]


def test_a_validators_complaint_is_a_sentence_in_the_readers_language(table):
    def said(call, locale="en", **arguments):
        with pytest.raises(Refused) as caught:
            call(**arguments)
        with use_locale(locale):
            return caught.value.sentence(_)

    rows = [{"label": label, "verdict": "WA", "penalty": True} for label in ("No", " ")]
    assert said(table.chief.set_options, options=rows) == "Correct “options, row 2, label”: fill it in."
    assert "“opções, linha 2," in said(table.chief.set_options, "pt_BR", options=rows)
    assert said(table.admin.configure, languages=[]) == "Correct “languages”: give at least 1."
    assert said(table.admin.extend_round, minutes=0) == "Correct “minutes”: write more than 0."
    assert said(table.admin.configure, time_zone="x").endswith(": use a name such as America/Sao_Paulo.")
