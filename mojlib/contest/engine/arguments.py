"""The types that operations take and return, with their limits."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from pydantic import Base64Bytes, BaseModel, Field, StringConstraints

Id = Annotated[int, Field(ge=0, lt=2**31)]
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
Word = Annotated[str, StringConstraints(strip_whitespace=True, max_length=200)]
Reason = Annotated[str, StringConstraints(strip_whitespace=True, max_length=2000)]
Minutes = Annotated[float, Field(gt=0, le=366 * 24 * 60)]
CpuSeconds = Annotated[float, Field(ge=0.01, le=600)]
MemoryMib = Annotated[int, Field(ge=4, le=65536)]

Packages = Annotated[list[Annotated[str, StringConstraints(min_length=1)]], Field(max_length=100)]
"""Paths on the daemon's machine. The client uploads what it is given, and sends where that landed."""
Paths = Annotated[list[Annotated[str, StringConstraints(min_length=1)]], Field(max_length=2000)]
"""The same, for single files, of which there are more."""


class File(BaseModel):
    """A small file, inside the request. The client makes one from a path."""

    name: Name
    data: Base64Bytes


@dataclass(frozen=True)
class Download:
    """What a view returns to send a file instead of JSON."""

    name: str
    content: bytes | Path | Callable[[], bytes]  # what is slow to make is made after the transaction
    media_type: str = "application/octet-stream"

    def read(self) -> bytes:
        if isinstance(self.content, Path):
            return self.content.read_bytes()
        return self.content() if callable(self.content) else self.content
