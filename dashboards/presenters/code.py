"""Sources and outputs, made readable."""

import difflib
import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from itertools import takewhile, zip_longest

from markupsafe import Markup, escape
from pygments import format as format_tokens
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

from mojlib.grading.languages.definitions import LANGUAGES

HIGHLIGHTED_CHARACTERS = 64 * 1024  # beyond this, or with very long lines, a lexer could take seconds
HIGHLIGHTED_LINE_CHARACTERS = 2000
COMPARED_LINES = 3000
SHOWN_LINES = 60
SIGNS = {" ": "·", "\t": "→", "\n": "↵", "\r": "␍", "\0": "␀"}


@lru_cache(maxsize=32)
def highlighted(source: str, language: str) -> list[Markup]:
    """One piece of HTML for each line."""
    lines = re.split(r"\r\n|\r|\n", source.rstrip("\r\n"))
    if (
        language in LANGUAGES
        and len(source) <= HIGHLIGHTED_CHARACTERS
        and max(map(len, lines)) <= HIGHLIGHTED_LINE_CHARACTERS
    ):
        try:
            tokens = get_lexer_by_name(LANGUAGES[language].lexer, stripnl=False).get_tokens("\n".join(lines))
        except ClassNotFound:
            pass
        else:
            return list(
                map(Markup, format_tokens(tokens, HtmlFormatter(nowrap=True)).split("\n")[: len(lines)])
            )
    return list(map(escape, lines))


@lru_cache(maxsize=32)
def changes(before: str, after: str) -> list[str]:
    """A unified diff, without its heading."""
    old, new = (text.splitlines()[:COMPARED_LINES] for text in (before, after))
    return list(difflib.unified_diff(old, new, lineterm=""))[2:]


def readable(raw: str) -> str:
    """The API sends a program's bytes as one character each."""
    return raw.encode("latin-1").decode("utf-8", "backslashreplace")


@dataclass(frozen=True)
class LinePair:
    number: int
    differs: bool
    answer: Markup | None  # None past the end
    output: Markup | None


@lru_cache(maxsize=32)
def side_by_side(answer: str, output: str, first_line: int) -> list[LinePair]:
    """Line against line, with each blank, line end and stray byte made visible, and the difference marked."""
    pairs = []
    for number, (want, got) in enumerate(zip_longest(_lines(answer), _lines(output)), first_line):
        start = _same_start(want or "", got or "")
        end = _same_start((want or "")[start:][::-1], (got or "")[start:][::-1])
        pairs.append(LinePair(number, want != got, _marked(want, start, end), _marked(got, start, end)))
    return pairs[:SHOWN_LINES]


def _same_start(one: str, other: str) -> int:
    return sum(takewhile(bool, map(str.__eq__, one, other)))


def _lines(raw: str) -> list[str]:
    return re.findall(r"[^\n]*\n|[^\n]+", raw.encode("latin-1").decode("utf-8", "surrogateescape"))


def _marked(line: str | None, same_at_start: int, same_at_end: int) -> Markup | None:
    if line is None:
        return None
    stop = len(line) - same_at_end
    middle = _visible(line[same_at_start:stop])
    return (
        _visible(line[:same_at_start])
        + (middle and Markup("<mark>{}</mark>").format(middle))
        + _visible(line[stop:])
    )


def _visible(text: str) -> Markup:
    return Markup().join(map(_sign, text))


def _sign(character: str) -> str:
    code = ord(character)
    if character in SIGNS:
        return Markup("<i>{}</i>").format(SIGNS[character])
    if 0xDC80 <= code <= 0xDCFF:  # not UTF-8
        return Markup("<b>\\x{:02X}</b>").format(code - 0xDC00)
    if unicodedata.category(character)[0] in "CZ":
        return Markup("<b>U+{:04X}</b>").format(code)
    return character
