"""The user's kind of failure: a request that is turned down, with what to do instead."""

from collections.abc import Callable
from typing import Any


class Refused(Exception):
    """A refusal with a stable `code` and a sentence that says what to do.

    The sentence is an English `str.format` template, so that it can be translated where it is shown.
    """

    def __init__(self, code: str, template: str, /, **values: object) -> None:
        super().__init__(code, template)
        self.code = code
        self.template = template
        self.values = values

    def sentence(self, translate: Callable[[str], str] = str) -> str:
        return translate(self.template).format(**self.values)

    def __str__(self) -> str:
        return self.sentence()

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.code, self.template), self.__dict__
