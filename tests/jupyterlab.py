"""`mojlib lab` as a process of its own, and its notebooks in a browser."""

import os
import re
import subprocess
from contextlib import contextmanager

from playwright.sync_api import expect

from tests.browsing import PATIENCE_MS
from tests.daemon import MOJLIB


@contextmanager
def jupyterlab(folder, login, home):
    """Gives the address that it prints, with a `notebook` to open in place of its own choice."""
    command = [MOJLIB, "lab", folder, "--no-browser", "--as", login]
    own = {f"JUPYTER_{kind}_DIR": str(home / kind) for kind in ("CONFIG", "DATA", "RUNTIME")}
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, env=os.environ | own | {"IPYTHONDIR": str(home)}, **output) as process:
        try:
            matches = (re.search(r"(http://127\S+?)(/lab\S*)(\?token=\w+)", line) for line in process.stdout)
            site, usual, token = next(filter(None, matches)).groups()
            yield lambda notebook="": site + (f"/lab/tree/{notebook}" if notebook else usual) + token
        finally:
            process.terminate()
            process.communicate()


def run_all(browser, address, width, height):
    """The page of a notebook whose cells have been set running, with the sidebar closed."""
    page = browser.new_page(viewport={"width": width, "height": height})
    page.set_default_timeout(2 * PATIENCE_MS)
    page.goto(address)
    page.get_by_text("| Idle").wait_for()  # the toolbar says so too soon, while no cell would run
    page.keyboard.press("Control+b")
    choose(page, "Run", "Run All Cells")
    return page


def choose(page, menu, *items):
    page.get_by_role("menuitem", name=menu, exact=True).click()
    for item in items:
        page.locator(".lm-Menu").get_by_text(item, exact=True).click()


def go_dark(page):
    choose(page, "Settings", "Theme", "JupyterLab Dark")
    expect(page.locator("body")).to_have_attribute("data-jp-theme-light", "false")
    expect(page.locator("#jupyterlab-splash")).to_have_count(0)
