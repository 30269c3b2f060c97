"""The settings in one file of a package, as text, turned into values where they are used."""

import math
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeVar

from mojlib.rules.refusal import Refused

NUMBER = re.compile(r"[+-]?(\d{1,30}\.?\d{0,30}|\.\d{1,30})([eE][+-]?\d{1,2})?|\d{1,30},\d\d?", re.ASCII)
EMPTY = ("", "~", "null", None)

T = TypeVar("T")


def parse_number(text: str) -> Fraction | None:
    """`1,5` is one and a half; `1,500` could be either, so it is no number."""
    return Fraction(text.strip().replace(",", ".")) if NUMBER.fullmatch(text.strip()) else None


@dataclass(frozen=True)
class Config:
    source: str  # the file, for messages
    values: Mapping[str, Any]  # text, lists and mappings

    def __contains__(self, key: str) -> bool:
        return self.values.get(key) not in EMPTY

    def over(self, defaults: "Config") -> "Config":
        return Config(self.source, {**defaults.values, **self.values})

    def section(self, key: str) -> "Config":
        values = self.values[key] if key in self else {}
        if not isinstance(values, dict):
            raise self.invalid(key)
        return Config(self.source, values)

    def sections(self, key: str) -> list["Config"]:
        """A list of mappings."""
        rows = self.values[key] if key in self else []
        if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
            raise self.invalid(key)
        return [Config(self.source, row) for row in rows]

    def file_name(self, key: str) -> str:
        """For a working folder, which it may not leave."""
        name = self.text(key)
        if "/" in name or name.startswith("."):
            raise self.invalid(key)
        return name

    def text(self, key: str, default: str = "") -> str:
        value = self.values[key] if key in self else default
        if not isinstance(value, str):
            raise self.invalid(key)
        return value.strip()

    def words(self, key: str) -> tuple[str, ...]:
        """A list, or text split at blanks."""
        value = self.values.get(key)
        if isinstance(value, list) and all(isinstance(word, str) for word in value):
            return tuple(value)
        return tuple(self.text(key).split())

    def number(self, key: str) -> Fraction | None:
        if key not in self:
            return None
        number = parse_number(self.text(key))
        if number is None:
            raise Refused(
                "bad_number",
                "In {file}, {key} is “{value}”. Write a plain number, such as 2 or 1.5.",
                file=self.source,
                key=key,
                value=_shortened(self.text(key)),
            )
        return number

    def positive(self, key: str) -> float | None:
        number = self.number(key)
        if number is not None and number <= 0:
            raise Refused("bad_number", "In {file}, {key} must be above zero.", file=self.source, key=key)
        return None if number is None else float(number)

    def required_positive(self, key: str) -> float:
        if (number := self.positive(key)) is None:
            raise self.invalid(key)
        return number

    def mib(self, key: str, default: int) -> int:
        return math.ceil(self.positive(key) or default)

    def points(self, key: str) -> Fraction | None:
        points = self.number(key)
        if points is not None and points < 0:
            raise self.invalid(key)
        return points

    def choice(self, key: str, meanings: Mapping[str, T], default: str = "") -> T:
        if (word := self.text(key, default)) not in meanings:
            raise self.invalid(key)
        return meanings[word]

    def is_on(self, key: str, default: bool = False) -> bool:
        word = self.text(key, str(default)).lower()
        if word not in ("true", "yes", "on", "false", "no", "off"):
            raise self.invalid(key)
        return word in ("true", "yes", "on")

    def other_than(self, known: Collection[str]) -> list[str]:
        return [key for key in self.values if key not in known and key in self]

    def allow_only(self, *known: Collection[str]) -> None:
        """Each key must be one that the reader uses, or knows to be harmless."""
        if unknown := self.other_than({key for keys in known for key in keys}):
            raise self.unsupported(unknown[0])

    def unsupported(self, key: str) -> Refused:
        return Refused(
            "unsupported_setting",
            "In {file}, mojlib cannot follow the setting {key} (“{value}”), which may change verdicts. "
            "Correct it, or remove it if the problem is right without it.",
            file=self.source,
            key=key,
            value=_shortened(self.values.get(key)),
        )

    def invalid(self, key: str) -> Refused:
        if key not in self.values:
            return Refused("bad_setting", "In {file}, {key} is missing. Add it.", file=self.source, key=key)
        return Refused(
            "bad_setting",
            "In {file}, {key} cannot be “{value}”. Correct it or leave it out.",
            file=self.source,
            key=key,
            value=_shortened(self.values.get(key)),
        )


def _shortened(value: object) -> str:
    import reprlib

    return value[:80] if isinstance(value, str) else reprlib.repr(value)
