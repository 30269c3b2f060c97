"""The templates' environment."""

import json
import posixpath
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from datetime import UTC, datetime
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any
from urllib.parse import urlencode
from zoneinfo import ZoneInfo

from jinja2 import Environment, pass_context
from jinja2.runtime import Context, Macro
from markupsafe import Markup

from mojlib import figures
from mojlib.dashboards.addresses import chosen_round, current_prefix, url
from mojlib.dashboards.pages import PAGES
from mojlib.i18n import LOCALES, current_locale, ngettext
from mojlib.memo import Memo
from mojlib.record import Record, Struct
from mojlib.rules.roles import CHIEFS, JURY
from mojlib.rules.scoring import Mode
from mojlib.rules.verdicts import Verdict
from mojlib.templating import templates_in

STATIC = Path(__file__).with_name("static")
TEMPLATES = Path(__file__).with_name("templates")
SCRIPTS = sorted(path.name for path in STATIC.glob("js/*.js"))


@cache
def all_styles() -> str:
    return "\n".join(path.read_text("utf-8") for path in sorted(STATIC.glob("css/*.css")))


def link(tab: str, /, **params: object) -> str:
    """The address of a screen on this page. It keeps to the chosen live round, unless it names its own `round`."""
    params.setdefault("round", chosen_round.get())
    return "?" + urlencode(
        {"tab": tab} | {key: value for key, value in params.items() if value not in (None, "")}
    )


def way_back(back: str, default: str) -> str:
    """Where a `back` parameter leads. It is a screen's name, or its whole address as `params.changed()` gives it."""
    return back if back.startswith("?") else link(back or default)


def duration(seconds: float | None) -> str:
    if seconds is None:
        return "–"
    minutes, rest = divmod(abs(int(seconds)), 60)
    text = f"{minutes // 60}:{minutes % 60:02}:{rest:02}" if minutes >= 60 else f"{minutes}:{rest:02}"
    return f"−{text}" if seconds < 0 else text


def _clock_time(moment: datetime, pattern: str = "%H:%M:%S") -> str:
    return moment.strftime(pattern)


def in_contest_zone(write: Callable[..., str]) -> Callable[..., str]:
    """A filter that writes epoch seconds."""

    @pass_context
    def written(context: Context, epoch_seconds: float | None, *options: str) -> str:
        if epoch_seconds is None:
            return "–"
        zone = context["me"].time_zone
        moment = datetime.fromtimestamp(epoch_seconds, UTC).astimezone(ZoneInfo(zone) if zone else None)
        return write(moment, *options)

    return written


@pass_context
def language(context: Context, id: str | None) -> object:
    """A programming language's name, or its id if the round does not allow it."""
    return context["me"].languages.get(id, id)


def attributes(values: Mapping[str, object]) -> Markup:
    """Keyword arguments as HTML attributes. True gives a bare one, and false or none gives none."""
    return Markup().join(
        Markup(" {}" if value is True else ' {}="{}"').format(name.replace("_", "-"), value)
        for name, value in values.items()
        if value is not None and value is not False
    )


def pair(item: Any, value: str | None = None, text: str | None = None) -> tuple[object, object]:
    """One choice for `ui.select`: the item itself twice, or two of its fields."""
    return (item[value], item[text]) if value else (item, item)


def matching(rows: Iterable[Mapping[str, Any]], params: Mapping[str, str], *fields: str) -> list[Any]:
    """The rows that have what the query string asks for in these fields."""
    return [row for row in rows if all(params[field] in ("", str(row[field])) for field in fields)]


def find(rows: Iterable[Mapping[str, Any]], field: str, value: object) -> Mapping[str, Any] | None:
    """The first row that has this value in this field, if any."""
    return next((row for row in rows if row[field] == value), None)


def flagged(rows: Iterable[Record], flag: str, ids: Collection[int]) -> list[Record]:
    """The rows, each with a field that says whether its id is among these."""
    return [Record(row, **{flag: row["id"] in ids}) for row in rows]


_memo = Memo()


def once(macro: Macro, key: Hashable, *inputs: object, name: str = "") -> str:
    """`macro(*inputs)`, drawn again only when they differ from the last under this key, on any page."""
    return _memo(
        (key, current_locale.get(), current_prefix.get(), chosen_round.get()), macro, *inputs, name=name
    )


class Templates(Environment):
    def getattr(self, obj: Any, attribute: str) -> Any:
        """Jinja would come to a record's field only by way of an exception."""
        if isinstance(obj, Struct) and attribute in obj and attribute not in _METHODS:
            return obj[attribute]
        return super().getattr(obj, attribute)


_METHODS = frozenset(dir(Record))


def presenter(name: str) -> ModuleType:
    """Python for a screen that needs more than a template, loaded when that screen is first shown."""
    return import_module(f"mojlib.dashboards.presenters.{name}")


@cache
def environment() -> Environment:
    templates = templates_in(TEMPLATES, Templates)
    templates.filters.update(
        duration=duration,
        number=figures.number,
        fixed=figures.fixed,
        limit=figures.limit,
        ordinal=figures.ordinal,
        local_time=in_contest_zone(_clock_time),
        local_date=in_contest_zone(figures.date),
        local_date_and_time=in_contest_zone(figures.date_and_time),
        file_name=posixpath.basename,
        json=json.dumps,
        language=language,
        attributes=attributes,
        pair=pair,
        named=lambda values, name_of: [(value, name_of(value)) for value in values],
        matching=matching,
        find=find,
        flagged=flagged,
        rule=lambda scoring: Mode(scoring).rule,
    )
    templates.globals.update(
        ngettext=ngettext,
        link=link,
        way_back=way_back,
        url=url,
        once=once,
        presenter=presenter,
        LOCALES=LOCALES,
        PAGES=PAGES,
        CHIEFS=CHIEFS,
        JURY=JURY,
        VERDICTS=[verdict.value for verdict in Verdict],
        SCRIPTS=SCRIPTS,
    )
    templates.globals["ui"] = templates.get_template("parts/ui.html").module
    return templates


def render(template: str, /, **context: object) -> str:
    return environment().get_template(template).render(context)
