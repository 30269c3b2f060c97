"""Between rounds: the camp's own messages, and what a closed round still offers."""

from base64 import b64encode

import pytest

from tests.divisions import divide
from tests.table import ADD, refusal_of, write_problem


def explained(folder, name, test="7 8\n", text="Add them: $a+b$. <script>alert(1)</script>"):
    package = write_problem(folder, name)
    (package / "2.in").write_text(test)
    (package / "solution.md").write_text(text)
    return package


@pytest.fixture
def day(table, tmp_path):
    """Round 2, live but not started, whose problem A has a solution text."""
    table.admin.configure(manual_verdict=False)
    table.admin.end_round()
    table.admin.add_round("Day 2", [explained(tmp_path, "seven"), write_problem(tmp_path, "bare")])
    table.admin.promote()
    return table


def close(table):
    table.admin.end_round()
    table.admin.close_round()


def upload(table, name, content="Slides", **options):
    file = {"name": name, "data": b64encode(content.encode()).decode()}
    return table.chief.transport.post("add_round_file", {"file": file} | options).value()


def offered(client, round=2):
    return [each.name for each in client.round_files(round)] + [
        each.letter for each in client.editorial(round).problems
    ]


def test_between_rounds_news_and_questions_are_the_camps_and_outlive_the_next_round(table):
    close(table)
    item, question = table.chief.post_news("Dinner"), table.t1.ask("Where?")
    assert [each.id for each in table.chief.open_questions().questions] == [question]
    assert "Where?" in table.screen(table.chief, "chief", "tab=clarifications")
    table.chief.reserve_question(question)
    table.chief.answer_question(question, "Upstairs.")
    assert (len(table.t1.unread()), len(table.t2.unread()), table.t2.clarifications()) == (2, 1, [])

    table.admin.add_round("Day 2", [write_problem(table.folder.parent / "next")])
    table.admin.promote()
    table.chief.post_news("About problem A")
    table.chief.edit_news(item, "Breakfast")
    assert [(each.title, each.round_id) for each in table.t2.news()] == [("Breakfast", None)]
    assert table.t2.news(round=1) == table.t1.clarifications(round=1) == []
    screen = table.screen(table.t1, "team", "tab=clarifications")
    assert ("Breakfast" in screen, "Upstairs." in screen, "About problem A" in screen) == (True, True, False)
    table.t1.mark_read()
    assert table.t1.unread() == []


def test_the_camp_reaches_every_division_and_a_round_only_its_own(table):
    live = divide(table)
    assert refusal_of(table.chief.post_news, "To whom?") == "which_round"
    table.chief.post_news("Seniors", round=live.seniors)
    table.chief.post_news("All", camp=True)
    assert [[each.title for each in team.news()] for team in (table.t1, table.t3)] == [
        ["All"],
        ["All", "Seniors"],
    ]
    assert refusal_of(table.t1.ask, "Why?", problem="A", camp=True) == "camp_or_problem"


def test_files_and_the_editorial_come_when_they_are_due(day):
    upload(day, "lecture.pdf", shown="start")
    after, never = upload(day, "analysis.pdf"), upload(day, "jury.txt", shown="never")
    day.chief.show_editorial("end")
    day.admin.give_extra_time("t2", 10)
    assert (offered(day.t1), len(offered(day.j1))) == ([], 4)

    day.admin.start_round()
    day.wait(305 * 60)
    assert offered(day.t1) == ["lecture.pdf"]
    assert refusal_of(day.t1.round_file, after) == refusal_of(day.t1.round_file, 99) == "unknown_file"
    assert refusal_of(day.t1.solution_text, "A") == "no_editorial"

    day.wait(6 * 60)
    assert offered(day.t1) == ["analysis.pdf", "lecture.pdf", "A"]
    html = day.t1.solution_text("A").html
    assert ("<math" in html, "script" in html) == (True, False)
    assert (day.chief.editorial().missing, refusal_of(day.t1.round_file, never)) == (["B"], "unknown_file")

    day.admin.close_round()
    again = upload(day, "C:\\talks\\analysis.pdf", "Better")
    day.chief.show_round_file(never, "end")
    day.chief.remove_round_file(1)
    assert (offered(day.t1), day.t1.round_file(again)) == (["analysis.pdf", "jury.txt", "A"], b"Better")


def test_solution_texts_stay_with_the_jury_unless_they_are_shown(day):
    day.admin.start_round()
    close(day)
    day.admin.open_practice(2)
    assert offered(day.t1) == []


def test_nothing_gives_away_a_problem_that_another_round_uses(day, tmp_path):
    day.admin.start_round()
    run = day.run("AC")
    close(day)
    upload(day, "lecture.pdf", shown="start")
    upload(day, "editorial.pdf", shown="start", editorial=True)
    day.chief.show_editorial()
    day.admin.open_practice(2)
    day.admin.share_sources(2)
    assert (offered(day.t2), day.t2.accepted_source(run).name) == (
        ["editorial.pdf", "lecture.pdf", "A"],
        "Name of t1",
    )

    later = day.admin.add_round("Day 3", [explained(tmp_path, "renamed")])
    assert (offered(day.t2), day.t2.accepted_runs(2, "A")) == (["lecture.pdf"], [])
    assert refusal_of(day.t2.accepted_source, run) == "unknown_submission"
    assert day.t1.practice_feedback(run).log is None
    assert day.chief.editorial(2).problems[0].waits_for == day.chief.round_files(2)[0].waits_for == ["Day 3"]
    upload(day, "tomorrow.pdf", round=2)
    day.admin.delete_round(later)
    assert len(offered(day.t2)) == 4


def test_practice_opens_a_teams_own_logs_and_by_choice_the_accepted_sources(day):
    day.admin.start_round()
    wrong, right, overruled = day.run("WA"), day.run("AC"), day.run("WA", "t2")
    day.chief.correct(overruled, "AC", reason="The checker was wrong")
    close(day)
    day.admin.share_sources(2)
    assert refusal_of(day.t1.practice_feedback, wrong) == "not_practice"
    assert refusal_of(day.t3.accepted_source, right) == "unknown_submission"

    day.admin.open_practice(2)
    assert [test.verdict for test in day.t1.practice_feedback(wrong).log.tests if test.verdict] == ["WA"]
    assert day.t2.practice_feedback(overruled).log is None
    assert refusal_of(day.t3.practice_feedback, wrong) == "unknown_submission"
    assert [each.id for each in day.t3.accepted_runs(2, "A")] == [right, overruled]
    assert day.t3.accepted_source(right).source.startswith(ADD)
    assert refusal_of(day.t3.accepted_source, wrong) == "unknown_submission"

    day.admin.share_sources(2, shared=False)
    assert refusal_of(day.t3.accepted_source, right) == "unknown_submission"
