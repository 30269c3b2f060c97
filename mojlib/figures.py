"""Dates, numbers and sizes, as the reader's language writes them."""

from datetime import datetime

from mojlib.i18n import current_locale

_DATES = {"pt_BR": "%d/%m/%Y"}


def date_and_time(moment: datetime) -> str:
    return moment.strftime(_DATES.get(current_locale.get(), "%Y-%m-%d") + " %H:%M")
