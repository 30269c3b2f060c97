"""Tokens as numbers. A number is decimal, with an optional sign and exponent: `nan`, `inf`, `0x1p3` and
`1_000` are words, and a word must match as it is."""

import re
from itertools import compress, repeat
from math import isfinite
from operator import le, mul, ne, or_, sub

NUMBER = re.compile(rb"[+-]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][+-]?[0-9]++)?")
INTEGER = re.compile(rb"([+-]?)([0-9]++)")
NO_TOLERANCE = -1.0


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
        values = list(map(float, expected))
        errors = list(map(sub, map(float, found), values))
    except ValueError:
        return False
    if not isfinite(sum(errors)):
        return False
    if not errors or -absolute <= min(errors) <= max(errors) <= absolute:
        return True
    if relative is None:
        return False
    errors = list(map(abs, errors))
    within_relative = map(le, errors, map(mul, map(abs, values), repeat(relative)))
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
