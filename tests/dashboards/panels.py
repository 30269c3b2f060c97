"""Dashboards' notebooks, run in this process or written for a test."""

from pathlib import Path
from unittest.mock import patch

import nbformat

from mojlib import dashboards

STOCK = Path(dashboards.__file__).parent


def run_notebook(name, client):
    """The widget that its last cell shows to that client."""
    *cells, last = (
        cell.source for cell in nbformat.read(STOCK / f"{name}.ipynb", 4).cells if cell.cell_type == "code"
    )
    steps, found, shown = last.rpartition("widgets.Console(" if "Console(" in last else "widgets.Wall(")
    with patch("mojlib.session", lambda: client, create=True):
        exec("\n".join([*cells, steps]), names := {})
    return eval(found + shown, names)


def write_notebook(path, *sources, copy_of=None, **settings):
    notebook = nbformat.read(STOCK / f"{copy_of}.ipynb", 4) if copy_of else nbformat.v4.new_notebook()
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python", "language": "python"}
    notebook.metadata.update({"mojlib": settings} if settings else {})
    notebook.cells += map(nbformat.v4.new_code_cell, sources)
    path.parent.mkdir(exist_ok=True)
    nbformat.write(notebook, path)
    return path


def write_dashboard(folder, name, *sources, **options):
    return write_notebook(folder / "dashboards" / f"{name}.ipynb", *sources, **options)


def readme_example():
    readme = (Path(__file__).parents[2] / "README.md").read_text("utf-8")
    return readme.partition("```python\n")[2].partition("\n```")[0]
