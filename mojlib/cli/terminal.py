"""Text for a terminal."""

import os
import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import click

from mojlib.grading.generate.progress import OnProgress, Progress
from mojlib.i18n import _

PROGRAM = os.getenv("MOJLIB_PROGRAM", "mojlib")  # a checkout's `./run` gives its own name
INTERRUPTED = 130  # the exit status after Ctrl+C


def printable(text: str) -> str:
    """Control characters are spelt out, so that a name or a program's words cannot steer the terminal."""
    return "".join(
        letter if letter.isprintable() or letter == "\n" else repr(letter)[1:-1] for letter in text
    )


def echo(text: str) -> None:
    click.echo(printable(text))


@contextmanager
def progress_line() -> Iterator[OnProgress]:
    """One line that rewrites itself and then goes, if anyone is watching."""

    def write(text: str) -> None:
        if sys.stderr.isatty():
            print(f"\r\x1b[K{printable(text)}", end="", file=sys.stderr, flush=True)

    def show(progress: Progress) -> None:
        count = f"{progress.done}/{progress.total}".removesuffix("/0")
        write(f"{progress.problem[:30]}: {_(progress.stage)} {count}")

    try:
        yield show
    finally:
        write("")


def command_line(*words: object) -> str:
    """A command of ours that can be pasted as it stands."""
    return shlex.join(map(str, (PROGRAM, *words)))
