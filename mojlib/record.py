"""The shape of a database row, and of all that the API returns."""

import hashlib
import json
from operator import methodcaller
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple, TypeVar, get_type_hints

T = TypeVar("T")


class _Format(NamedTuple):
    name: str

    def __get_pydantic_json_schema__(self, schema: Any, handler: Any) -> Any:
        return handler(schema) | {"format": self.name}


Timestamp = Annotated[float, _Format("unix-time")]
"""Seconds since the epoch. A DataFrame has it as a real time."""
Restricted = Annotated[T, "restricted"]
"""A field that is left out for those who may not see it."""


class _Slotted(type):
    """So that a subclass's instances are no larger than dicts."""

    def __new__(cls, name: str, bases: tuple[type, ...], namespace: dict[str, Any]) -> "_Slotted":
        return super().__new__(cls, name, bases, {"__slots__": (), **namespace})


class Struct(dict[str, Any], metaclass=_Slotted):
    """A dict whose keys can also be read as attributes. A subclass declares them:

        class Claim(Struct):
            id: int
            expires_at: Timestamp

    It is built as any dict is, and nothing is checked then. The tests hold results to their declarations.
    """

    if not TYPE_CHECKING:  # so that mypy knows only the declared fields

        def __getattr__(self, name):
            try:
                return self[name]
            except KeyError:
                raise AttributeError(name) from None

    def __init_subclass__(cls) -> None:
        """Most of what `__getattr__` costs is the failed lookup before it, which a declared field is spared."""
        super().__init_subclass__()
        for name in cls.__annotations__:
            if not hasattr(cls, name):
                setattr(cls, name, property(methodcaller("__getattr__", name), doc=""))

    def __dir__(self) -> list[str]:
        return list(self)

    def pick(self, *names: str) -> "Record":
        return Record({name: self[name] for name in names})

    @classmethod
    def __get_pydantic_core_schema__(cls, source: object, handler: Any) -> Any:
        from pydantic_core import core_schema

        fields = {
            name: core_schema.typed_dict_field(
                handler.generate_schema(hint), required="restricted" not in getattr(hint, "__metadata__", ())
            )
            for name, hint in get_type_hints(cls, include_extras=True).items()
        }
        if not fields:
            return core_schema.dict_schema(core_schema.str_schema())
        return core_schema.typed_dict_schema(
            fields, cls=cls, ref=f"{cls.__module__}.{cls.__name__}", extra_behavior="forbid"
        )


class Record(Struct):
    """One whose fields are not declared, such as the row of a query."""

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...


def loads(data: str | bytes) -> Any:
    return json.loads(data, object_hook=Record)


def tag_of(body: bytes) -> str:
    """Names one answer of a view, so that a watcher can say which it has."""
    return hashlib.blake2b(body, digest_size=12).hexdigest()
