"""The grid of solutions by tests, as a widget."""

from pathlib import Path

import ipywidgets
import jinja2

from mojlib.grading.verify.report import ProblemReport
from mojlib.i18n import _

_TEMPLATES = jinja2.Environment(loader=jinja2.FileSystemLoader(Path(__file__).parent), autoescape=True)


class Grid(ipywidgets.HTML):  # type: ignore[misc]
    """Each solution's verdict on each test, and what `verify` found. It fills in while that runs:

    display(grid := authoring.Grid())
    report = authoring.verify(package, grid.show)
    """

    def __init__(self, report: ProblemReport | None = None) -> None:
        super().__init__()
        self.show(report)

    def show(self, report: ProblemReport | None) -> None:
        rows = [(row, {test.name: test for test in row.tests}) for row in report.solutions] if report else []
        self.value = _TEMPLATES.get_template("grid.html").render(report=report, rows=rows, _=_)
