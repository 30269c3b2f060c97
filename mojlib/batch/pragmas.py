"""NOI's rule that a source may not change the compiler's options.

Only the preprocessor knows what macros, splices and `_Pragma` come to, so its output is what we read. That
costs half as much as compiling, so it is skipped for a source that has no way to spell the words.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath

WORD = r"(?:__)?(?:optimize|target|target_clones)(?:__)?"
SPLICE = re.compile(r"(?:\\|\?\?/)[ \t\f\v\0]*(?:\r\n?|\n)")
C_HEADERS = (
    "assert|ctype|errno|float|limits|malloc|math|memory|stdbool|stdint|stdio|stdlib|string|time|unistd"
)
PLAIN_INCLUDE = re.compile(rf"include[ \t]*<(?:[a-z_]+|bits/stdc\+\+\.h|(?:{C_HEADERS})\.h)>")
PLAIN_RESERVED = re.compile(r"\b__(?:builtin_\w+|u?int128(?:_t)?|int64|float128|gcd|lg|LINE__|func__)\b")
# The words themselves; pasting; escapes; and the system's own macros and other headers, which may paste.
COULD_SPELL = re.compile(r"optimize|target|##|%:|\?\?[=/]|\\[uU]|(?<![A-Za-z0-9])_[_A-Z]|include|import")
FORGED_MARKER = re.compile(
    r"(?:\A\xef\xbb\xbf|^|\r|\*/)[ \t\f\v\0]*(?:#|%:|\?\?=)[ \t\f\v\0]*(?:\d|/\*)", re.M
)

MARKER = re.compile(r'# (\d+) "((?:[^"\\\n]|\\.)*)"([ 1-4]*)\n')
TOKEN = re.compile(
    r"""(?m:^[ \t]*\#[^\n]*\n?)
    | (?:u8|[uUL])?R"([^\s()\\]{0,16})\((?s:.*?)\)\1"
    | "(?:[^"\\\n]|\\.)*+"? | '(?:[^'\\\n]|\\.)*+'?
    | \d(?:'?\w|\.)* | [\w$]+ | <:(?!:) | :> | \S""",
    re.VERBOSE | re.ASCII,
)
PRAGMA = re.compile(r"\s*#\s*pragma\s+(?:GCC|G\+\+)\s+(?:optimize|target)\b", re.IGNORECASE)
PLAINLY_SPELT = re.compile(
    rf"""^[ \t]*\#[ \t]*pragma[ \t]+\S+[ \t]+(?:optimize|target)\b.*
    | _Pragma\s*\(\s*"GCC\s+(?:optimize|target)(?:[^"\\]|\\.)*"\s*\)
    | (?:gnu::)?\b{WORD}\s*\(\s*"[^()]*\)""".encode(),
    re.VERBOSE | re.MULTILINE,
)
DIGRAPHS = {"<:": "[", ":>": "]"}


@dataclass(frozen=True)
class Token:
    text: str  # a directive is one token
    line: int
    in_header: bool  # a macro of the player's put it inside a system header


@dataclass(frozen=True)
class Breach:
    line: int
    text: str


def could_breach(source: bytes) -> bool:
    text = SPLICE.sub("", source.decode("latin-1"))
    return bool(COULD_SPELL.search(PLAIN_RESERVED.sub(" ", PLAIN_INCLUDE.sub(" ", text))))


def own_tokens(source: bytes, preprocessed: bytes) -> Iterator[Token]:
    """What the player wrote, with macros expanded, and without comments and system headers.

    A source can claim to be a system header. So a file counts as one only if the preprocessor entered it
    as another file, and none does if the source may hold line markers of its own.
    """
    text = preprocessed.decode("latin-1")
    forged = bool(FORGED_MARKER.search(SPLICE.sub("", source.decode("latin-1"))))
    in_system, position, line = [False], 0, 1
    while found := TOKEN.search(text, position):
        line += text.count("\n", position, found.start())
        position = found.end()
        if not (marker := MARKER.fullmatch(found[0])):
            yield Token(found[0], line, in_system[-1])
            line += found[0].count("\n")
            continue
        line, flags = int(marker[1]), marker[3].split()
        if "1" in flags:
            in_system.append(not forged and _is_system_file(marker[2]))
        elif "2" in flags and len(in_system) > 1:
            in_system.pop()
        if in_system[-1] and "3" in flags:
            position = text.find("\n# ", position - 1) + 1 or len(text)


def _is_system_file(name: str) -> bool:
    """The source can reach itself by its own name under any path, or as a descriptor in /proc or /dev."""
    path = PurePosixPath(name)
    return path.is_absolute() and path.stem != "main" and not {"proc", "dev"} & set(path.parts)


def first_breach(tokens: Iterator[Token]) -> Breach | None:
    """An attribute is a word directly inside `__attribute__((...))` or `[[...]]`."""
    holds_attributes: list[bool] = []  # for each open bracket
    before = last = ""
    for token in tokens:
        text = DIGRAPHS.get(token.text, token.text)
        if PRAGMA.match(text):
            return Breach(token.line, text.strip()[:80])
        if text.lstrip().startswith("#"):
            continue
        if re.fullmatch(WORD, text) and (token.in_header or holds_attributes[-1:] == [True]):
            return Breach(token.line, f"__attribute__(({text}))")
        if text in ("(", "["):
            opens = text == last and (text == "[" or before in ("__attribute__", "__attribute"))
            holds_attributes.append(opens)
        elif text in (")", "]"):
            del holds_attributes[-1:]
        before, last = last, text
    return None


def without_pragmas(source: bytes) -> bytes:
    """As a player would take them out. It finds only the plain spellings, so check what it gives."""
    return PLAINLY_SPELT.sub(b"", source)
