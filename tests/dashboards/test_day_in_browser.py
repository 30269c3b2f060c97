"""A whole day, from an empty contest to the reveal, in the browser alone."""

import csv
import re
import shutil
import subprocess

import pytest
from playwright.sync_api import expect

from tests.browsing import confirm
from tests.daemon import MOJLIB, Daemon
from tests.table import ADD, write_problem

ROSTER = "Login;Nome\nchief.cjudge;Chief\nj1.judge;Judge\nants;Formigas & Cia\nbees;<b>Bees</b>\n"
SUBTRACT = "a, b = map(int, input().split())\nprint(a - b)\n"


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def agree(page, name):
    press(page, name)
    confirm(page)


def open_tab(page, name, showing):
    if not page.locator(f"#tab-{name}").is_visible():
        page.click("#more-tabs summary")
    page.click(f"#tab-{name}")
    expect(page.locator(showing)).to_be_visible()


def done(page, text):
    expect(page.locator(".toast")).to_contain_text(text)


def zipped(package):
    return shutil.make_archive(package, "zip", package)


def submit(team, text, run):
    open_tab(team, "home", "#submit")
    team.select_option("#submit [name=problem]", index=1)
    team.select_option("#submit [name=language]", "python")
    team.fill("#submit [name=text]", text)
    press(team, "Submit")
    done(team, f"Run {run} is safely stored")


def publish_booklet(admin, team):
    open_tab(team, "files", "#files")
    expect(team.locator("#files")).to_contain_text("Nothing is published yet")
    open_tab(admin, "documents", "#document-booklet")
    press(admin.locator("#document-booklet"), "Generate")
    press(admin.locator("#document-booklet"), "Publish")
    expect(team.locator("#documents-booklet")).to_be_visible()


def import_roster(admin, path):
    """Returns the passwords, read from the slips."""
    admin.locator("#set-up").get_by_role("link", name="Accounts").click()
    path.write_text(ROSTER, "utf-8-sig")
    admin.set_input_files("[name=roster]", path)
    press(admin, "Preview")
    expect(admin.locator("#preview-bees")).to_contain_text("<b>Bees</b>")
    press(admin, "Import")
    expect(admin.locator(".slip")).to_have_count(4)
    logins = ["chief.cjudge", "j1.judge", "ants", "bees"]
    passwords = dict(zip(logins, admin.locator(".slip .password").all_inner_texts(), strict=True))
    with admin.expect_download() as saved:
        admin.get_by_role("link", name="Save as CSV").click()
    assert f"ants,Formigas & Cia,{passwords['ants']}" in saved.value.path().read_text("utf-8-sig")
    admin.emulate_media(media="print")
    assert admin.locator("#result-dialog").bounding_box()["y"] == 0  # or a long list loses its first slips
    admin.emulate_media(media="screen")
    press(admin, "Close")
    return passwords


def set_up_rounds(admin, warm_up, official):
    open_tab(admin, "settings", "#settings")
    admin.check("[name=manual_verdict]")
    admin.select_option("[name=quorum]", "1")
    admin.fill("[name=freeze_minutes]", "300")
    press(admin, "Save")
    done(admin, "The settings are saved")

    open_tab(admin, "packages", "#add-problems")
    admin.fill('[name="problems[]"]', str(warm_up))
    press(admin, "Add")
    expect(admin.locator("#packages-1")).to_contain_text("Problem add")

    open_tab(admin, "rounds", "#set-up")
    admin.get_by_role("link", name="Name and time").click()
    admin.fill("#round-1 [name=name]", "Warm-up")
    admin.check("[name=warmup]")
    press(admin, "Save")
    admin.get_by_role("link", name="Add a round").click()
    admin.fill("#round-new [name=name]", "Day 1")
    admin.set_input_files("[name=problems]", zipped(official))
    press(admin, "Save")
    expect(admin.locator("#rounds-2")).to_contain_text("Planned")


def play_warm_up(admin, judge, ants):
    agree(admin, "Start now")
    publish_booklet(admin, ants)
    submit(ants, ADD, run=1)
    open_tab(admin, "rounds", "#promotion")
    admin.locator("#blocker-not_ended").get_by_role("link").click()
    agree(admin, "End now")
    expect(ants.locator("#clock")).to_contain_text("Ended")

    open_tab(admin, "rounds", "#blocker-open_items")
    press(admin, "Promote the next round")
    done(admin, "Runs in the review queue: 1")
    press(judge, "Claim to evaluate")
    judge.get_by_label("Accepted").check()
    agree(judge, re.compile("^Vote"))
    expect(admin.locator("#blockers")).to_contain_text("Nothing stands in the way")
    agree(admin, "Promote the next round")
    for page in (admin, judge, ants):
        expect(page.locator("#round-name")).to_have_text("Day 1")
    expect(ants.locator("#runs-1")).to_have_count(0)


def clarify(admin, ants, bees):
    open_tab(ants, "clarifications", "#ask")
    ants.fill("#ask textarea", "Is the sample right?")
    press(ants, "Send")
    open_tab(admin, "clarifications", "#waiting")
    press(admin, "Reserve")
    admin.fill("#answer-1 [name=text]", "We are fixing it.")
    agree(admin, "Answer to everyone")
    open_tab(bees, "clarifications", "#answers")
    expect(bees.locator("#answers")).to_contain_text("We are fixing it.")


def fix_and_rejudge(admin, package):
    open_tab(admin, "packages", "#packages-2")
    admin.locator("#packages-2").get_by_role("link", name="Open").click()
    admin.set_input_files("[name=package]", zipped(package))
    press(admin, "Replace")
    done(admin, "The package is replaced")
    admin.locator("#replace").get_by_role("link", name="Rejudges").click()
    admin.click("#rejudge-A")  # offered because its runs are stale
    expect(admin.locator("#changes tbody tr")).to_have_count(1)
    agree(admin, "Apply")


def reveal(admin, public):
    open_tab(admin, "clock", "#end")
    agree(admin, "End now")
    admin.locator("#controls").get_by_role("link", name="Reveal").click()
    expect(admin.locator("#console.online #reveal")).to_have_attribute("data-team", "ants")

    def step(key, team):
        expect(admin.locator("[aria-busy]")).to_have_count(0)
        admin.keyboard.press(key)
        expect(admin.locator("#reveal")).to_have_attribute("data-team", team)

    step("ArrowRight", "bees")
    for page in (admin, public):
        expect(page.locator("#board tbody tr")).to_contain_text(["Formigas & Cia", "?1"])
    admin.reload()
    expect(admin.locator("#console.online #reveal")).to_have_attribute("data-team", "bees")
    step("ArrowLeft", "ants")
    expect(public.locator("#team-ants")).to_contain_text("?1")
    step("Space", "bees")
    admin.keyboard.press("u")
    confirm(admin)
    expect(admin.locator("#reveal")).to_contain_text("Final standings")
    expect(public.locator("#team-ants .first")).to_be_visible()
    expect(public.locator("#team-bees")).to_contain_text("−1")


@pytest.mark.slow
def test_a_day_from_an_empty_contest_to_the_reveal(room, tmp_path):
    subprocess.run([MOJLIB, "init", folder := tmp_path / "camp"], check=True, capture_output=True)
    [owner] = csv.DictReader((folder / "credentials.csv").read_text().splitlines())
    official = write_problem(tmp_path, "sum")
    (official / "2.ans").write_text("41\n")  # the jury's mistake

    with Daemon(folder) as daemon:
        admin = room.visit(daemon.url, owner["login"], password=owner["password"])
        passwords = import_roster(admin, tmp_path / "roster.csv")
        set_up_rounds(admin, write_problem(tmp_path, "add"), official)
        judge, ants, bees = (
            room.visit(daemon.url, login, password=passwords[login]) for login in ("j1.judge", "ants", "bees")
        )
        public = room.visit(daemon.url, path="/contest/score/")
        play_warm_up(admin, judge, ants)

        open_tab(admin, "settings", "#settings")
        admin.uncheck("[name=manual_verdict]")
        press(admin, "Save")
        done(admin, "The settings are saved")
        open_tab(admin, "rounds", "#set-up")
        agree(admin, "Start now")
        publish_booklet(admin, ants)
        submit(ants, ADD, run=2)
        submit(bees, SUBTRACT, run=3)
        expect(ants.locator("#runs-2")).to_contain_text("Wrong Answer")
        expect(bees.locator("#runs-3")).to_contain_text("Wrong Answer")
        clarify(admin, ants, bees)

        (official / "2.ans").write_text("42\n")
        fix_and_rejudge(admin, official)
        open_tab(ants, "home", "#submit")
        expect(ants.locator("#runs-2")).to_contain_text("Accepted")
        expect(public.locator("#board tbody tr")).to_contain_text(["?1", "?1"])
        reveal(admin, public)

        admin.locator(".controls").get_by_role("link", name="Admin").click()
        agree(admin, "Close with no successor")
        admin.locator("#rounds-2").get_by_role("link", name="Archive").click()
        expect(admin.locator("#team-ants .first")).to_be_visible()
    assert "Traceback" not in daemon.log.read_text()
