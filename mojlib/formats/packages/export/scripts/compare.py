"""A Kattis output validator, for comparisons that the default one cannot make.

It takes the default validator's flags, `first_line_only`, and `mode` with a key of MODES.
"""

from __future__ import annotations

import re
import sys
from collections.abc import Callable
from pathlib import Path

ACCEPTED, REJECTED = 42, 43
BYTE_ORDER_MARK = b"\xef\xbb\xbf"
NUMBER = re.compile(rb"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")


def _lines(text: bytes) -> list[bytes]:
    return text.rstrip().split(b"\n")


def _integer(token: bytes) -> bytes:
    plain = re.fullmatch(rb"([-+]?)0*(\d+)", token)
    return (plain[1].strip(b"+") + plain[2]).replace(b"-0", b"0") if plain else token


MODES: dict[str, Callable[[bytes], object]] = {
    "lines": lambda text: [line.rstrip() for line in _lines(text)],
    "line_tokens": lambda text: [line.split() for line in _lines(text)],
    "filled_lines": lambda text: [line.split() for line in _lines(text) if line.split()],
    "squeezed_lines": lambda text: [b"".join(line.split()) for line in _lines(text) if line.split()],
    "strict_lines": lambda text: re.sub(rb"\n\Z", b"", text.replace(b"\r\n", b"\n")),
    "integers": lambda text: [_integer(token) for token in text.split()],
    "no_whitespace": lambda text: b"".join(text.split()),
    "no_newlines": lambda text: text.translate(None, b"\r\n"),
    "anything": lambda _text: None,
}


def _value(flags: list[str], name: str) -> str:
    return flags[flags.index(name) + 1] if name in flags else ""


def _same_tokens(output: bytes, answer: bytes, flags: list[str]) -> bool:
    absolute, relative = (_value(flags, f"float_{kind}_tolerance") for kind in ("absolute", "relative"))

    def same(found: bytes, expected: bytes) -> bool:
        if found == expected or not (
            (absolute or relative) and NUMBER.fullmatch(found) and NUMBER.fullmatch(expected)
        ):
            return found == expected
        allowed = max(float(absolute or 0), float(relative or 0) * abs(float(expected)))
        return abs(float(found) - float(expected)) <= allowed

    spacings = {re.sub(rb"\S+", b"x", text.replace(b"\r\n", b"\n")) for text in (output, answer)}
    if "space_change_sensitive" in flags and len(spacings) > 1:
        return False
    return len(output.split()) == len(answer.split()) and all(map(same, output.split(), answer.split()))


def accepts(output: bytes, answer: bytes, flags: list[str]) -> bool:
    mode = _value(flags, "mode")
    if mode == "exact":
        return output == answer

    def prepared(text: bytes) -> bytes:
        text = re.sub(b"^" + BYTE_ORDER_MARK, b"", text)
        text = text.partition(b"\n")[0] if "first_line_only" in flags else text
        return text if "case_sensitive" in flags else text.lower()

    output, answer = prepared(output), prepared(answer)
    return MODES[mode](output) == MODES[mode](answer) if mode else _same_tokens(output, answer, flags)


if __name__ == "__main__":
    right = accepts(sys.stdin.buffer.read(), Path(sys.argv[2]).read_bytes(), sys.argv[4:])
    sys.exit(ACCEPTED if right else REJECTED)
