"""Dates and numbers, as the reader's language writes them."""

from datetime import datetime

from mojlib.i18n import current_locale

_DATE_PATTERNS = {"pt_BR": "%d/%m/%Y"}
_DECIMAL_MARKS = {"pt_BR": ","}
_ORDINAL_PATTERNS = {"pt_BR": "{}º", "zh_CN": "第 {} 名"}
_ENGLISH_ENDINGS = {1: "st", 2: "nd", 3: "rd"}


def date(moment: datetime) -> str:
    return moment.strftime(_DATE_PATTERNS.get(current_locale.get(), "%Y-%m-%d"))


def date_and_time(moment: datetime) -> str:
    return f"{date(moment)} {moment:%H:%M}"


def fixed(value: float, places: int = 2) -> str:
    """With every decimal place, so that a column lines up."""
    return _localised(f"{value:.{places}f}")


def number(value: float | None, places: int = 2) -> str:
    """With no trailing zeros."""
    return "–" if value is None else _localised(f"{value:.{places}f}".rstrip("0").rstrip("."))


def limit(value: float | None) -> str:
    """A limit is a promise, and is not rounded as a measurement is."""
    return number(value, places=6)


def ordinal(place: int) -> str:
    if pattern := _ORDINAL_PATTERNS.get(current_locale.get()):
        return pattern.format(place)
    last_digit = 0 if place % 100 in (11, 12, 13) else place % 10
    return f"{place}{_ENGLISH_ENDINGS.get(last_digit, 'th')}"


def _localised(digits: str) -> str:
    return digits.replace(".", _DECIMAL_MARKS.get(current_locale.get(), "."))
