from mojlib.cli.lab import copy_notebooks, dashboard, lab
from mojlib.contest.storage.restoring import restore
from tests.dashboards.panels import STOCK
from tests.table import refusal_of


def test_lab_copies_the_notebooks_and_keeps_edits(tmp_path):
    copies = copy_notebooks(tmp_path)
    (copies / "agreement.ipynb").write_text("mine")
    (copies / "debrief.ipynb").unlink()
    copy_notebooks(tmp_path)
    assert (copies / "agreement.ipynb").read_text() == "mine"
    assert "debrief" in (copies / "debrief.ipynb").read_text()


def test_lab_refuses_a_folder_with_no_contest(tmp_path):
    assert refusal_of(lab, [str(tmp_path)]) == "no_contest"
    assert list(tmp_path.iterdir()) == []


def test_a_dashboard_starts_from_a_panel_an_example_or_the_starter(table):
    table.contest.close()
    for name, model in {"chief": "chief", "race": "examples/race", "mesa": "examples/starter"}.items():
        dashboard.callback(table.folder, name)
        assert (table.folder / f"dashboards/{name}.ipynb").read_text() == (
            STOCK / f"{model}.ipynb"
        ).read_text()
    assert refusal_of(dashboard.callback, table.folder, "race.ipynb") == "exists"
    assert refusal_of(dashboard.callback, table.folder, "../race") == "bad_name"
    assert refusal_of(dashboard.callback, table.folder / "dashboards", "race") == "no_contest"


def test_a_backup_carries_the_dashboards_and_what_lies_beside_them(table, tmp_path):
    files = {"desk.ipynb": "{}", "parts/logo.svg": "<svg/>"}
    for name, text in (files | {".ipynb_checkpoints/desk.ipynb": "old"}).items():
        (path := table.folder / "dashboards" / name).parent.mkdir(exist_ok=True)
        path.write_text(text)
    table.admin.back_up()
    restore(table.folder / "backups", tmp_path / "again")
    again = tmp_path / "again/dashboards"
    assert {str(each.relative_to(again)): each.read_text() for each in again.rglob("*.*")} == files
