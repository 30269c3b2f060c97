"""The solutions' times against the limit."""

from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

from mojlib.grading.verify.report import ProblemReport
from mojlib.i18n import _
from mojlib.rules.verdicts import Verdict

SHORTEST_SECONDS = 0.001
STYLES = {Verdict.AC: ("#30a46c", "o"), Verdict.TLE: ("#d99a00", ">")}
OTHER = "#e5484d", "x"


def plot_times(report: ProblemReport) -> Figure:
    """A row for each solution and a mark for each test. A good limit lies in a wide gap."""
    rows = [row for row in report.solutions if row.tests]
    figure = Figure(figsize=(8, 1.4 + 0.4 * len(rows)), layout="constrained")
    axes = figure.subplots()
    for verdict in Verdict:
        points = [
            (max(test.cpu_seconds, SHORTEST_SECONDS), place)
            for place, row in enumerate(rows)
            for test in row.tests
            if test.verdict is verdict
        ]
        if points:
            colour, marker = STYLES.get(verdict, OTHER)
            seconds, places = zip(*points, strict=True)
            axes.scatter(seconds, places, color=colour, marker=marker, alpha=0.7, label=verdict)
    limit = _("Time limit: {seconds:g} s.").format(seconds=report.times.limit)
    axes.axvline(report.times.limit, color="#8b8d98", linestyle="--", label=limit)
    axes.set_yticks(range(len(rows)), [row.name for row in rows], parse_math=False)
    axes.set(xscale="log", xlabel=_("CPU seconds"), ylim=(len(rows) - 0.5, -0.5))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda seconds, _place: f"{seconds:g}"))
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside upper right", ncols=8, frameon=False)
    return figure
