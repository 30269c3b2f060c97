"""Executing a notebook as a user would, on a contest's folder."""

import os
from pathlib import Path

import nbformat
from nbclient import NotebookClient

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
SHOW_WIDGETS = """
from mojlib.dashboards.widgets.console import _ours_in

print(*(each.html() for shown in list(Out.values()) for each in _ours_in(shown)))
"""


def run_notebook(name: str, contest: Path | None, workplace: Path, twice: str = "", **variables: str) -> str:
    """All that `notebooks/<name>.ipynb` shows, its widgets included. An error or a warning fails the test.

    It runs in `workplace`. A `table` must close its contest first, since only one process can open it.
    A cell that holds the text `twice` is run again at the end.
    """
    notebook = nbformat.read(NOTEBOOKS / f"{name}.ipynb", as_version=4)
    assert not any(cell.get("outputs") for cell in notebook.cells), "notebooks are stored without outputs"
    notebook.cells += [
        nbformat.v4.new_code_cell(cell.source) for cell in notebook.cells if twice and twice in cell.source
    ]
    notebook.cells.append(nbformat.v4.new_code_cell(SHOW_WIDGETS))
    environment = os.environ | {"MOJLIB_DIR": str(contest or ""), "LC_ALL": "C.UTF-8"} | variables
    NotebookClient(notebook, timeout=240).execute(cwd=str(workplace), env=environment)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []
    return "\n".join(
        str(part) for output in outputs for part in [output.get("text", ""), *output.get("data", {}).values()]
    )
