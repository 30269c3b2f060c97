"""Files by content hash: sources, tests, results. Once `put` returns, a file is on disk and never changes."""

import dataclasses
import hashlib
import io
import os
import shutil
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast
from uuid import uuid4

from pydantic import ConfigDict, TypeAdapter

T = TypeVar("T")
PARTIAL = "partial"  # the folder of those that are still being written


class Files:
    def __init__(self, root: Path) -> None:
        self.root = root
        root.mkdir(exist_ok=True)
        (root / PARTIAL).mkdir(exist_ok=True)

    def path(self, digest: str) -> Path:
        return self.root / digest

    def read(self, digest: str) -> bytes:
        return self.path(digest).read_bytes()

    def put(self, content: bytes | Path) -> str:
        with io.BytesIO(content) if isinstance(content, bytes) else content.open("rb") as source:
            digest = hashlib.file_digest(source, "sha256").hexdigest()
            if self.path(digest).exists():
                return digest
            source.seek(0)
            partial = self.root / PARTIAL / uuid4().hex
            try:
                with partial.open("wb") as copy:
                    shutil.copyfileobj(source, copy)
                    copy.flush()
                    os.fsync(copy.fileno())
                partial.rename(self.path(digest))
            except BaseException:
                partial.unlink(missing_ok=True)
                raise
        folder = os.open(self.root, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
        return digest

    def put_model(self, model: object) -> str:
        """Stores a dataclass as JSON, along with each file that it names."""
        stored = cache(lambda path: Path(path.name if path.parent == self.root else self.put(path)))
        return self.put(_adapter(type(model)).dump_json([_with_paths(model, stored)]))

    def read_model(self, kind: type[T], digest: str) -> T:
        [model] = _adapter(kind).validate_json(self.read(digest))
        return cast(T, _with_paths(model, lambda path: self.path(path.name)))


_ADAPTERS: dict[type, TypeAdapter[Any]] = {}


def _adapter(kind: Any) -> TypeAdapter[Any]:
    """For a list of one, because pydantic takes no configuration for a bare dataclass."""
    if kind not in _ADAPTERS:
        config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64", ser_json_inf_nan="constants")
        _ADAPTERS[kind] = TypeAdapter(list[kind], config=config)
    return _ADAPTERS[kind]


def _with_paths(value: Any, change: Callable[[Path], Path]) -> Any:
    if isinstance(value, Path):
        return change(value)
    if isinstance(value, tuple | list):
        return type(value)(_with_paths(each, change) for each in value)
    if isinstance(value, Mapping):
        return {key: _with_paths(each, change) for key, each in value.items()}
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        fields = (field.name for field in dataclasses.fields(value) if field.init)
        return dataclasses.replace(
            value, **{name: _with_paths(getattr(value, name), change) for name in fields}
        )
    return value
