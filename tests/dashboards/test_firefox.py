"""The team's, judge's and chief's main paths, in Firefox."""

import pytest

from tests.firefox import ENTER, PROGRAM, Visitor, firefox
from tests.table import ADD

pytestmark = pytest.mark.skipif(not PROGRAM, reason="it needs firefox-esr, which Ubuntu does not package")


def submit(team, source):
    team.click(".online #tab-problems")
    team.sees(".statement math")
    team.click(".statement a", "Submit")
    source.write_text(ADD)
    team.choose_file("#submit [name=source]", source)
    team.click("#submit button", "Submit")
    team.sees("#runs-1", "Pending")


def vote_by_keyboard(judge):
    judge.sees(".online #queue-1")
    judge.type("n")
    judge.sees(".source-pane", "input().split()")
    judge.sees(".test.ac")
    judge.type("2" + ENTER)
    judge.sees("#confirm", "Vote WA")
    judge.type(ENTER)
    judge.sees("#queue-1", "Awaiting another vote")


def resolve(chief):
    chief.click(".online #alarm")
    chief.sees(".ballots", "j2.judge")
    chief.click(".choices label", "Accepted")
    chief.click("button", "Resolve")
    chief.click("#confirm button", "Confirm")


def clarify(team, chief):
    team.click("#tab-clarifications")
    team.fill("#ask textarea", "Why?")
    team.send("browsingContext.reload", wait="complete")  # the draft outlives it
    team.click(".online #ask button", "Send")
    chief.click("#tab-clarifications")
    chief.sees("#waiting", "Why?")
    chief.click("#waiting button", "Reserve")
    chief.fill("#answer-1 [name=text]", "Because.")
    chief.click("#answer-1 button", "Answer to everyone")
    chief.click("#confirm button", "Confirm")
    team.sees("#main", "Because.")


@pytest.mark.slow
def test_a_run_goes_through_a_conflict_and_a_question_is_answered(daemon, tmp_path):
    with firefox(tmp_path / "profile") as browser:
        team, judge, chief = (
            Visitor(browser, daemon.url, login) for login in ("t1", "j1.judge", "chief.cjudge")
        )
        submit(team, tmp_path / "mine.py")
        vote_by_keyboard(judge)
        (other := daemon.connect("j2.judge")).claim(1)
        other.vote(1, "AC")
        resolve(chief)
        team.sees("#runs-1", "Accepted")
        team.click("#tab-board")
        team.sees("#team-t1 .first", "+")
        clarify(team, chief)
