"""What a copier might do to a source. These split it with Pygments, which the detector does not use."""

import random
import re

from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Name, Text

KEPT_NAMES = {"main", "std", "cin", "cout", "endl", "vector", "string", "System", "self"}


def _tokens(text, syntax):
    return list(get_lexer_by_name(syntax).get_tokens(text))


def renamed(text, syntax, rng):
    """Every name that is not a well-known one, in macros too."""
    names = {
        word for kind, word in _tokens(text, syntax) if kind in (Name, Name.Function, Name.Class)
    } - KEPT_NAMES
    fresh = dict(
        zip(sorted(names), (f"v{number}" for number in rng.sample(range(10**6), len(names))), strict=True)
    )
    return re.sub(r"(?<![\w\\%])\w+", lambda word: fresh.get(word[0], word[0]), text)


def reformatted(text, syntax, rng):
    """Other comments, blanks and line breaks."""
    python, pieces = syntax == "python", []
    for kind, word in _tokens(text, syntax):
        if kind in Comment and kind not in Comment.Preproc and kind not in Comment.PreprocFile:
            word = "\n" if word.endswith("\n") else ""
        elif word == ",":
            word = rng.choice([",", " , ", ",  "])
        elif word in ("{", "}", ";") and not python:
            word += rng.choice(["", " ", "\n", " /* here */ ", " // then\n"])
        elif word == "\n" and kind in Text and python:
            word = rng.choice(["\n", "\n\n", "  # then\n"])
        pieces.append(word)
    return "".join(pieces)


def restyled(text, syntax, rng):
    """Other ways to say the same: increments, compound assignments, types and comparisons."""
    text = re.sub(r"\b(\w+) ?([-+*])= ?", r"\1 = \1 \2 ", text)
    if syntax != "python":
        text = re.sub(
            r"\+\+(\w+)(?= ?[);])|(\w+)\+\+(?= ?[);])", lambda m: f"{m[1]}++" if m[1] else f"++{m[2]}", text
        )
        text = re.sub(r"\bint\b(?! main)", "long" if syntax == "java" else "long long", text)
    return re.sub(r"(if ?\(?)(\w+) ?< ?(\w+)(?= ?[):])", r"\1\3 > \2", text)


def padded(text, syntax, rng):
    """A line that does nothing, after every fourth statement or so."""
    lines = []
    for line in text.splitlines():
        lines.append(line)
        ending = line.rstrip()[-1:]
        if rng.random() < 0.25 and (
            ending.isalnum() or ending in (")", "]") if syntax == "python" else ending == ";"
        ):
            junk = f"unused{len(lines)} = {rng.randrange(1000)} {rng.choice('+-*')} {rng.randrange(1000)}"
            lines.append(re.match(r"\s*", line)[0] + (junk if syntax == "python" else f"int {junk};"))
    return "\n".join(lines) + "\n"


def reordered(text, syntax, rng):
    """The top-level blocks, or a class's members, in another order."""
    start = r"\n\n(?= {1,4}\w|\t\w)" if syntax == "java" else r"\n\n(?=\w)"
    blocks = re.split(start, text)
    rng.shuffle(blocks)
    return "\n\n".join(blocks)


LEVELS = {
    "renamed": [renamed],
    "reformatted": [reformatted],
    "renamed and reformatted": [renamed, reformatted],
    "and reordered": [reordered, renamed, reformatted],
    "and restyled": [reordered, restyled, renamed, reformatted],
    "and padded": [reordered, restyled, padded, renamed, reformatted],
}


def disguised(text, syntax, level, seed=0):
    rng = random.Random(seed)
    for step in LEVELS[level]:
        text = step(text, syntax, rng)
    return text
