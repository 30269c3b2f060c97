"""The templates' environment. Everything is escaped unless a template marks it safe."""

import json
from collections import deque
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any
from urllib.parse import urlencode
from zoneinfo import ZoneInfo

from jinja2 import Environment, FileSystemLoader, StrictUndefined, pass_context
from jinja2.runtime import Context, Macro

from mojlib.dashboards.pages import PAGES
from mojlib.i18n import LOCALES, _, current_locale, ngettext
from mojlib.rules.verdicts import Verdict

STATIC = Path(__file__).with_name("static")
TEMPLATES = Path(__file__).with_name("templates")


def link(tab: str, /, **params: object) -> str:
    """The address of a screen on this page."""
    return "?" + urlencode(
        {"tab": tab} | {key: value for key, value in params.items() if value not in (None, "")}
    )


def duration(seconds: float | None) -> str:
    if seconds is None:
        return "–"
    minutes, rest = divmod(abs(int(seconds)), 60)
    text = f"{minutes // 60}:{minutes % 60:02}:{rest:02}" if minutes >= 60 else f"{minutes}:{rest:02}"
    return f"−{text}" if seconds < 0 else text


def number(value: float | None) -> str:
    return "–" if value is None else f"{value:.2f}".rstrip("0").rstrip(".")


@pass_context
def local_time(context: Context, epoch_seconds: float | None, pattern: str = "%H:%M:%S") -> str:
    if epoch_seconds is None:
        return "–"
    zone = context["me"].time_zone
    return (
        datetime.fromtimestamp(epoch_seconds, UTC)
        .astimezone(ZoneInfo(zone) if zone else None)
        .strftime(pattern)
    )


def pair(item: Any, value: str | None = None, text: str | None = None) -> tuple[object, object]:
    """One choice for `ui.select`: the item itself twice, or two of its fields."""
    return (item[value], item[text]) if value else (item, item)


def matching(rows: Iterable[Mapping[str, Any]], params: Mapping[str, str], *fields: str) -> list[Any]:
    """The rows that have what the query string asks for in these fields."""
    return [row for row in rows if all(params[field] in ("", str(row[field])) for field in fields)]


_drawn: deque[tuple[Macro, object, str, str]] = deque(maxlen=8)


def once(macro: Macro, value: object) -> str:
    """`macro(value)`, drawn once for all the pages that are given this very reading."""
    locale = current_locale.get()
    for drawn_by, drawn_from, drawn_in, html in list(_drawn):
        if drawn_by is macro and drawn_from is value and drawn_in == locale:
            return html
    _drawn.append((macro, value, locale, html := macro(value)))
    return html


def presenter(name: str) -> ModuleType:
    """Python for a screen that needs more than a template, loaded when that screen is first shown."""
    return import_module(f"mojlib.dashboards.presenters.{name}")


@cache
def environment() -> Environment:
    templates = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters.update(
        duration=duration, number=number, local_time=local_time, json=json.dumps, pair=pair, matching=matching
    )
    templates.globals.update(
        _=_,
        ngettext=ngettext,
        link=link,
        once=once,
        presenter=presenter,
        locale=current_locale.get,
        LOCALES=LOCALES,
        PAGES=PAGES,
        VERDICTS=[verdict.value for verdict in Verdict],
        STYLES=sorted(path.name for path in STATIC.glob("css/*.css")),
        SCRIPTS=sorted(path.name for path in STATIC.glob("js/*.js")),
    )
    templates.globals["ui"] = templates.get_template("parts/ui.html").module
    return templates


def render(template: str, /, **context: object) -> str:
    return environment().get_template(template).render(context)
