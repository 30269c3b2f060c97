"""The shape of a database row, and of all that the API returns."""

import hashlib
import json
from typing import Any


class Record(dict[str, Any]):
    """A dict whose keys can also be read as attributes."""

    __slots__ = ()

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(name) from None

    def __dir__(self) -> list[str]:
        return list(self)

    def pick(self, *names: str) -> "Record":
        return Record({name: self[name] for name in names})


def loads(data: str | bytes) -> Any:
    return json.loads(data, object_hook=Record)


def tag_of(body: bytes) -> str:
    """Names one answer of a view, so that a watcher can say which it has."""
    return hashlib.blake2b(body, digest_size=12).hexdigest()
