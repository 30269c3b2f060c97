"""Results as tables: `.df`, and how they look in a notebook. pandas is imported only for the first."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from functools import cache
from html import escape
from types import NoneType, UnionType
from typing import (
    TYPE_CHECKING,
    Any,
    SupportsIndex,
    TypeVar,
    Union,
    get_args,
    get_origin,
    get_type_hints,
    overload,
)

from mojlib.i18n import _
from mojlib.record import Struct, Timestamp
from mojlib.rules.scoring import Mode

if TYPE_CHECKING:
    import pandas as pd

T = TypeVar("T")
Columns = dict[str, Any]
"""The declared type of each, or None."""
SHOWN_ROWS = 60
SHOWN_CHARACTERS = 80  # of a cell
DTYPES: dict[Any, str] = {int: "int64", float: "float64", bool: "bool", str: "str"}
OPTIONAL_DTYPES: dict[Any, str] = {int: "Int64", float: "float64", bool: "boolean"}


@cache
def fields_of(kind: Any) -> Columns:
    is_struct = isinstance(kind, type) and issubclass(kind, Struct)
    return get_type_hints(kind, include_extras=True) if is_struct else {}


def without_none(hint: Any) -> Any:
    others = [each for each in get_args(hint) if each is not NoneType]
    return others[0] if get_origin(hint) in (Union, UnionType) and len(others) == 1 else hint


class Records(list[T]):
    """A list of results. `.df` has a row for each."""

    def __init__(self, records: Iterable[T] = (), kind: Any = None) -> None:
        super().__init__(records)
        self._kind = kind

    @overload
    def __getitem__(self, index: SupportsIndex) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> "Records[T]": ...
    def __getitem__(self, index: Any) -> Any:
        found: Any = super().__getitem__(index)
        return Records(found, self._kind) if isinstance(index, slice) else found

    @property
    def df(self) -> "pd.DataFrame":
        """Flat: the field `b` of a field `a` is the column `a_b`. Times are in this machine's zone."""
        return _frame(*_flattened(self, self._kind))

    def _repr_html_(self) -> str | None:
        if not self or not isinstance(self[0], dict):
            return None
        return _html(*_flattened(self[:SHOWN_ROWS], self._kind), total=len(self))


class WithRows(Struct):
    """A result that is mainly its `rows`."""

    @property
    def df(self) -> "pd.DataFrame":
        return self._rows().df

    def _rows(self) -> Records[Any]:
        rows: Records[Any] = self["rows"]
        return rows

    def __dir__(self) -> list[str]:
        return [*self, "df"]

    def _repr_html_(self) -> str | None:
        return self._rows()._repr_html_()


class TestTable(WithRows):
    """A log, with a row for each test."""

    def _rows(self) -> Records[Any]:
        tests: Records[Any] = self["tests"]
        return tests

    def _repr_html_(self) -> str:
        notes = [f"<pre>{escape(text)}</pre>" for text in (self["message"], self["compiler_output"]) if text]
        return "".join([*notes, super()._repr_html_() or ""])


class BoardTable(WithRows):
    @property
    def df(self) -> "pd.DataFrame":
        """A row for each team. Each problem has columns such as `A_minute`, whether or not anyone tried it."""
        fields = dict(fields_of(self._rows()._kind))
        cell = get_args(fields.pop("cells"))[-1]
        untried = {"rejections": 0, "pending": 0, "minute": None, "score": None, "first": False}
        letters = [problem["letter"] for problem in self["problems"]]
        columns = fields | dict(_columns(dict.fromkeys(letters, cell)))
        rows = [
            dict(_cells(row.pick(*fields) | {each: row["cells"].get(each, untried) for each in letters}))
            for row in self._rows()
        ]
        return _frame(columns, rows)

    def _repr_html_(self) -> str:
        totals = Mode(self["scoring"]).rule.totals
        columns = dict.fromkeys(["rank", "name", *totals, *(each["letter"] for each in self["problems"])])
        rows = [
            row
            | {letter: self._mark(cell) for letter, cell in row["cells"].items()}
            | ({"rank": _("DSQ")} if row["disqualified"] else {})
            for row in self._rows()[:SHOWN_ROWS]
        ]
        return _html(columns, rows, total=len(self._rows()), caption=self._caption())

    def _caption(self) -> str:
        if self["hidden"]:
            return _("{round}: the scoreboard is hidden").format(round=self["round"])
        if self["public"] and self["frozen_minute"] is not None:
            return _("{round}: frozen at minute {frozen_minute}").format_map(self)
        return f"{self['round']} · {_('Amended')}" if self["amended"] else str(self["round"])

    def _mark(self, cell: Mapping[str, Any]) -> str:
        if Mode(self["scoring"]).rule.has_scores:
            mark = _text(cell["score"], None)
        elif cell["minute"] is not None:
            mark = f"+{cell['rejections'] or ''} ({cell['minute']:g})"
        else:
            mark = f"−{cell['rejections']}" if cell["rejections"] else ""
        return f"{mark} ?{cell['pending']}".strip() if cell["pending"] else mark


def _flattened(records: Sequence[Any], kind: Any) -> tuple[Columns, list[dict[str, Any]]]:
    """With no records the columns are all that are declared. Otherwise those that this role is shown."""
    declared = dict(_columns(fields_of(kind)))
    rows = [dict(_cells(each)) if isinstance(each, dict) else {"value": each} for each in records]
    if not rows:
        return declared, rows
    found = dict.fromkeys(name for row in rows for name in row)
    nested = tuple(name for name, hint in fields_of(kind).items() if fields_of(without_none(hint)))
    shown = {
        name: hint
        for name, hint in declared.items()
        if name in found or name.startswith(tuple(f"{each}_" for each in nested if each in found))
    }
    return shown | {name: None for name in found if name not in shown and name not in nested}, rows


def _columns(fields: Columns, prefix: str = "", optional: bool = False) -> Iterator[tuple[str, Any]]:
    for name, hint in fields.items():
        if inner := fields_of(without_none(hint)):
            yield from _columns(inner, f"{prefix}{name}_", optional or hint is not without_none(hint))
        else:
            yield prefix + name, hint | None if optional else hint


def _cells(record: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in record.items():
        if isinstance(value, dict):
            yield from _cells(value, f"{prefix}{name}_")
        else:
            yield prefix + name, value


def _frame(columns: Columns, rows: Sequence[Mapping[str, Any]]) -> "pd.DataFrame":
    import pandas as pd

    def series(name: str, hint: Any) -> "pd.Series[Any]":
        values, plain = [row.get(name) for row in rows], without_none(hint)
        if plain == Timestamp:
            times = pd.to_datetime(pd.Series(values, dtype="float64"), unit="s", utc=True).dt.round("us")
            return times.dt.tz_convert(datetime.now(UTC).astimezone().tzinfo)
        return pd.Series(
            values, dtype=(DTYPES if plain is hint and None not in values else OPTIONAL_DTYPES).get(plain)
        )

    return pd.DataFrame({name: series(name, hint) for name, hint in columns.items()})


def _html(columns: Columns, rows: Sequence[Mapping[str, Any]], total: int, caption: str = "") -> str:
    def line(tag: str, texts: Iterable[str]) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(text)}</{tag}>" for text in texts) + "</tr>"

    body = "".join(line("td", (_text(row.get(name), hint) for name, hint in columns.items())) for row in rows)
    rest = f"<p>{len(rows)} / {total}</p>" if total > len(rows) else ""
    return (  # the classes keep a notebook from typesetting a name that has dollar signs
        f'<div class="tex2jax_ignore mathjax_ignore"><table><caption>{escape(caption)}</caption>'
        f"<thead>{line('th', columns)}</thead><tbody>{body}</tbody></table>{rest}</div>"
    )


def _text(value: Any, hint: Any) -> str:
    if value is None:
        return ""
    if without_none(hint) == Timestamp:
        return f"{datetime.fromtimestamp(value, UTC).astimezone():%Y-%m-%d %H:%M:%S}"
    if isinstance(value, float):
        return f"{value:.3f}".rstrip("0").rstrip(".")
    text = ", ".join(_text(each, None) for each in value) if isinstance(value, list) else str(value)
    return text if len(text) <= SHOWN_CHARACTERS else text[: SHOWN_CHARACTERS - 1] + "…"
