"""The one style of figure: SVG whose ink is the page's own text colour, so that it suits light and dark.

with drawing("Runs by hour") as chart:
    chart.axes.bar(hours, counts, color=ACCENT)
return chart
"""

import io
import os
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, cached_property
from html import escape
from pathlib import Path
from typing import Any

from matplotlib import font_manager, rc_context
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

INK = "#010203"  # becomes `currentColor`
ACCENT, GOOD, BAD, WARN, INFO, ODD, MUTED = PALETTE = (
    "#6574ee",
    "#2fa463",
    "#e0535a",
    "#d9961f",
    "#2f9bdb",
    "#a56bdc",
    "#8a92a8",
)
VERDICT_COLOURS = {
    "AC": GOOD,
    "PE": INFO,
    "WA": BAD,
    "TLE": WARN,
    "MLE": "#b5703a",
    "OLE": "#b8b04a",
    "RE": ODD,
    "CE": MUTED,
    "JE": "#d66bb0",
    "CS": ACCENT,
}
STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",  # text stays text: selectable, and in any script that the browser has
    "svg.hashsalt": "mojlib",
    "text.parse_math": False,  # a team may be called $x$
    "text.usetex": False,
    "font.size": 9.5,
    "axes.prop_cycle": cycler(color=PALETTE),
    "axes.titlelocation": "left",
    "axes.titlesize": 11,
    "axes.titleweight": "bold",
    "axes.titlepad": 10,
    "axes.titley": 1.0,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": MUTED,
    "axes.axisbelow": True,
    "grid.color": MUTED,
    "grid.alpha": 0.25,
    "legend.frameon": False,
    "figure.facecolor": "none",
    "axes.facecolor": "none",
    **dict.fromkeys(("xtick.color", "ytick.color"), MUTED),
    **dict.fromkeys(("text.color", "axes.labelcolor", "xtick.labelcolor", "ytick.labelcolor"), INK),
}


@cache
def _fonts() -> list[str]:
    """They only measure the text, which the browser draws."""
    installed = font_manager.get_font_names()
    return ["DejaVu Sans", *sorted(name for name in installed if "Sans CJK" in name)[:1]]


@contextmanager
def _styled() -> Iterator[None]:
    with rc_context(STYLE | {"font.family": _fonts()}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        yield


class Chart:
    """A notebook shows it, and a template takes it as `{{ chart }}`."""

    def __init__(self, title: str, width_inches: float, height_inches: float) -> None:
        self.title = title
        self.figure = Figure((width_inches, height_inches), layout="constrained")
        self.axes = self.figure.add_subplot(title=title)

    def say(self, message: str) -> None:
        """In place of a plot, when there is nothing to draw."""
        self.figure.set_figheight(1.2)
        self.axes.set_axis_off()
        self.axes.text(
            0.5, 0.5, message, color=MUTED, ha="center", va="center", transform=self.axes.transAxes
        )

    @cached_property
    def svg(self) -> str:
        """Measuring text is most of the cost. So it is drawn once, not twice as by `savefig`."""
        for axis in (self.axes.xaxis, self.axes.yaxis):
            if not axis.get_label_text():
                axis.set_label_coords(0.5, 0.5)  # or each pass would measure all its ticks, to place nothing
        with _styled(), io.StringIO() as text:
            metadata = dict.fromkeys(("Creator", "Date", "Format", "Type"))
            FigureCanvasSVG(self.figure).print_svg(text, metadata=metadata)  # type: ignore[no-untyped-call]
            body = text.getvalue().partition("<svg")[2]
        body = re.sub(r"<style.*?</style>", "", body)  # it would apply to the whole page
        body = re.sub(f"(fill|stroke): {INK}", r"\1: currentColor", body)
        body = re.sub(r'(<text style="[^"]*)font-family: [^;"]*;?', r"\1", body)
        style = "max-width: 100%; height: auto; overflow: visible; font-family: Inter, system-ui, sans-serif"
        svg = f'<svg class="chart" role="img" aria-label="{escape(self.title)}" style="{style}"{body}'
        return re.sub(r"[\x00-\x08\x0b-\x1f]", "", svg)  # XML forbids these

    def save(self, path: str | os.PathLike[str]) -> None:
        """In the format that the extension names, such as .svg, .png or .pdf."""
        if Path(path).suffix.lower() == ".svg":
            Path(path).write_text(self.svg, "utf-8")
        else:
            with _styled():
                self.figure.savefig(path, dpi=200, facecolor="white")

    def __html__(self) -> str:
        return self.svg

    def _repr_mimebundle_(self, **options: object) -> dict[str, str]:
        return {"text/html": self.svg, "image/svg+xml": self.svg, "text/plain": self.title}


@contextmanager
def drawing(title: str, *, width_inches: float = 6.6, height_inches: float = 3.0) -> Iterator[Chart]:
    """Draw inside the block, on `chart.axes`. It leaves matplotlib's own settings as they were."""
    with _styled():
        yield Chart(title, width_inches, height_inches)
