"""A problem's title for its reader, and the languages that it takes."""

from collections.abc import Callable

from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.lookups import Round
from mojlib.contest.engine.settings import Rules
from mojlib.grading.languages.definitions import LANGUAGES
from mojlib.grading.problem import Problem
from mojlib.i18n import current_locale
from mojlib.store.files import DamagedFile
from mojlib.store.rows import ProblemRow


def offered_languages(tx: Tx, own_rules: Rules) -> dict[str, str]:
    """Names, by id. A closed round follows today's settings too, unless it had languages of its own."""
    allowed = tx.settings.under(own_rules).languages
    return {each: LANGUAGES[each].name for each in allowed if each in LANGUAGES}


def languages_for(tx: Tx, round_: Round, package: Problem) -> list[str]:
    offered = offered_languages(tx, round_.own_rules)
    return [each for each in offered if each in (package.allowed_languages or offered)]


def title_of(tx: Tx, row: ProblemRow) -> str:
    """In the reader's language, unless the organisers gave the problem a title of their own."""
    which = row.package_digest, current_locale.get()  # a camp has more packages than are kept in memory
    try:
        original, translated = tx.contest.memo(which, _titles, tx.contest.package, *which)
    except DamagedFile:
        return row.title
    return translated if row.title == original else row.title


def _titles(package: Callable[[str], Problem], digest: str, locale: str) -> tuple[str, str]:
    return package(digest).title, package(digest).title_in(locale)
