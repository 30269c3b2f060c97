"""From an operation's JSON to the result that `mojlib.client.api` declares for it."""

from functools import cache
from types import NoneType
from typing import Any, get_args, get_origin, get_type_hints

from mojlib.client.tables import Records, fields_of, without_none
from mojlib.record import Record, Struct

NESTED = (list, dict)


@cache
def hints_of(operation: str) -> dict[str, Any]:
    """The types of its parameters, and of its `return`. None are known of one that only a newer daemon has."""
    from mojlib.client.api import Operations

    method = vars(Operations).get(operation)
    hints = get_type_hints(method) if method else {}
    return {name: None if hint is NoneType else hint for name, hint in hints.items()}


def decoded(operation: str, value: Any) -> Any:
    return _as(hints_of(operation).get("return"), value)


def _as(hint: Any, value: Any) -> Any:
    """What is not declared is kept, as plain records."""
    if not isinstance(value, NESTED):
        return value
    kind, inner = _parts(hint)
    if isinstance(value, list):
        return Records((_as(inner, each) for each in value), inner)
    record = kind(value)
    for key, each in value.items():
        if isinstance(each, NESTED):  # few are, and a list may have 100,000 rows
            record[key] = _as(fields_of(kind).get(key, inner), each)
    return record


@cache
def _parts(hint: Any) -> tuple[type[Struct], Any]:
    """The class for an object of this type, and the type of a list's or a mapping's values."""
    hint = without_none(hint)
    if isinstance(hint, type) and issubclass(hint, Struct):
        return hint, None
    return Record, get_args(hint)[-1] if get_origin(hint) in (list, dict, Records) else None
