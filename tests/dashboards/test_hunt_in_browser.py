import pytest
from playwright.sync_api import expect

from tests.browsing import go
from tests.daemon import eventually, process_of
from tests.grading.generate.doubling import RIGHT_PYTHON, WEAK_PYTHON, doubling


@pytest.mark.slow
def test_idle_graders_find_a_weak_test_and_one_press_previews_its_rejudge(daemon, room, tmp_path):
    admin = daemon.connect("admin.admin")
    admin.configure(manual_verdict=False)
    admin.add_problems([doubling(tmp_path / "twice")])
    daemon.connect("t1").submit("C", text=RIGHT_PYTHON, language="python")
    hunting = eventually(lambda: process_of(daemon, "generate.hunting"))
    team = daemon.connect("t2")
    run = team.submit("C", text=WEAK_PYTHON, language="python")
    assert eventually(lambda: team.submission(run).verdict) == "AC"
    assert process_of(daemon, "generate.hunting") != hunting, "it gives way to a submission"
    eventually(admin.weak_tests, seconds=300)

    chief = room.visit(daemon.url, "chief.cjudge", "/contest/chief/")
    go(chief, "tab=rejudges")
    chief.get_by_role("link", name="See the input").click()
    expect(chief.locator("#broken")).to_contain_text("Name of t2")
    chief.get_by_role("button", name="Add the test and preview a rejudge").click()
    expect(chief.locator("#changes")).to_contain_text("on test hunt-1")
