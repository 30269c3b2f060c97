"""What a grader says. It is text in the grader's language, and remembers its wording for other readers."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from mojlib.i18n import _

VERBATIM = "{text}"  # a compiler's or a checker's own words


@dataclass(frozen=True)
class Phrase:
    template: str  # in English, for `str.format`
    values: tuple[tuple[str, int | float | str], ...] = ()


Wording = tuple[Phrase, ...]


class Message(str):
    wording: Wording = ()

    def __str__(self) -> Self:
        """So that it survives being the text of an exception."""
        return self


def _render(wording: Wording) -> str:
    return "".join(_(phrase.template).format_map(dict(phrase.values)) for phrase in wording)


def _message(phrases: Iterable[Phrase]) -> Message:
    message = Message(_render(wording := tuple(phrases)))
    message.wording = wording
    return message


def worded(template: str, /, **values: object) -> Message:
    plain = (
        (name, value if isinstance(value, int | float) else f"{value}") for name, value in values.items()
    )
    return _message([Phrase(template, tuple(plain))])


def joined(*parts: str, between: str = " ") -> Message:
    """Empty parts are left out."""
    texts = [text for part in parts if part for text in (between, part) if text][bool(between) :]
    return _message(
        phrase for text in texts for phrase in wording_of(text) or worded(VERBATIM, text=text).wording
    )


def wording_of(text: str) -> Wording:
    return text.wording if isinstance(text, Message) else ()


def translated(text: str, wording: Wording) -> str:
    """In the reader's language. A text that was stored with no wording, or has been withheld, stays as it is."""
    return _render(wording) if text and wording else text
