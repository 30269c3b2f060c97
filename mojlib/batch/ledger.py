"""Graded attempts on disk, each named by all that it depends on.

That is how a run resumes, how a second one grades only what changed, and why memory does not grow with the
number of tests. It lies in the user's cache, so the contest's folder is never written to.
"""

import os
import pickle
import threading
import time
import zlib
from contextlib import suppress
from dataclasses import is_dataclass
from functools import cache
from pathlib import Path
from typing import Any

from mojlib.batch.examiner import Attempt
from mojlib.grading.cache import Cache, digest_of, key_of
from mojlib.grading.problem import Problem
from mojlib.rules.refusal import Refused

KEPT_SECONDS = 90 * 24 * 3600
OUR_CODE = Path(__file__).resolve().parents[1]


@cache
def _edition() -> str:
    """Another mojlib may judge otherwise, so it grades afresh."""
    modules = (path for part in ("batch", "grading") for path in sorted(OUR_CODE.glob(f"{part}/**/*.py")))
    return key_of(*map(digest_of, modules))


def fingerprint(problem: Problem) -> str:
    """By the contents of its files, wherever they lie."""
    digest = cache(digest_of)

    def plain(value: Any) -> object:
        if isinstance(value, Path):
            return digest(value)
        if is_dataclass(value):
            value = tuple(vars(value).values())
        return [plain(each) for each in value] if isinstance(value, tuple) else repr(value)

    return key_of(_edition(), plain(problem))


class Ledger:
    def __init__(self) -> None:
        self.folder = Cache().root / "batch"
        self.folder.mkdir(0o700, exist_ok=True)

    def read(self, key: str) -> Attempt | None:
        try:
            os.utime(self.folder / key)
            attempt = pickle.loads(zlib.decompress((self.folder / key).read_bytes()))
        except (OSError, zlib.error):
            return None
        return attempt if isinstance(attempt, Attempt) else None

    def write(self, key: str, attempt: Attempt) -> None:
        draft = self.folder / f"{key}.{threading.get_native_id()}"
        try:
            draft.write_bytes(zlib.compress(pickle.dumps(attempt)))
            draft.rename(self.folder / key)
        except OSError as error:
            raise Refused(
                "disk_full",
                "Results cannot be kept in {folder}: {reason}. Make room, and run it again to resume.",
                folder=self.folder,
                reason=error.strerror,
            ) from None

    def remember_output(self, origin: str, path: Path) -> None:
        with suppress(OSError):
            self._receipt(origin, path).touch()

    def is_own_output(self, origin: str, path: Path) -> bool:
        """Whether the same command wrote this file, and nobody has changed it since."""
        return path.is_file() and self._receipt(origin, path).exists()

    def _receipt(self, origin: str, path: Path) -> Path:
        return self.folder / key_of(origin, os.fsencode(path.resolve()), digest_of(path))

    def forget_old(self) -> None:
        oldest = time.time() - KEPT_SECONDS
        with suppress(OSError), os.scandir(self.folder) as entries:
            for entry in entries:
                if entry.stat().st_mtime < oldest:
                    Path(entry).unlink()
