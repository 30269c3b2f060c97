"""Translation. Each request or panel speaks its user's language; the terminal speaks the environment's."""

import gettext
import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

LOCALES = {"en": "English", "pt_BR": "Português", "zh_CN": "简体中文"}
CATALOGUES = Path(__file__).with_name("locales")


def nearest_locale(tag: str) -> str:
    """The locale of ours for a tag such as `pt-PT` or `zh_CN.UTF-8`."""
    return next((locale for locale in LOCALES if locale[:2] == tag[:2].lower()), "en")


OF_THE_TERMINAL = nearest_locale(os.getenv("LC_ALL") or os.getenv("LANG", ""))
current_locale = ContextVar("locale", default=OF_THE_TERMINAL)


@contextmanager
def use_locale(locale: str) -> Iterator[None]:
    token = current_locale.set(locale)
    try:
        yield
    finally:
        current_locale.reset(token)


def language_name() -> str:
    """What the reader's language calls itself, which is a sample of its script."""
    return LOCALES[current_locale.get()]


@cache
def _translations(locale: str) -> gettext.NullTranslations:
    if locale == "en":
        return gettext.NullTranslations()
    from babel.messages import mofile, pofile

    compiled = io.BytesIO()
    with (CATALOGUES / f"{locale}.po").open("rb") as source:
        mofile.write_mo(compiled, pofile.read_po(source))
    compiled.seek(0)
    return gettext.GNUTranslations(compiled)


def _(message: str) -> str:
    return _translations(current_locale.get()).gettext(message)


def ngettext(singular: str, plural: str, count: int) -> str:
    return _translations(current_locale.get()).ngettext(singular, plural, count)


def N_(message: str) -> str:
    """Marks a message that is translated later, where it is shown."""
    return message
