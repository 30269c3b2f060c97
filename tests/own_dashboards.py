"""Dashboards, as an organiser would save them."""

import nbformat


def write_dashboard(folder, name, *cells, **settings):
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    notebook.metadata.update({"mojlib": settings} if settings else {})
    (folder / "dashboards").mkdir(exist_ok=True)
    nbformat.write(notebook, path := folder / "dashboards" / f"{name}.ipynb")
    return path
