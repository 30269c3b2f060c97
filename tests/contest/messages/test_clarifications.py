import json

import pytest
from playwright.sync_api import expect

from tests.browsing import confirm
from tests.table import refusal_of


def answer(table, question, text="Yes.", **options):
    table.chief.reserve_question(question)
    table.chief.answer_question(question, text, **options)


def next_round(table, **options):
    table.admin.add_round("Day 1", **options)
    table.admin.end_round()
    table.admin.promote()


def test_a_private_answer_reaches_only_the_team_that_asked(table):
    question = table.t1.ask("Can n be 0?", "a")
    assert [(each.problem, each.answer) for each in table.t1.clarifications()] == [("A", None)]
    assert table.t2.clarifications() == []
    answer(table, question, "It is at least 1.", canned="No.")
    [seen] = table.t1.clarifications()
    assert (seen.answer, seen.own, seen.public, seen.unread) == ("No.\nIt is at least 1.", True, False, True)
    assert table.t2.clarifications() == table.t2.unread() == []


def test_other_teams_read_the_jurys_wording(table):
    answer(table, table.t1.ask("We are t1. Is greedy right?"), public=True, wording="Are ties possible?")
    assert table.t2.clarifications()[0].question == "Are ties possible?"
    assert "greedy" not in json.dumps(table.t2.clarifications()) + table.screen(
        table.t2, "team", "tab=clarifications"
    )
    assert "greedy" in table.t1.clarifications()[0].question


def test_nobody_is_told_who_asked(table):
    answer(table, table.t1.ask("One?"), public=True)
    table.t1.ask("Two?")
    for reader in (table.j1, table.chief, table.admin, table.t2):
        assert '"t1"' not in json.dumps(reader.clarifications())
    assert "t1" not in table.screen(table.admin, "admin", "tab=clarifications")
    assert (
        table.rows("SELECT * FROM events WHERE actor = 't1' OR details LIKE '%\"t1\"%' AND kind LIKE 'q%'")
        == []
    )


def test_a_question_is_reserved_for_five_minutes(table):
    table.admin.configure(judges_answer=True)
    question = table.t1.ask("Why?")
    assert refusal_of(table.j1.answer_question, question, "So.") == "not_reserved"
    table.j1.reserve_question(question)
    table.restart()
    table.wait(299)
    assert refusal_of(table.j2.reserve_question, question) == "reserved"
    assert refusal_of(table.chief.answer_question, question, "So.") == "reserved"
    assert refusal_of(table.j2.free_question, question) == "not_reserved"
    assert table.j2.open_questions().questions[0].holder == "j1.judge"
    table.wait(6)
    assert table.j2.open_questions().questions[0].holder is None
    table.j2.reserve_question(question)
    assert refusal_of(table.j1.answer_question, question, "So.") == "reserved"
    table.j2.free_question(question)
    answer(table, question)
    assert refusal_of(table.j1.reserve_question, question) == "already_answered"


def test_an_answer_just_after_expiry_counts(table):
    first, second = table.t1.ask("One?"), table.t1.ask("Two?")
    table.chief.reserve_question(first)
    table.chief.reserve_question(second)
    table.wait(330)
    table.chief.answer_question(first, "Yes.")
    table.wait(60)
    assert refusal_of(table.chief.answer_question, second, "Yes.") == "not_reserved"


def test_judges_answer_and_hear_only_if_the_admin_allows(table):
    question = table.t1.ask("Why?")
    assert refusal_of(table.j1.reserve_question, question) == "forbidden"
    assert "question-1 " not in table.screen(table.j1, "judge")
    table.admin.configure(judges_answer=True)
    assert 'data-chime="question-1 "' in table.screen(table.j1, "judge")
    table.j1.reserve_question(question)
    table.j1.answer_question(question, canned="Yes.")
    assert refusal_of(table.j1.edit_answer, question, "No.") == "forbidden"


def test_an_edit_shows_as_new_and_only_the_jury_keeps_the_old_text(table):
    answer(table, question := table.t1.ask("Why?"), "Use Dijkstra.", public=True)
    seen = table.t2.unread()
    table.t2.mark_read()
    table.chief.edit_answer(question, "Use Dijkstra.")
    assert table.t2.unread() == []
    table.chief.edit_answer(question, "No comment.")
    table.t2.mark_read(seen)  # a page that had not yet drawn the edit
    [edited] = table.t2.clarifications()
    assert (edited.unread, edited.edited, edited.public) == (True, True, True)
    assert "Dijkstra" not in json.dumps(edited)
    assert [each.text for each in table.j1.clarifications()[0].history] == ["Use Dijkstra.", "No comment."]
    table.chief.edit_answer(question, "No comment.", public=False)
    assert table.t2.clarifications() == []


def test_news_is_posted_edited_and_withdrawn(table):
    item = table.chief.post_news("Lunch", "At 12.")
    assert (len(table.t1.unread()), table.chief.unread()) == (1, [])
    table.t1.mark_read()
    assert (len(table.t1.unread()), len(table.t2.unread())) == (0, 1)
    table.chief.edit_news(item, "Lunch", "At 13.")
    assert [(each.text, each.unread, each.edited) for each in table.t1.news()] == [("At 13.", True, True)]
    table.chief.withdraw_news(item)
    assert table.t1.news() == table.t1.unread() == []
    assert [each.text for each in table.j1.news()[0].history[:2]] == ["At 12.", "At 13."]
    table.chief.edit_news(item, "Lunch", "At 14.")
    assert table.t1.news() == []
    table.chief.restore_news(item)
    assert [each.text for each in table.t1.news()] == ["At 14."]
    assert refusal_of(table.chief.edit_news, 99, "x") == "unknown_news"


def test_promotion_archives_all_of_it_and_the_next_round_keeps_its_secrets(table):
    answer(table, old := table.t1.ask("Warm-up?"), public=True)
    table.t1.ask("Never answered?")
    table.chief.post_news("Warm-up news")
    table.chief.set_canned_replies(["Ours."])
    next_round(table)
    assert table.t1.clarifications() == table.t1.news() == table.t1.unread() == []
    assert table.chief.open_questions().questions == []
    assert len(table.chief.clarifications(round=1)) == 2
    assert "Warm-up news" in table.screen(table.admin, "admin", "tab=clarifications&round=1")
    assert refusal_of(table.chief.edit_answer, old, "Late.") == "unknown_question"
    assert table.chief.canned_replies()[0].reply == "Ours."

    assert refusal_of(table.t1.ask, "What is A?", "A") == "not_started"
    answer(table, table.t1.ask("Where is the printer?"), public=True)
    table.chief.post_news("A has a typo")
    assert (len(table.t1.clarifications()), table.t2.clarifications(), table.t2.news()) == (1, [], [])
    table.admin.start_round()
    assert len(table.t2.unread()) == 2


def test_limits(table):
    assert refusal_of(table.t1.ask, "  ") == "empty_text"
    assert refusal_of(table.t1.ask, "x" * 4001) == "bad_argument"
    assert refusal_of(table.t1.ask, "x", "Z") == "unknown_problem"
    questions = [table.t1.ask("Well?") for _ in range(20)]
    assert refusal_of(table.t1.ask, "Well?") == "throttled"
    assert refusal_of(answer, table, questions[0], "") == "empty_text"


@pytest.mark.parametrize(("who", "page"), [("t1", "team"), ("j1", "judge"), ("chief", "chief")])
def test_text_stays_text_on_the_screen(table, who, page):
    text = "<script>{0}</script> $x$"
    answer(table, table.t1.ask(text), text, public=True, wording=text)
    table.chief.edit_answer(1, text + "!")
    table.chief.reserve_question(table.t1.ask(text))
    table.chief.edit_news(table.chief.post_news(text), text, text)
    html = table.screen(getattr(table, who), page, "tab=clarifications&edit=1")
    assert "<script>" not in html
    assert html.count("&lt;script&gt;{0}&lt;/script&gt; $x$") >= 5


def test_a_question_and_its_answer_in_the_browser(daemon, room):
    chief = room.visit(daemon.url, "chief.cjudge", "/contest/chief/")
    chief.evaluate("window.tunes = []; addEventListener('sounded', (event) => tunes.push(event.detail))")
    chief.click("#tab-clarifications")
    team = room.visit(daemon.url, "t1", "/contest/team/?tab=clarifications")
    team.fill("#ask textarea", "Can n be 0?")
    team.click("#ask button")
    chief.get_by_role("button", name="Reserve").click()
    assert chief.evaluate("tunes") == ["chime"]
    chief.select_option("#answer-1 select", "No.")
    chief.get_by_role("button", name="Answer to everyone").click()
    confirm(chief)
    expect(team.locator("#question-1.unread .reply")).to_have_text("No.")
    expect(team.locator("#tab-clarifications .badge")).to_have_text("1")
    team.click("#tab-home")
    expect(team.locator("#tab-clarifications .badge")).to_have_count(0)
    assert daemon.connect("t2").clarifications()[0].answer == "No."
