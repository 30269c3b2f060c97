"""What a live function returned, as a template can show it. pandas and matplotlib load only if it used them."""

import copy
import html
import io
import numbers
import re
from datetime import datetime, timedelta
from functools import cache
from typing import Any, NamedTuple

import jinja2
from markupsafe import Markup

from mojlib.dashboards.markup import TEMPLATES, duration
from mojlib.figures import number

MAX_ROWS = 500


class Table(NamedTuple):
    headings: list[str]
    rows: list[list[str]]
    is_number: list[bool]
    total: int


def presented(result: Any) -> Table | str:
    """Text is escaped later. Only what draws itself as HTML comes back as `Markup`."""
    library = type(result).__module__.partition(".")[0]
    if result is None:
        return ""
    if hasattr(result, "__html__"):
        return Markup(result)
    if isinstance(result, list) and all(isinstance(row, dict) for row in result):
        headings = list({key: None for row in result for key in row})
        return _table(
            headings, [[row.get(key) for key in headings] for row in result[:MAX_ROWS]], len(result)
        )
    if library == "pandas" and hasattr(result, "iloc"):
        return _frame_table(result)
    if library == "pandas" and hasattr(result, "template_html_table"):
        return Markup(styler_html(result))
    if library == "matplotlib" and hasattr(result, "get_figure"):
        return _svg(result.get_figure(root=True))
    if hasattr(result, "_repr_html_") and (own := result._repr_html_()):
        return Markup(own)
    return str(result)


def styler_html(styler: Any) -> str:
    """With its styles, and with every cell and label as text."""
    styler = copy.copy(styler)
    styler.template_html_table = _styler_table()
    return str(styler.to_html(max_rows=MAX_ROWS))


@cache
def _styler_table() -> jinja2.Template:
    """A cell may be escaped already, as pandas' blank ones are."""
    environment = jinja2.Environment(loader=jinja2.FileSystemLoader(TEMPLATES))
    environment.filters["text"] = lambda value: html.escape(html.unescape(str(value)))
    return environment.get_template("widgets/styler.html.j2")


def _frame_table(frame: Any) -> Table:
    """An index that only numbers the rows is left out."""
    head = frame.head(MAX_ROWS) if frame.ndim == 2 else frame.head(MAX_ROWS).to_frame(frame.name or "")
    if head.index.name is not None or head.index.dtype.kind != "i":
        names = [name or "" for name in head.index.names]
        head = head.reset_index(names=names, allow_duplicates=True)
    return _table(
        list(head.columns), head.astype(object).where(head.notna(), None).to_numpy().tolist(), len(frame)
    )


def _table(headings: list[Any], rows: list[list[Any]], total: int) -> Table:
    titles = [" ".join(map(str, each)) if isinstance(each, tuple) else str(each) for each in headings]
    is_number = [any(_is_number(row[place]) for row in rows) for place in range(len(headings))]
    return Table(titles, [[_text(value) for value in row] for row in rows], is_number, total)


def _is_number(value: object) -> bool:
    return isinstance(value, numbers.Real | timedelta) and not isinstance(value, bool)


def _text(value: object) -> str:
    match value:
        case None | float():
            return number(value) if not value or abs(value) >= 0.1 else f"{value:.2g}"
        case timedelta():
            return duration(value.total_seconds())
        case datetime():
            return f"{value:%Y-%m-%d %H:%M:%S}"
        case list():
            return ", ".join(map(_text, value))
        case _:
            return str(value)


def _svg(figure: Any) -> Markup:
    """Its black becomes the page's ink and its white the page's paper, so that it suits light and dark."""
    from matplotlib import pyplot, rc_context

    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "mojlib"}), io.StringIO() as text:
        figure.savefig(text, format="svg", transparent=True, bbox_inches="tight", metadata={"Date": None})
        body = text.getvalue().partition("<svg")[2]
    pyplot.close(figure)  # or each drawing would leave one behind
    body = re.sub(r"<style.*?</style>|<metadata>.*?</metadata>", "", body, flags=re.DOTALL)
    body = body.replace(": #000000", ": currentColor").replace(": #ffffff", ": var(--surface)")
    return Markup(f'<svg class="chart" role="img"{body}')
