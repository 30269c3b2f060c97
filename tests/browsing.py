"""Real Chromium, as the people in the room use it."""

import shutil
from contextlib import contextmanager
from urllib.parse import urlsplit

from playwright.sync_api import expect, sync_playwright

from tests.daemon import eventually
from tests.table import PASSWORD

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
PATIENCE_MS = 45_000
FOLLOW = """(route) => {
  const link = Object.assign(document.createElement("a"), { href: `?${route}` });
  document.getElementById("main").appendChild(link).click();
  link.remove();
}"""
IS_DRAWN = "document.querySelector('.online')?.dataset.route === location.search.slice(1)"


@contextmanager
def chromium():
    """The system's, or else the one that Playwright installed."""
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        yield browser
        browser.close()


class Room:
    """Gives each person a browser of their own, and notes script errors and requests to any other host."""

    def __init__(self, browser):
        self.browser = browser
        self.faults = []
        self.contexts = []

    def visit(self, url: str, login: str = "", path: str = "", password: str = PASSWORD, **options):
        context = self.browser.new_context(**{"viewport": {"width": 1366, "height": 768}} | options)
        self.contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        ours = ("", urlsplit(url).netloc)
        context.on(
            "request", lambda request: urlsplit(request.url).netloc in ours or self.faults.append(request.url)
        )
        context.on(
            "console", lambda said: "Content Security Policy" in said.text and self.faults.append(said.text)
        )
        context.on(
            "weberror",
            lambda error: "/static/" in error.error.stack and self.faults.append(error.error.stack),
        )
        page = context.new_page()
        if login:
            page.goto(f"{url}/?next={path.split('/')[2]}" if path.startswith("/contest/") else url)
            page.fill("[name=login]", login)
            page.fill("[name=password]", password)
            page.keyboard.press("Enter")
            page.wait_for_url("**/contest/**")
        if path and page.url != url + path:
            page.goto(url + path)
        expect(page.locator("#console.online[data-route]")).to_be_attached()
        expect(page.locator("#stand-in")).to_have_count(0)
        return page

    def close(self):
        for context in self.contexts:
            context.close()


def confirm(page):
    page.locator("#confirm").get_by_role("button", name="Confirm").click()


def go(page, route):
    """As by a link, until all of the screen is drawn."""
    expect(page.locator("#console.online[data-route]")).to_be_attached()
    page.evaluate(FOLLOW, route)
    eventually(lambda: page.evaluate(IS_DRAWN))
