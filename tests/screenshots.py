"""Takes the pictures of the help pages and the README, from the demo.

python -m tests.screenshots
"""

import io
import subprocess
import tempfile
from pathlib import Path

from PIL import Image

from mojlib.dashboards.markup import STATIC
from tests.browsing import Room, chromium
from tests.daemon import MOJLIB, eventually
from tests.dashboards.panels import readme_example, write_notebook
from tests.demo.running import running_demo
from tests.jupyterlab import jupyterlab, run_all

README_PICTURES = Path(__file__).parents[1] / "docs" / "pictures"
PICTURES = {
    "conflict": ("demo.cjudge", "/contest/chief/?tab=conflicts", ".ballots"),
    "status": ("demo.cjudge", "/contest/chief/", "#queue"),
    "agreement": ("demo.cjudge", "/contest/chief/?tab=agreement", "#main table"),
    "readiness": ("demo.cjudge", "/contest/chief/?tab=readiness", "#main table"),
    "queue": ("demo.judge", "/contest/judge/", "#queue"),
    "team": ("sim14", "/contest/team/", "#runs"),
    "board": ("sim14", "/contest/team/?tab=board", "#board"),
    "rounds": ("admin.admin", "/contest/admin/", "#main table"),
    "accounts": ("admin.admin", "/contest/admin/?tab=accounts", "#main table"),
    "desk": ("demo.staff", "/contest/staff/", "#main table"),
    "wall": ("demo.screen", "/contest/wall/", "#main .flow"),
}


def save(page, name, ready, folder=STATIC / "help"):
    page.wait_for_selector(ready)
    page.keyboard.press("Shift")  # turns the sound on
    page.wait_for_timeout(1500)
    picture = Image.open(io.BytesIO(page.screenshot(animations="disabled")))
    picture.save(folder / f"{name}.webp", quality=85, method=6)
    page.context.close()


def save_notebooks(room, demo, folder):
    """The README's example in JupyterLab, and an example dashboard on the projector."""
    write_notebook(folder / "notebooks" / "desk.ipynb", readme_example())
    with jupyterlab(folder, "demo.cjudge", folder.with_name("home")) as address_of:
        page = run_all(room.browser, address_of("desk.ipynb"), 1500, 1130)
        page.locator("#queue tr:has(.verdict:is(.wa, .pe)) .stage").last.click()
        save(page, "lab", ".review", README_PICTURES)
    subprocess.run([MOJLIB, "dashboard", folder, "race"], check=True)
    size = {"viewport": {"width": 1366, "height": 768}, "color_scheme": "dark"}
    page = room.visit(demo.url, "demo.screen", "", demo.passwords["demo.screen"], **size)
    page.goto(f"{demo.url}/contest/dashboards/race/")
    save(page, "race", "svg.chart", README_PICTURES)


def main():
    with (
        tempfile.TemporaryDirectory() as scratch,
        running_demo(Path(scratch, "demo")) as demo,
        chromium() as browser,
    ):
        room, judge = Room(browser), demo.connect("demo.judge")
        (STATIC / "help").mkdir(exist_ok=True)

        def visit(login, path, **options):
            return room.visit(demo.url, login, path, demo.passwords[login], **options)

        run = eventually(lambda: [item for item in judge.queue() if item.machine == "WA" and item.claimable])[
            0
        ].id
        judge.claim(run)
        save(
            visit("demo.judge", f"/contest/judge/?tab=review&id={run}", color_scheme="dark"),
            "review",
            "#claim",
        )
        judge.give_up(run)
        eventually(demo.connect("demo.cjudge").conflicts)
        for name, (login, path, ready) in PICTURES.items():
            size = {"viewport": {"width": 1920, "height": 1080}} if name == "wall" else {}
            save(visit(login, path, **size), name, ready)
        save_notebooks(room, demo, Path(scratch, "demo"))
        assert room.faults == []


if __name__ == "__main__":
    main()
