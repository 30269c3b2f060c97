"""What an operation returned."""

from typing import Any

from pydantic_core import to_json

from mojlib.record import loads, tag_of

UNREAD: Any = object()
AS_IS_BYTES = 2**18  # what a reading counts for when its JSON may never be made


class Reading:
    """What an operation returned, as the API sends it. Others hold it too, so its `value` is read-only."""

    def __init__(self, result: object, *, as_is: bool = False) -> None:
        self._json = None if as_is else to_json(result)
        self._value = result if as_is else UNREAD
        self._tag = ""
        self.size = len(self._json) if self._json else AS_IS_BYTES
        self.cpu_seconds = 0.0
        self.refresh_at = 0.0  # until then, open pages make do with it even if it is out of date

    # Not cached_property, which in Python 3.11 makes all threads take turns for all instances.

    @property
    def json(self) -> bytes:
        self._json = self._json or to_json(self._value)
        return self._json

    @property
    def tag(self) -> str:
        self._tag = self._tag or tag_of(self.json)
        return self._tag

    @property
    def value(self) -> Any:
        if self._value is UNREAD:
            self._value = loads(self.json)
        return self._value
