"""What is worth keeping between runs of mojlib, by content. Losing any of it costs only time."""

import atexit
import fcntl
import hashlib
import marshal
import math
import os
import shutil
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")
MAX_BUILDS_BYTES = 1 << 30
MAX_PREPARED_BYTES = 2 << 30
MAX_TESTS_BYTES = 4 << 30
IN_USE_SECONDS = 24 * 3600  # a problem that was read names its generated tests here, and they must stay


def key_of(*parts: Any) -> str:
    return hashlib.sha256(marshal.dumps(parts, 2)).hexdigest()[:32]  # later versions mark shared objects


def digest_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _usable_root() -> Path:
    root = Path(os.getenv("XDG_CACHE_HOME") or Path("~/.cache").expanduser(), "mojlib").absolute()
    with suppress(OSError):
        root.mkdir(0o700, parents=True, exist_ok=True)
    if os.access(root, os.W_OK):
        return root
    import tempfile

    root = Path(tempfile.mkdtemp(prefix="mojlib-cache-"))
    atexit.register(shutil.rmtree, root, ignore_errors=True)
    return root


class Cache:
    """Safe for several threads and processes at once. A write that fails, on a full disk say, is dropped."""

    def __init__(self) -> None:
        self.root = root = _usable_root()
        self.builds, self.prepared = root / "builds", root / "prepared"
        self._tests = root / "generated"
        self._locks, self._seen = root / "locks", root / "seen"
        with suppress(OSError):
            for folder in (self.builds, self._locks, self._seen, self.prepared, self._tests):
                folder.mkdir(0o700, exist_ok=True)
            self.prepared.chmod(0o755)  # boxes read it

    @contextmanager
    def making(self, key: str) -> Iterator[None]:
        """Whoever else wants to make the same thing waits, and then finds it made."""
        with ExitStack() as held:
            with suppress(OSError):
                fcntl.flock(held.enter_context((self._locks / key).open("w")), fcntl.LOCK_EX)
                held.callback((self._locks / key).unlink, missing_ok=True)
            yield

    def made_once(self, key: str, make: Callable[[], T]) -> T:
        """Nothing empty is kept, so that is tried again the next time."""
        with self.making(key):
            made: T = self.load_build(key)
            if not made and (made := make()):
                self.store_build(key, made)
        return made

    def load_build(self, key: str) -> Any:
        try:
            os.utime(self.builds / key)
            return marshal.loads((self.builds / key).read_bytes())
        except (OSError, EOFError, ValueError):
            return None

    def store_build(self, key: str, build: Any) -> None:
        with suppress(OSError), _draft_of(self.builds / key) as draft:
            draft.write_bytes(marshal.dumps(build))
        if key.startswith("0"):  # now and then is enough
            _trim(self.builds, MAX_BUILDS_BYTES)

    def test_file(self, digest: str) -> Path | None:
        """If it is there, and still has this hash."""
        with suppress(OSError):
            if digest_of(self._tests / digest) == digest:
                os.utime(self._tests / digest)
                return self._tests / digest
        return None

    def store_test_file(self, content: bytes) -> Path:
        """Its name is its hash. This write is needed, so a failure raises OSError."""
        path = self._tests / hashlib.sha256(content).hexdigest()
        with _draft_of(path) as draft:
            draft.write_bytes(content)
        return path

    def trim_test_files(self) -> None:
        _trim(self._tests, MAX_TESTS_BYTES, spared_since=time.time() - IN_USE_SECONDS)

    def count_sighting(self, key: str) -> int:
        """How often the key has come, this time included."""
        with suppress(OSError), (self._seen / key).open("ab", buffering=0) as tally:
            tally.write(b"|")
            return tally.tell()
        return 1

    def has_prepared(self, key: str) -> bool:
        try:
            os.utime(self.prepared / key)
        except OSError:
            return False
        return True

    def store_prepared(self, key: str, files: Mapping[str, bytes]) -> None:
        with suppress(OSError), _draft_of(self.prepared / key) as draft:
            for name, content in files.items():
                (draft / name).parent.mkdir(parents=True, exist_ok=True)
                with (draft / name).open("wb") as file:
                    file.write(content)
                    file.flush()
                    os.fsync(file.fileno())  # a header cut short by a power failure would fail every build
            for path in (draft, *draft.rglob("*")):
                path.chmod(0o755)
        _trim(self.prepared, MAX_PREPARED_BYTES)


@contextmanager
def _draft_of(target: Path) -> Iterator[Path]:
    draft = target.with_suffix(f".{threading.get_native_id()}")
    try:
        yield draft
        draft.rename(target)
    finally:
        _remove(draft)


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)


def _trim(folder: Path, max_bytes: int, spared_since: float = math.inf) -> None:
    """Keeps what was used last."""
    with suppress(OSError):  # another process is trimming too
        kept_bytes = 0
        for entry in sorted(folder.iterdir(), key=lambda path: -path.stat().st_mtime):
            kept_bytes += sum(path.stat().st_size for path in (entry, *entry.rglob("*")))
            if kept_bytes > max_bytes and entry.stat().st_mtime < spared_since:
                _remove(entry)
