"""Sources as tokens, without all that a disguise changes for free.

Comments, layout, imports, braces and qualifiers are dropped. All number types are one token, and so are all
strings. A name is known only by how far back it last stood, so renaming changes nothing, while `a = a + b`
still differs from `a = b + c`.

Pygments' lexers would do the splitting, but these patterns are many times faster.
"""

import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

_C_COMMENTS = r"//[^\n]*|/\*.*?(?:\*/|\Z)"
_C_IMPORTS = r"\#[ \t]*(?:include|pragma)[^\n]*|\b(?:import|package|using[ \t]+namespace)[ \t]+[\w.*]+"
_QUOTED = r'"(?:\\.|[^"\\\n])*+"?'
_DROPPED_AND_STRINGS = {
    "c": (rf"{_C_COMMENTS}|{_C_IMPORTS}|\bstd[ \t]*::", rf"{_QUOTED}|'(?:\\[^\n][^'\n]{{0,8}}|[^'\\\n])'"),
    "python": (
        r"\#[^\n]*|\b(?:from[ \t]+[\w.]+[ \t]+)?import[ \t][^\n;]*|\"\"\".*?(?:\"\"\"|\Z)|'''.*?(?:'''|\Z)",
        _QUOTED + "|" + _QUOTED.replace('"', "'"),
    ),
    "pascal": (r"//[^\n]*|\{[^}]*\}?|\(\*.*?(?:\*\)|\Z)", r"'[^'\n]*'?"),
}
_PATTERNS = {
    syntax: (
        re.compile(rf"{dropped}|{strings}|\d[\w.]*|\w+|\n|\S", re.DOTALL),
        re.compile(dropped, re.DOTALL),
    )
    for syntax, (dropped, strings) in _DROPPED_AND_STRINGS.items()
}
_IGNORED = {
    *("\n", "{", "}", ";", "\\", "begin", "end", "const", "constexpr", "final", "static", "inline"),
    *("public", "private", "protected", "signed", "unsigned", "register"),
}
_NUMBER_TYPES = {
    *("int", "long", "short", "ll", "ull", "auto", "double", "float"),
    *("size_t", "int32_t", "int64_t", "uint64_t"),
    *("ld", "bool", "boolean", "char", "integer", "longint", "int64", "i32", "i64", "u32", "u64", "usize"),
}
_KEYWORDS = {
    *("if", "else", "elif", "then", "switch", "case", "match"),
    *("for", "while", "do", "loop", "repeat", "until"),
    *("break", "continue", "return", "yield", "try", "catch", "except", "def", "fn", "func", "fun", "lambda"),
    *("class", "struct", "template", "typedef", "void", "new", "in", "and", "or", "not", "true", "false"),
}


@dataclass(frozen=True)
class Tokens:
    kinds: NDArray[np.int64]  # NAME, or a number for each other token
    back: NDArray[np.int64]  # for a name, how many tokens ago it last stood; otherwise 0
    lines: NDArray[np.int64]


DROPPED, NAME, NUMBER_TYPE, STRING = range(4)
_FIELD_BITS = 22  # a word's code has three fields: see `_Vocabulary`
_FIELD = (1 << _FIELD_BITS) - 1


class Tokenizer:
    """Sources that one tokenizer has read can be compared."""

    def __init__(self) -> None:
        self._kinds: dict[str, int] = {}
        self._vocabularies = {
            syntax: _Vocabulary(dropped, self._kinds) for syntax, (_, dropped) in _PATTERNS.items()
        }

    def read(self, text: str, syntax: str) -> Tokens:
        """A `syntax` that it does not know is read like C."""
        syntax = syntax if syntax in _PATTERNS else "c"
        text = text.replace("\r\n", "\n").replace("\r", "\n")
        words = _PATTERNS[syntax][0].findall(text.lower() if syntax == "pascal" else text)
        codes = np.fromiter(map(self._vocabularies[syntax].__getitem__, words), np.int64, len(words))
        lines = 1 + np.cumsum(codes >> 2 * _FIELD_BITS)
        kept = codes & _FIELD != DROPPED
        codes, lines = codes[kept], lines[kept]
        kinds = codes & _FIELD
        kept = np.ones(len(kinds), bool)
        kept[1:] = (kinds[1:] != NUMBER_TYPE) | (kinds[:-1] != NUMBER_TYPE)  # `long long` is one
        kinds = kinds[kept]
        return Tokens(kinds, _distances_back(codes[kept]) * (kinds == NAME), lines[kept])


class _Vocabulary(dict[str, int]):
    """Each word's line breaks, identity and kind in one integer, so that a source takes one look-up a word."""

    def __init__(self, dropped: re.Pattern[str], kinds: dict[str, int]) -> None:
        self._dropped, self._kinds = dropped, kinds

    def __missing__(self, word: str) -> int:
        breaks, identity, kind = word.count("\n"), len(self) & _FIELD, self._kind(word) & _FIELD
        code = self[word] = (breaks << _FIELD_BITS | identity) << _FIELD_BITS | kind
        return code

    def _kind(self, word: str) -> int:
        if word in _IGNORED or self._dropped.fullmatch(word):
            return DROPPED
        if word in _NUMBER_TYPES:
            return NUMBER_TYPE
        if word[0] in "\"'":
            return STRING
        if word.isidentifier() and word not in _KEYWORDS:
            return NAME
        return self._kinds.setdefault(word, STRING + 1 + len(self._kinds))


def _distances_back(codes: NDArray[np.int64]) -> NDArray[np.int64]:
    order = np.argsort(codes, kind="stable")
    distances = np.zeros(len(codes), np.int64)
    distances[order[1:]] = np.diff(order) * (np.diff(codes[order]) == 0)
    return distances
