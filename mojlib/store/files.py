"""Files by content hash: sources, tests, results. Once `put` returns, a file is on disk and never changes."""

import dataclasses
import hashlib
import io
import os
import re
import shutil
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from types import NoneType
from typing import Any, TypeVar, cast
from uuid import uuid4

from pydantic import ConfigDict, TypeAdapter

from mojlib.grading.cache import digest_of
from mojlib.i18n import N_
from mojlib.rules.refusal import Refused

T = TypeVar("T")
DIGEST = re.compile("[0-9a-f]{64}")
PLAIN = (str, bytes, int, float, NoneType)
PARTIAL = "partial"  # the folder of those that are still being written

_disk = ThreadPoolExecutor(1, "disk")


class DamagedFile(Refused):
    """A stored file is missing, or is not what was stored."""

    def __init__(self, path: Path) -> None:
        super().__init__(
            "damaged_file",
            N_(
                "The stored file {path} is missing or damaged. Have the admin run mojlib check on the contest."
            ),
            path=f"{path.parent.name}/{path.name}",
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (Path(str(self.values["path"])),)


class Files:
    """Whatever hands out a file, or its content, raises `DamagedFile` unless that matches its hash."""

    def __init__(self, root: Path, *, create: bool = True) -> None:
        self.root = root
        if create:
            root.mkdir(exist_ok=True)
            (root / PARTIAL).mkdir(exist_ok=True)
        self._checked: dict[str, int] = {}  # by digest, the `_version` that was found intact

    def digests(self) -> set[str]:
        """The names that are there, whatever their content."""
        return {path.name for path in self.root.glob("*") if DIGEST.fullmatch(path.name)}

    def forget_checks(self) -> None:
        self._checked.clear()

    def has(self, digest: str) -> bool:
        """Whether it is there and intact. It is read the first time, and again if it has been touched."""
        path = self.root / digest
        try:
            if self._checked.get(digest) != (version := _version(path)):
                if not _is_intact(path):
                    return False
                self._checked[digest] = version
        except OSError:
            return False
        return True

    def path(self, digest: str) -> Path:
        if not self.has(digest):
            raise DamagedFile(self.root / digest)
        return self.root / digest

    def read(self, digest: str) -> bytes:
        return self.path(digest).read_bytes()

    def put(self, content: bytes | Path) -> str:
        """Storing a file again mends a damaged one."""
        digest, is_new = self._write(content)
        if is_new:
            sync(self.root)
        return digest

    @contextmanager
    def putting(self, content: bytes) -> Iterator[str]:
        """`put`, but the block goes on with the digest while the disk does its part."""
        stored = _disk.submit(self.put, content)
        yield hashlib.sha256(content).hexdigest()
        stored.result()

    def fetch(self, source: "Files") -> None:
        """Copies what `source` has intact and this store has not."""
        wanted = {digest for digest in source.digests() if not self.has(digest)}
        for digest in filter(source.has, wanted):
            self._write(source.root / digest)
        sync(self.root)

    def _write(self, content: bytes | Path) -> tuple[str, bool]:
        with io.BytesIO(content) if isinstance(content, bytes) else content.open("rb") as source:
            digest = hashlib.file_digest(source, "sha256").hexdigest()
            if self.has(digest):
                return digest, False
            source.seek(0)
            partial = self.root / PARTIAL / uuid4().hex
            try:
                with partial.open("wb") as copy:
                    shutil.copyfileobj(source, copy)
                    copy.flush()
                    os.fsync(copy.fileno())
                self._checked[digest] = _version(partial)
                partial.rename(self.root / digest)
            except BaseException:
                partial.unlink(missing_ok=True)
                raise
        return digest, True

    def put_model(self, model: object) -> str:
        """Stores a dataclass as JSON, along with each file that it names."""
        stored = cache(lambda path: Path(path.name if path.parent == self.root else self.put(path)))
        return self.put(_adapter(type(model)).dump_json([_with_paths(model, stored)]))

    def read_model(self, kind: type[T], digest: str) -> T:
        """The files that it names are not checked yet, as they may be large: see `check_model`."""
        [model] = _adapter(kind).validate_json(self.read(digest))
        return cast(T, _with_paths(model, lambda path: self.root / path.name))

    def check_model(self, model: object) -> None:
        """Call it before using the files that a stored dataclass names."""
        for path in paths_in(model):
            self.path(path.name)


def _is_intact(path: Path) -> bool:
    """Whether a file can be read, and has the hash that is its name."""
    try:
        return digest_of(path) == path.name
    except OSError:
        return False


def sync(path: Path) -> None:
    """Puts a file's content, or a folder's names, on the disk."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _version(path: Path) -> int:
    status = path.stat()
    return hash((status.st_ino, status.st_size, status.st_mtime_ns))


def paths_in(value: object) -> Iterator[Path]:
    if isinstance(value, Path):
        yield value
    elif isinstance(value, tuple | list | Mapping):
        for each in value.values() if isinstance(value, Mapping) else value:
            if _may_name_files(each):
                yield from paths_in(each)
    elif dataclasses.is_dataclass(value):
        yield from paths_in([getattr(value, field.name) for field in dataclasses.fields(value)])


def _may_name_files(value: object) -> bool:
    """Most fields plainly do not, and every job walks thousands."""
    return not isinstance(value, PLAIN) and value != ()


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
        fields = (
            (field.name, getattr(value, field.name)) for field in dataclasses.fields(value) if field.init
        )
        changes = {name: _with_paths(each, change) for name, each in fields if _may_name_files(each)}
        return dataclasses.replace(value, **changes) if changes else value
    return value
