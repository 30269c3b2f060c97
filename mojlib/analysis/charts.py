"""The figures. Each function returns a Chart, which says so when it has nothing to draw."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.ticker import MaxNLocator

from mojlib.analysis.camp import Camp
from mojlib.analysis.debrief import PENDING, counted_runs, outcomes_by
from mojlib.analysis.estimates import Estimate
from mojlib.analysis.study import Study
from mojlib.analysis.style import ACCENT, BAD, GOOD, MUTED, VERDICT_COLOURS, Chart, drawing
from mojlib.analysis.trends import clock_label
from mojlib.i18n import _
from mojlib.rules.statistics import period_minutes

MOST_PAIRS = 20
MOST_CONFUSIONS = 8
LABEL_CHARACTERS = 24


def _short(label: object) -> str:
    text = str(label)
    return text if len(text) <= LABEL_CHARACTERS else f"{text[: LABEL_CHARACTERS - 1]}…"


def _percent(share: float, _place: float) -> str:
    return f"{round(100 * share, 6):g}%"


def _height_inches(rows: int) -> float:
    return 1.2 + 0.3 * rows


def _name_rows(axes: Axes, labels: list[str]) -> None:
    axes.set_yticks(range(len(labels)), labels)
    axes.set_ylim(len(labels) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)


def _intervals(chart: Chart, rows: list[tuple[str, Estimate, str]]) -> None:
    """For each (label, estimate, colour), a point with its interval, or the reason why there is none."""
    axes = chart.axes
    for place, (_label, estimate, colour) in enumerate(rows):
        if estimate.known:
            axes.plot([estimate.low, estimate.high], [place, place], color=colour, linewidth=2, alpha=0.6)
            axes.plot(estimate.value, place, "o", color=colour, clip_on=False)
    _name_rows(axes, [label for label, _estimate, _colour in rows])
    values = axes.secondary_yaxis("right")
    values.set_yticks(range(len(rows)), [f"{each.text}  (n={each.count})" for _label, each, _colour in rows])
    values.tick_params(length=0, pad=10)
    values.spines["right"].set_visible(False)
    axes.set_xlim(right=1)
    axes.grid(axis="x")
    axes.set_xlabel(_("With 95% intervals"))


def accuracy_chart(study: Study) -> Chart:
    judges = study.judges[study.judges["votes"] > 0]
    with drawing(_("Agreement with the final verdict"), height_inches=_height_inches(len(judges))) as chart:
        if not any(each.known for each in judges["with_final"]):
            chart.say(_("Too few votes so far."))
            return chart
        colours = np.where(judges["stands_out"], BAD, ACCENT)
        _intervals(chart, list(zip(map(_short, judges.index), judges["with_final"], colours, strict=True)))
        chart.axes.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
        chart.axes.xaxis.set_major_formatter(_percent)
    return chart


def kappa_chart(study: Study) -> Chart:
    pairs = [row for row in study.pairs.to_dict("records") if row["kappa"].known]
    pairs = sorted(pairs, key=lambda row: row["kappa"].value)[:MOST_PAIRS]
    with drawing(_("Cohen's kappa, lowest pairs first"), height_inches=_height_inches(len(pairs))) as chart:
        if not pairs:
            chart.say(_("No two judges have met often enough."))
            return chart
        _intervals(
            chart,
            [(f"{_short(row['judge'])} · {_short(row['other'])}", row["kappa"], ACCENT) for row in pairs],
        )
    return chart


def pace_chart(study: Study) -> Chart:
    seconds = dict(iter(study.votes.groupby("judge", observed=True)["seconds"]))
    with drawing(_("Time from claim to vote"), height_inches=_height_inches(len(seconds))) as chart:
        if not seconds:
            chart.say(_("Nobody has voted yet."))
            return chart
        for place, own in enumerate(seconds.values()):
            p10, p25, median, p75, p90 = np.percentile(own, [10, 25, 50, 75, 90])
            chart.axes.plot([p10, p90], [place, place], color=ACCENT, linewidth=1.2)
            chart.axes.barh(place, p75 - p25, 0.5, p25, color=ACCENT, alpha=0.35)
            chart.axes.plot(median, place, "o", color=ACCENT, clip_on=False)
        _name_rows(chart.axes, list(map(_short, seconds)))
        chart.axes.set_xlim(left=0)
        chart.axes.grid(axis="x")
        chart.axes.set_xlabel(_("Seconds: median, middle half, and 10th to 90th percentile"))
    return chart


def trend_chart(trend: pd.DataFrame, title: str = "") -> Chart:
    """Of `Study.periods` or `trend_by_round`."""
    with drawing(title or _("Runs on which the votes agreed")) as chart:
        known = [(place, each) for place, each in enumerate(trend["raw"]) if each.known]
        if not known:
            chart.say(_("Too few votes so far."))
            return chart
        axes, places = chart.axes, [place for place, _each in known]
        values, lows, highs = np.array([(each.value, each.low, each.high) for _place, each in known]).T
        axes.vlines(places, lows, highs, color=ACCENT, linewidth=2, alpha=0.5)
        axes.plot(places, values, "o-", color=ACCENT, clip_on=False)
        labels = [
            f"{_short(label)}\nn={raw.count}" for label, raw in zip(trend["label"], trend["raw"], strict=True)
        ]
        axes.set_xticks(range(len(trend)), labels, rotation=45 if len(trend) > 7 else 0)
        axes.set(xlim=(-0.5, len(trend) - 0.5), ylabel=_("With 95% intervals"))
        axes.set_ylim(top=1)
        axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
        axes.yaxis.set_major_formatter(_percent)
        axes.grid(axis="y")
    return chart


def confusion_chart(study: Study, by: str = "problem") -> Chart:
    """By `problem` or `language`."""
    if by == "problem":
        title = _("The commonest conflicts, by problem")
        counts = study.by_problem.rename(index=study.camp.problem_labels())
    else:
        title, counts = _("The commonest conflicts, by language"), study.by_language
    counts = counts.iloc[:, :MOST_CONFUSIONS]
    with drawing(title, height_inches=_height_inches(len(counts))) as chart:
        if counts.empty:
            chart.say(_("There has been no conflict."))
            return chart
        cells, axes = counts.to_numpy(), chart.axes
        heat = LinearSegmentedColormap.from_list("heat", [f"{BAD}08", f"{BAD}b0"])
        axes.pcolor(
            np.arange(cells.shape[1]), np.arange(len(cells)), cells, cmap=heat, vmin=0, shading="nearest"
        )
        for row, column in np.argwhere(cells):
            axes.text(column, row, str(cells[row, column]), ha="center", va="center")
        axes.set_xticks(range(cells.shape[1]), list(counts.columns))
        _name_rows(axes, list(map(_short, counts.index)))
    return chart


def _stack(
    axes: Axes, counts: pd.DataFrame, places: "np.typing.ArrayLike", width: float, *, upright: bool
) -> None:
    bases = counts.cumsum(axis="columns") - counts
    for outcome in counts.columns:
        label = _("Pending") if outcome == PENDING else outcome
        colour = VERDICT_COLOURS.get(outcome, f"{MUTED}55")
        (axes.bar if upright else axes.barh)(
            places, counts[outcome], width, bases[outcome], color=colour, label=label
        )
    (axes.yaxis if upright else axes.xaxis).set_major_locator(MaxNLocator(6, integer=True))
    axes.grid(axis="y" if upright else "x")
    axes.figure.legend(
        loc="outside lower center", ncols=9, handlelength=1, columnspacing=1.2, handletextpad=0.4
    )


def verdict_chart(camp: Camp, by: str = "problem") -> Chart:
    """By `problem` or `language`."""
    if by == "problem":
        title, counts = _("Runs by problem"), outcomes_by(counted_runs(camp), "problem_id")
        counts = counts.rename(index=camp.problem_labels())
    else:
        title, counts = _("Runs by language"), outcomes_by(counted_runs(camp), "language")
    with drawing(title, height_inches=_height_inches(len(counts)) + 0.2) as chart:
        if counts.empty:
            chart.say(_("No team has submitted yet."))
            return chart
        _stack(chart.axes, counts, range(len(counts)), 0.7, upright=False)
        _name_rows(chart.axes, list(map(_short, counts.index)))
    return chart


def _by_period(runs: pd.DataFrame, axes: Axes, most: int) -> tuple["pd.Series[int]", int]:
    """The minute at which each run's period starts, and the periods' length. It labels the axis to match."""
    minutes = runs["minute"].clip(lower=0)
    step = period_minutes(minutes.max(), most=most)
    tick = max(step, period_minutes(minutes.max(), most=8))
    axes.set_xticks(np.arange(0, minutes.max() + step + 1, tick))
    axes.xaxis.set_major_formatter(lambda minute, _place: clock_label(minute))
    axes.set_xlim(0, (minutes.max() // step + 1) * step)
    return (minutes // step).astype(int) * step, step


def arrivals_chart(camp: Camp) -> Chart:
    runs = counted_runs(camp)
    with drawing(_("Runs through the day")) as chart:
        if runs.empty:
            chart.say(_("No team has submitted yet."))
            return chart
        starts, step = _by_period(runs, chart.axes, most=30)
        counts = outcomes_by(runs, starts)
        _stack(chart.axes, counts, counts.index + step / 2, 0.88 * step, upright=True)
    return chart


def waiting_chart(camp: Camp) -> Chart:
    runs = counted_runs(camp).dropna(subset=["grading_seconds", "review_seconds"])
    with drawing(_("Median wait for a verdict, by when the run was sent")) as chart:
        if runs.empty:
            chart.say(_("No verdict has been released yet."))
            return chart
        starts, step = _by_period(runs, chart.axes, most=12)
        medians = runs.groupby(starts)[["grading_seconds", "review_seconds"]].median()
        parts = {"grading_seconds": (_("For the machine"), GOOD), "review_seconds": (_("For people"), ACCENT)}
        for column, (label, colour) in parts.items():
            chart.axes.plot(
                medians.index + step / 2, medians[column], "o-", color=colour, label=label, clip_on=False
            )
        chart.axes.set_ylim(bottom=0)
        chart.axes.set_ylabel(_("Seconds"))
        chart.axes.grid(axis="y")
        chart.figure.legend(loc="outside lower center", ncols=2)
    return chart
