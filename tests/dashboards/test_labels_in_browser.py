"""Questions in the daemon's words, a visitor's language, and what goes on paper."""

from playwright.sync_api import expect

import mojlib


def test_what_needs_a_browser(daemon, room):
    visitor = room.visit(daemon.url, path="/contest/score/")
    visitor.get_by_role("link", name="Log in").click()
    expect(visitor.locator("[name=password]")).to_be_visible()
    visitor.get_by_role("button", name="Português").click()
    expect(visitor.locator("html")).to_have_attribute("lang", "pt-BR")
    visitor.goto(f"{daemon.url}/contest/score/")
    expect(visitor.locator("#board")).to_contain_text("Penalidade")
    visitor.get_by_role("button", name="English").click()
    expect(visitor.locator("#board")).to_contain_text("Penalty")

    admin = room.visit(daemon.url, "admin.admin", "/contest/admin/?tab=clock")
    admin.fill("#freeze [name=minutes]", "600")
    admin.click("#freeze button")
    expect(admin.locator("#confirm")).to_contain_text("Freeze Round 1 from minute 0 of 300?")
    admin.click("#confirm [value=yes]")
    expect(admin.locator(".toast")).to_contain_text("The freeze is moved.")
    assert mojlib.attach(daemon.folder).settings().freeze_minutes == 600
    admin.emulate_media(media="print")
    assert admin.locator("#toasts").evaluate("shelf => getComputedStyle(shelf).display") == "none"
    admin.emulate_media(media="screen")

    admin.click("#tab-accounts")
    admin.locator("[data-command=reset_passwords]").first.click()
    admin.click("#confirm [value=yes]")
    admin.fill("[data-slip-address]", "https://room.example")
    expect(admin.locator(".slip").last).to_contain_text("https://room.example")
