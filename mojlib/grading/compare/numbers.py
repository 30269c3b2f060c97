"""Tokens as numbers. A number is decimal, with an optional sign and exponent: `nan`, `inf`, `0x1p3` and
`1_000` are words, and a word must match as it is."""

import re
from collections.abc import Callable
from functools import cache
from itertools import compress, repeat
from math import isfinite
from operator import le, mul, ne, or_, sub

from mojlib.grading.compare import pieces

NUMBER = re.compile(rb"[+-]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][+-]?[0-9]++)?")
INTEGER = re.compile(rb"([+-]?)([0-9]++)")
NO_TOLERANCE = -1.0
AS_JSON = bytes(  # blanks become commas, and whatever no number holds becomes a syntax error
    code if code in b"0123456789+-.eE" else b",?"[code not in pieces.TOKENS.separators] for code in range(256)
)


def plainly_close(output: bytes, answer: bytes, absolute: float | None, relative: float | None) -> bool:
    """True if both are only numbers as JSON writes them, one blank apart, and all are close.

    A JSON parser reads those three times as fast as `split` and `float`.
    """
    read = _list_reader()
    numbers = pieces.TOKENS._replace(split=lambda block: read(b"[%s]" % block.strip().translate(AS_JSON)))
    absolute = NO_TOLERANCE if absolute is None else absolute
    try:
        return not pieces.find_fault(
            output,
            answer,
            numbers,
            True,
            lambda ours, theirs: None if _within(ours, theirs, absolute, relative) else 0,
        )
    except ValueError:
        return False


@cache
def _list_reader() -> Callable[[bytes], list[float]]:
    from pydantic_core import SchemaValidator, core_schema

    return SchemaValidator(
        core_schema.list_schema(core_schema.float_schema(allow_inf_nan=False))
    ).validate_json


def first_distant(
    found: list[bytes],
    expected: list[bytes],
    absolute: float | None,
    relative: float | None,
    has_underscores: bool,
) -> int | None:
    """The index of the first token that is neither the expected one nor a number close to it."""
    absolute = NO_TOLERANCE if absolute is None else absolute
    if not has_underscores and _surely_close(found, expected, absolute, relative):
        return None
    for index, (ours, theirs) in enumerate(zip(found, expected, strict=True)):
        if ours != theirs and not _close(ours, theirs, absolute, relative):
            return index
    return None


def _close(found: bytes, expected: bytes, absolute: float, relative: float | None) -> bool:
    if not (NUMBER.fullmatch(found) and NUMBER.fullmatch(expected)):
        return False
    ours, theirs = float(found), float(expected)
    error = abs(ours - theirs)
    return isfinite(error) and (
        error <= absolute or (relative is not None and error <= relative * abs(theirs))
    )


def _surely_close(found: list[bytes], expected: list[bytes], absolute: float, relative: float | None) -> bool:
    """`_close` for a whole block, with every loop in C.

    Of words, `float` takes only those with underscores, and those that are not finite.
    """
    differs = list(map(ne, found, expected))
    if not all(differs):
        found, expected = list(compress(found, differs)), list(compress(expected, differs))
    try:
        return _within(list(map(float, found)), list(map(float, expected)), absolute, relative)
    except ValueError:
        return False


def _within(found: list[float], expected: list[float], absolute: float, relative: float | None) -> bool:
    errors = list(map(sub, found, expected))
    if not isfinite(sum(errors)):
        return False
    if not errors or -absolute <= min(errors) <= max(errors) <= absolute:
        return True
    if relative is None:
        return False
    errors = list(map(abs, errors))
    within_relative = map(le, errors, map(mul, map(abs, expected), repeat(relative)))
    return all(map(or_, within_relative, map(le, errors, repeat(absolute))))


def first_other_integer(found: list[bytes], expected: list[bytes]) -> int | None:
    for index, (ours, theirs) in enumerate(zip(found, expected, strict=True)):
        if ours != theirs and _plain_integer(ours) != _plain_integer(theirs):
            return index
    return None


def _plain_integer(token: bytes) -> bytes:
    match = INTEGER.fullmatch(token)
    if not match:
        return token
    digits = match[2].lstrip(b"0")
    return match[1].strip(b"+") + digits if digits else b"0"
