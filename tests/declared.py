"""Holds every result that a test is given to its operation's declaration."""

from functools import cache

from pydantic import TypeAdapter, ValidationError

from mojlib.contest import Contest
from mojlib.contest.engine.arguments import Download
from mojlib.contest.engine.operations import OPERATIONS
from mojlib.contest.engine.schema import result_type


@cache
def _adapter(name):
    return TypeAdapter(result_type(OPERATIONS[name]))


def differences(name, body):
    try:
        _adapter(name).validate_json(body, strict=True)
    except ValidationError as invalid:
        return {
            f"{name}.{'.'.join(part for part in each['loc'] if isinstance(part, str))}: {each['msg']}"
            for each in invalid.errors()
        }
    return set()


def check_results(monkeypatch):
    """Returns the set to which it adds what differs."""
    found, call = set(), Contest.call

    def checked_call(contest, user, name, *arguments, **named):
        result = call(contest, user, name, *arguments, **named)
        if not isinstance(result, Download):
            found.update(differences(name, result.json))
        return result

    monkeypatch.setattr(Contest, "call", checked_call)
    return found
