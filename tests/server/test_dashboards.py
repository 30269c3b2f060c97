"""The organisers' own notebooks as pages: who gets them, what a kernel lets out, and what a failure does."""

import json
import re

import nbformat
import pytest

from mojlib import Refused
from tests.daemon import Daemon, eventually
from tests.dashboards.panels import write_dashboard
from tests.server.panels import kernel_of, send
from tests.server.web import Visitor
from tests.table import ADD, make_contest

WHO = "import mojlib; f'Hello, {mojlib.session().overview().login}'"
BUTTON = """
import sys, warnings, ipywidgets
button, output = ipywidgets.Button(), ipywidgets.Output()
@button.on_click
def click(button):
    print("a stray", "print")
    warnings.warn("a stray " + "warning")
    with output:
        print("meant to", "be seen", flush=True)
        raise ValueError("a captured " + "error")
@button.on_click
def fail(button):
    raise KeyError("a loose " + "error")
button.on_click(lambda button: (sys.stdout.flush(), sys.stderr.flush(), setattr(button, "tooltip", "all done")))
print("an early", "print")
button
"""


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    """Its log has the failures' tracebacks."""
    with Daemon(make_contest(tmp_path_factory.mktemp("dashboards") / "camp")) as daemon:
        daemon.visitors = {login: Visitor(daemon, login) for login in ROLES}
        yield daemon


ROLES = ("", "t1", "tv.screen", "j1.judge", "chief.cjudge", "admin.admin")


@pytest.fixture(autouse=True)
def none_left(served):
    yield
    for path in served.folder.glob("dashboards/*.*"):
        path.unlink()


@pytest.mark.parametrize(
    ("metadata", "admitted"),
    [
        ({}, "chief.cjudge admin.admin"),
        ({"roles": ["screen", "team"]}, "t1 tv.screen chief.cjudge admin.admin"),
        ({"roles": ["admin"]}, "admin.admin"),
    ],
)
def test_a_new_dashboard_is_served_to_its_roles_as_each_viewer(served, metadata, admitted):
    write_dashboard(served.folder, "午 pace", WHO, **metadata)
    for login, visitor in served.visitors.items():
        page = visitor.get("/contest/dashboards/%E5%8D%88%20pace/")
        assert page.status == (200 if login in admitted.split() else 403 if login else 302)
        assert (f"Hello, {login}" in page.text) == (page.status == 200)
        assert not login or ("pace" in visitor.get("/api/dashboards").text) == (page.status == 200)


@pytest.mark.parametrize("path", ["absent", "..%2Fnotebooks%2Fmine", ".hidden"])
def test_only_the_folders_notebooks_are_served(served, path):
    (served.folder / "notebooks").mkdir(exist_ok=True)
    write_dashboard(served.folder, "../notebooks/mine", WHO)
    write_dashboard(served.folder, ".hidden", WHO)
    assert served.visitors["admin.admin"].get(f"/contest/dashboards/{path}/").status == 404
    assert served.visitors["j1.judge"].get("/panel/own?name=../notebooks/mine").status == 404


@pytest.mark.parametrize(
    ("cells", "metadata", "said"),
    [
        (["'Mine'", "quue"], {}, "Cell 2: NameError: name 'quue' is not defined"),
        (["'Mine' +"], {}, "Cell 1: SyntaxError"),
        (["'Mine'", "import os; os._exit(1)"], {}, "Its kernel died."),
        (["shown = 'Mine'"], {}, "It shows nothing."),
        (["'Mine'"], {"roles": "judge"}, "Write its metadata like this"),
    ],
)
def test_an_edited_panel_that_fails_gives_way_to_the_stock_one(served, cells, metadata, said):
    judge, chief = served.visitors["j1.judge"], served.connect("chief.cjudge")
    write_dashboard(served.folder, "judge", *cells, **metadata)
    page = judge.get("/contest/judge/")
    assert (page.status, "model_id" in page.text) == (200, True)
    assert not re.search("Mine|quue|Error", page.text)
    [failure] = chief.dashboard_failures()
    assert (failure.name, failure.replaced, failure.error[: len(said)]) == ("judge", True, said)
    write_dashboard(served.folder, "judge", "'Mended'", roles=["screen"])
    assert "Mended" in judge.get("/contest/judge/").text
    assert served.visitors["tv.screen"].get("/contest/judge/").status == 403
    assert chief.dashboard_failures() == []


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        (
            "queue = widgets.Queue(me); queue.observe(lambda change: quue, 'selected'); queue",
            {"route": "id=1"},
        ),
        ("widgets.live(me)(lambda: quue)", {"shown": "test", "page": "judge"}),
    ],
)
def test_so_does_one_that_fails_only_once_it_is_used(served, cell, message):
    judge, chief = served.visitors["j1.judge"], served.connect("chief.cjudge")
    write_dashboard(
        served.folder,
        "judge",
        "import mojlib; from mojlib import widgets; me = mojlib.session()",
        cell,
        "'Mine'",
    )
    page = judge.get("/contest/judge/").text
    assert ("Mine" in page, chief.dashboard_failures()) == (True, [])
    with judge.socket(f"/panel/api/kernels/{kernel_of(page)}/channels") as channel:
        widget = re.search(r'"model_id": "(\w+)"', page)[1]
        send(channel, "comm_msg", comm_id=widget, data={"method": "custom", "content": message})
        eventually(chief.dashboard_failures)
    [failure] = chief.dashboard_failures()
    assert (failure.error, failure.roles) == ("NameError: name 'quue' is not defined", ["judge"])
    assert "lambda" in failure.traceback
    page = judge.get("/contest/judge/")
    assert (page.status, "Mine" in page.text) == (200, False)
    assert "Mine" in Visitor(served, "j2.judge").get("/contest/judge/").text
    assert chief.dashboard_failures() == [failure]


def test_only_a_kernel_can_report_a_failure(served):
    with pytest.raises(Refused) as caught:
        served.connect("j1.judge").transport.post("notebook_failed", {}).checked()
    assert caught.value.code == "unknown_operation"


def test_a_notebook_imports_a_module_that_lies_beside_it(served):
    write_dashboard(served.folder, "uses", "import beside; beside.WORDS")
    (served.folder / "dashboards/beside.py").write_text("WORDS = 'from the module'")
    assert "from the module" in served.visitors["chief.cjudge"].get("/contest/dashboards/uses/").text


def test_a_traceback_reaches_chiefs_only(served):
    write_dashboard(served.folder, "typo", "quue", roles=["screen", "judge"])
    (served.folder / "dashboards/torn.ipynb").write_text('{"cells": [')
    for login in ("tv.screen", "j1.judge", "chief.cjudge"):
        page = served.visitors[login].get("/contest/dashboards/typo/")
        assert (page.status, "quue" in page.text) == (500, login == "chief.cjudge")
    assert (
        "cannot be read as a notebook"
        in served.visitors["chief.cjudge"].get("/contest/dashboards/torn/").text
    )
    assert [each.on_wall for each in served.connect("tv.screen").dashboards()] == [False]


def test_a_viewers_odd_message_is_no_failure_of_the_notebook(served):
    write_dashboard(served.folder, "odd", BUTTON.replace("raise", "return"), roles=["team"])
    page = (team := served.visitors["t1"]).get("/contest/dashboards/odd/").text
    with team.socket(f"/panel/api/kernels/{kernel_of(page)}/channels") as channel:
        button, heard = re.search(r'"model_id": "(\w+)"', page)[1], ""
        send(channel, "comm_msg", comm_id=button, data={"method": "update", "state": {"disabled": "odd"}})
        for content in ("odd", {"event": "click"}):
            send(channel, "comm_msg", comm_id=button, data={"method": "custom", "content": content})
        while '"tooltip": "all done"' not in heard:
            heard += channel.recv(60)
    assert served.connect("chief.cjudge").dashboard_failures() == []


def test_a_styler_that_a_cell_shows_stays_text(served):
    write_dashboard(served.folder, "styled", "import pandas; pandas.DataFrame({'name': ['<b>Team']}).style")
    page = served.visitors["chief.cjudge"].get("/contest/dashboards/styled/").text
    assert r"\u0026lt;b\u0026gt;Team" in page  # it lies there as JSON


def test_what_an_admins_kernel_raised_is_not_for_chiefs(served):
    write_dashboard(served.folder, "slips", "raise KeyError('a pass' + 'word')")
    assert "a password" in served.visitors["admin.admin"].get("/contest/dashboards/slips/").text
    assert "a pass" not in served.visitors["chief.cjudge"].get("/api/dashboard_failures").text


@pytest.mark.parametrize("login", ["tv.screen", "j1.judge", "chief.cjudge"])
def test_prints_and_errors_stay_in_the_kernel_unless_a_chief_looks(served, login):
    write_dashboard(served.folder, "button", BUTTON, roles=["screen", "judge"])
    visitor = served.visitors[login]
    heard = page = visitor.get("/contest/dashboards/button/").text
    with visitor.socket(f"/panel/api/kernels/{kernel_of(page)}/channels") as channel:
        button = re.search(r'"model_id": "(\w+)"', page)[1]
        send(channel, "comm_msg", comm_id=button, data={"method": "custom", "content": {"event": "click"}})
        while '"tooltip": "all done"' not in heard:
            heard += channel.recv(60)
    assert "meant to be seen" in heard
    assert "an early print" not in heard
    for secret in ("a stray print", "a stray warning", "a captured error", "a loose error"):
        assert (secret, secret in heard) == (secret, login == "chief.cjudge")


def test_a_copied_analysis_shows_a_projector_no_frozen_verdict(served):
    admin, team = served.connect("admin.admin"), served.connect("t1")
    admin.configure(manual_verdict=False, freeze_minutes=300)
    run = team.submit("A", text=ADD, language="python")
    eventually(lambda: team.submission(run).verdict == "AC")
    cell = """
import mojlib
def tried(read):
    try:
        return read()
    except mojlib.Refused as refusal:
        return refusal.code
folder = mojlib.analysis.find_contest()
loads = [tried(lambda: mojlib.load(*where).submissions["verdict"].tolist()) for where in ([], [folder])]
clients = [mojlib.attach(), mojlib.attach(folder), mojlib.session("admin.admin")]
f"<{loads} {[sum(row.solved for row in me.board().rows) for me in clients]}>"
"""
    path = write_dashboard(served.folder, "copied", cell, roles=["screen"])
    notebook = nbformat.read(path, 4)
    notebook.cells[0].outputs = [nbformat.v4.new_output("display_data", {"text/plain": "As saved"})]
    nbformat.write(notebook, path)
    shown = {}
    for login in ("tv.screen", "chief.cjudge"):
        page = served.visitors[login].get("/contest/dashboards/copied/").text
        assert "As saved" not in page
        shown[login] = json.loads(re.search(r'cell-output\+json">(.*)</script>', page)[1])["data"][
            "text/plain"
        ]
    assert shown["tv.screen"] == "\"<['forbidden', 'forbidden'] [0, 0, 0]>\""
    assert shown["chief.cjudge"] == "\"<[['AC'], ['AC']] [1, 1, 1]>\""
