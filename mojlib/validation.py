"""A validator's complaint as a sentence for people, in the language of whoever reads it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from pydantic import ValidationError

from mojlib.i18n import N_, _
from mojlib.rules.refusal import Refused

OWN_WORDS = "own_words"
"""The type for a `PydanticCustomError` whose message is a remedy of ours, marked with `N_`."""

_REMEDIES = {
    N_("fill it in"): "missing string_too_short",
    N_("there is no such field, so check its spelling"): "extra_forbidden unexpected_keyword_argument",
    N_("write a whole number"): "int_parsing int_type int_from_float int_parsing_size",
    N_("write a number"): "float_parsing float_type finite_number",
    N_("write true or false"): "bool_parsing bool_type",
    N_("write text"): "string_type string_unicode",
    N_("give a list"): "list_type tuple_type set_type frozen_set_type",
    N_("give names with their values"): "dict_type model_type dataclass_type model_attributes_type",
    N_("write valid JSON"): "json_invalid json_type",
    N_("write more than {gt}"): "greater_than",
    N_("write {ge} or more"): "greater_than_equal",
    N_("write less than {lt}"): "less_than",
    N_("write {le} or less"): "less_than_equal",
    N_("use at most {max_length} characters"): "string_too_long",
    N_("give at least {min_length}"): "too_short",
    N_("give at most {max_length}"): "too_long",
    N_("choose one of {expected}"): "enum literal_error",
}
_REMEDY_FOR = {kind: remedy for remedy, kinds in _REMEDIES.items() for kind in kinds.split()}
_FIELD_NAMES = {
    "languages": N_("Languages"),
    "options": N_("Options"),
    "label": N_("Label"),
    "verdict": N_("Verdict"),
    "problem": N_("Problem"),
    "name": N_("Name"),
    "title": N_("Title"),
    "text": N_("Text"),
    "reason": N_("Reason"),
    "login": N_("Login"),
    "password": N_("Password"),
    "minutes": N_("Minutes"),
    "time_zone": N_("Time zone"),
    "replies": N_("Canned replies"),
    "canned_replies": N_("Canned replies"),
    "cpu_seconds": N_("Time limit in seconds"),
}


@dataclass(frozen=True)
class _Place:
    """Where the fault is. Like `_Remedy`, it is translated only as it is written out."""

    steps: tuple[str | int, ...]

    def __str__(self) -> str:
        return ", ".join(map(_step_name, self.steps))[:100] or _("request")


def _step_name(step: str | int) -> str:
    if isinstance(step, int):
        return _("row {number}").format(number=step + 1)
    return _(_FIELD_NAMES[step]).lower() if step in _FIELD_NAMES else step


@dataclass(frozen=True)
class _Remedy:
    template: str
    values: dict[str, str]

    def __str__(self) -> str:
        return _(self.template).format_map(self.values)


def refusal_for(invalid: ValidationError) -> Refused:
    """For its first complaint."""
    first = invalid.errors()[0]
    template = _REMEDY_FOR.get(first["type"], N_("this value cannot be used"))
    values = {
        name: str(value).removesuffix(".0").replace("' or '", "', '")
        for name, value in first.get("ctx", {}).items()
    }
    return Refused(
        "bad_argument",
        "Correct “{name}”: {problem}.",
        # A union adds the name of the type that it tried, such as "constrained-int" or "list[str]".
        name=_Place(tuple(step for step in first["loc"] if not _names_a_type(step))),
        problem=_Remedy(first["msg"] if first["type"] == OWN_WORDS else template, values),
    )


def _names_a_type(step: str | int) -> bool:
    return isinstance(step, str) and (
        "[" in step or step.startswith("constrained-") or step in ("int", "str")
    )


@contextmanager
def refusing_invalid() -> Iterator[None]:
    try:
        yield
    except ValidationError as invalid:
        raise refusal_for(invalid) from None
