"""`mojlib call`: every command and view of a contest, as its catalogue declares them."""

import json
import sys
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mojlib.cli.parameters import FILE, folder_argument
from mojlib.cli.terminal import printable
from mojlib.i18n import _
from mojlib.rules.refusal import Refused

if TYPE_CHECKING:
    from mojlib.client.api import Description


@click.command(help=_("Run a command or view as the contest's admin, and print the result as JSON."))
@folder_argument
@click.argument("operation", default="", help=_("Leave it out to list them."))
@click.argument(
    "arguments",
    nargs=-1,
    metavar="[NAME=VALUE]...",
    help=_("Repeat a name to give a list. NAME:=VALUE reads JSON."),
)
@click.option("--explain", is_flag=True, help=_("Describe the operation, and do not run it."))
@click.option("--out", type=FILE, help=_("Write the result to this new file."))
def call(folder: Path, operation: str, arguments: tuple[str, ...], explain: bool, out: Path | None) -> None:
    from mojlib.client import attach

    me = attach(folder)
    catalogue = {name: each for name, each in sorted(me.operations().items()) if "admin" in each.roles}
    if not operation:
        width = max(map(len, catalogue))
        for name, each in catalogue.items():
            print(f"{name:<{width}}  {(each.doc or '').partition(chr(10))[0]}")
        return
    name = _known(operation.replace("-", "_"), catalogue)
    usage = _usage(name, catalogue[name])
    if explain:
        print(usage, catalogue[name].doc or "", sep="\n\n")
        return
    values = _values(arguments, catalogue[name], usage)
    if out is None:
        _show(getattr(me, name)(**values))
    else:
        _save(out, lambda: getattr(me, name)(**values))


def _known(name: str, catalogue: Mapping[str, "Description"]) -> str:
    if name in catalogue:
        return name
    from difflib import get_close_matches

    raise Refused(
        "unknown_operation",
        "There is no command or view called {name}. The nearest are: {nearest}.",
        name=printable(name),
        nearest=", ".join(get_close_matches(name, catalogue, cutoff=0)),
    )


def _usage(name: str, operation: "Description") -> str:
    words = [
        f"[{each.name}={'…' if each.default in (None, '', []) else json.dumps(each.default)}]"
        if "default" in each
        else f"{each.name}=…"
        for each in operation.parameters
    ]
    return " ".join(["mojlib call DIR", name, *words, *(["[NAME=…]..."] if operation.takes_more else [])])


def _values(words: Sequence[str], operation: "Description", usage: str) -> dict[str, Any]:
    """A value stays text, which the contest reads as its parameter's type. So the login 007 keeps its zeros."""
    kinds = {each.name: each.kind for each in operation.parameters}
    given: defaultdict[str, list[Any]] = defaultdict(list)
    for word in words:
        key, equals, text = word.partition("=")
        name = key.removesuffix(":").replace("-", "_")
        if not equals or not (name in kinds or (operation.takes_more and name.isidentifier())):
            raise Refused(
                "bad_argument", "“{word}” does not fit. Write: {usage}", word=printable(word), usage=usage
            )
        given[name].append(_parsed(name, text) if key.endswith(":") else text)
    for each in operation.parameters:
        if "default" not in each and each.name not in given:
            raise Refused("bad_argument", "{name} is missing. Write: {usage}", name=each.name, usage=usage)
    return {name: values if len(values) > 1 else values[0] for name, values in given.items()}


def _parsed(name: str, text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError as error:
        raise Refused("bad_argument", "Correct “{name}”: {problem}.", name=name, problem=error) from None


def _encoded(result: object) -> bytes:
    if isinstance(result, bytes):
        return result
    return b"" if result is None else (json.dumps(result, indent=2, ensure_ascii=False) + "\n").encode()


def _show(result: object) -> None:
    if not sys.stdout.isatty():
        sys.stdout.buffer.write(_encoded(result))
    elif isinstance(result, bytes):
        raise Refused("is_a_file", "The result is a file. Say where to put it with --out FILE.")
    else:
        print(printable(_encoded(result).decode()), end="")


def _save(out: Path, run: Callable[[], object]) -> None:
    """The file is made first and for its owner alone, since a result may be passwords that are shown once."""
    try:
        out.touch(mode=0o600, exist_ok=False)
    except OSError as error:
        raise Refused(
            "bad_output", "Cannot make {path}: {reason}. Choose a new file.", path=out, reason=error.strerror
        ) from None
    try:
        result = run()
    except Refused:
        out.unlink()
        raise
    out.write_bytes(_encoded(result))
