"""The client. Its methods are the daemon's commands and views, as the daemon declares them."""

import base64
import inspect
import json
import os
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mojlib.client.decoding import decoded, hints_of
from mojlib.client.transport import Transport
from mojlib.paths import expand_home
from mojlib.record import Record, tag_of
from mojlib.rules.refusal import Refused

if TYPE_CHECKING:
    from mojlib.client.api import Operations
else:
    Operations = object

MAX_FILE_MIB = 20


class Client(Operations):
    """`dir(me)` lists what you may do, and `help(me.vote)` explains one. A refusal raises `mojlib.Refused`."""

    def __init__(self, transport: Transport) -> None:
        self.transport = transport

    @cached_property
    def _operations(self) -> dict[str, Record]:
        return dict(self.transport.post("operations", {}).value())

    @cached_property
    def _role(self) -> str:
        return self.overview().role

    def __dir__(self) -> list[str]:
        return [name for name, each in self._operations.items() if self._role in each.roles] + ["watch"]

    def _method(self, name: str) -> Callable[..., Any]:
        if name.startswith("_") or name not in self._operations:
            raise AttributeError(f"the contest has no command or view {name!r}")
        operation = self._operations[name]
        signature = _signature(name, operation)

        def method(*values: Any, **named: Any) -> Any:
            more = named.keys() - signature.parameters if operation.takes_more else ()
            arguments = {key: named.pop(key) for key in more}  # for the daemon to accept or refuse
            arguments |= signature.bind(*values, **named).arguments
            kinds = {parameter.name: parameter.kind for parameter in operation.parameters}
            encoded = {key: self._encoded(kinds.get(key), value) for key, value in arguments.items()}
            return decoded(name, self.transport.post(name, encoded).value())

        method.__name__, method.__doc__ = name, operation.doc
        method.__dict__["__signature__"] = signature
        return method

    def _encoded(self, kind: str | None, value: Any) -> Any:
        is_path = isinstance(value, str | os.PathLike)
        if kind == "file" and is_path:
            return _file(_existing(value))
        if kind == "packages":
            return [self.transport.place(_existing(path)) for path in ([value] if is_path else value)]
        return value

    def _watch(self, view: str, **arguments: Any) -> Iterator[Any]:
        """A view's value now, and again each time that it changes."""
        from mojlib.client.feed import open_feed

        with open_feed(self.transport.live()) as feed:
            answer = self.transport.post(view, arguments)
            feed.follow({json.dumps([view, arguments]): tag_of(answer.body)})
            yield decoded(view, answer.value())
            while True:
                for update in feed.receive().updates:
                    yield decoded(view, update.answer.value())

    if not TYPE_CHECKING:  # mypy and editors read `Operations` instead
        __getattr__, watch = _method, _watch


class _Unchanged:
    def __repr__(self) -> str:
        return "..."


def _signature(name: str, operation: Record) -> inspect.Signature:
    """The daemon says which parameters there are, since it may be of another version. We know their types."""
    Parameter, hints = inspect.Parameter, hints_of(name)
    parameters = [
        Parameter(
            each.name,
            Parameter.POSITIONAL_OR_KEYWORD,
            default=each.get("default", Parameter.empty),
            annotation=hints.get(each.name, Parameter.empty),
        )
        for each in operation.parameters
    ]
    keywords = [
        Parameter(key, Parameter.KEYWORD_ONLY, default=_Unchanged(), annotation=hint)
        for key, hint in hints.items()
        if operation.takes_more and key not in ("return", *(each.name for each in parameters))
    ]
    return inspect.Signature(parameters + keywords, return_annotation=hints.get("return", Parameter.empty))


def _existing(path: str | os.PathLike[str]) -> Path:
    if not os.access(found := expand_home(path), os.R_OK):
        raise Refused("no_such_file", "Cannot read {path}. Check the name.", path=path)
    return found


def _file(path: Path) -> dict[str, str]:
    if not path.is_file() or path.stat().st_size > MAX_FILE_MIB << 20:
        raise Refused(
            "too_large", "{path} must be one file of at most {mib} MiB.", path=path, mib=MAX_FILE_MIB
        )
    return {
        "name": os.fsencode(path.name).decode(errors="replace"),
        "data": base64.b64encode(path.read_bytes()).decode(),
    }
