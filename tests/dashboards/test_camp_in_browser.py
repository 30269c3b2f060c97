"""Practice, printing, balloons and downloads, as the people in the room use them."""

from playwright.sync_api import expect
from pypdfium2 import PdfDocument

import mojlib
from mojlib.rules.paper import COLUMNS, LINES
from tests.daemon import eventually
from tests.table import ADD


def test_the_desk_and_then_practice(daemon, room):
    admin, team = mojlib.attach(daemon.folder), daemon.connect("t1")
    desk = room.visit(daemon.url, "desk.staff")
    run = team.submit("A", text=ADD, language="python")
    eventually(admin.queue)
    admin.decide(run, "AC")
    desk.get_by_role("button", name="I'll take it").click()
    expect(desk.locator("#delivered")).to_contain_text("Name of t1")

    page = room.visit(daemon.url, "t1", "/contest/team/?tab=print")
    page.fill("[name=text]", ("W" * COLUMNS + "\n") * 2 * LINES)
    page.get_by_role("button", name="Send to the desk").click()
    desk.click("#tab-printouts")
    desk.locator("#printouts").get_by_role("button", name="I'll take it").click()
    expect(desk.locator(".leaf")).to_have_count(2)
    for paper in ("A4", "Letter"):
        assert len(PdfDocument(desk.pdf(format=paper, margin=dict.fromkeys(("top", "bottom"), "10mm")))) == 2
    desk.get_by_role("button", name="Done").click()
    expect(page.locator("#printouts")).to_contain_text("Printed")

    admin.end_round()
    admin.close_round()
    admin.open_practice(1)
    page.click("#tab-practice")
    page.get_by_role("link", name="Practise").last.click()
    page.select_option("[name=language]", "python")
    page.fill("[name=text]", "print(3)")
    page.get_by_role("button", name="Submit").click()
    expect(page.locator("#runs")).to_contain_text("Wrong Answer")
    page.get_by_role("link", name="Tests and source").click()
    expect(page.locator(".log-pane")).to_contain_text("20 22")

    assert page.request.get(f"{daemon.url}/export/camp.csv").status == 403
    chief = room.visit(daemon.url, "chief.cjudge", "/contest/score/?tab=camp")
    assert (
        chief.request.get(f"{daemon.url}/export/camp.csv").text().splitlines()[1]
        == "1,t1,Name of t1,,100,100"
    )
