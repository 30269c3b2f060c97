"""Text for a terminal."""

import os
import shlex

PROGRAM = os.getenv("MOJLIB_PROGRAM", "mojlib")  # a checkout's `./run` gives its own name


def printable(text: str) -> str:
    """Control characters are spelt out, so that a name or a program's words cannot steer the terminal."""
    return "".join(
        letter if letter.isprintable() or letter == "\n" else repr(letter)[1:-1] for letter in text
    )


def command_line(*words: object) -> str:
    """A command of ours that can be pasted as it stands."""
    return shlex.join(map(str, (PROGRAM, *words)))
