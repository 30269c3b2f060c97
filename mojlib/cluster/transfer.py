"""Jobs on their way to another machine. A packed job names its files by content hash, and each travels once."""

import asyncio
import io
import pickle
import tempfile
from collections import defaultdict
from collections.abc import Awaitable, Callable
from functools import lru_cache
from pathlib import Path
from typing import cast

from mojlib.grading.cache import digest_of
from mojlib.grading.job import Job
from mojlib.grading.needs import for_a_worker
from mojlib.store.files import Files

CHUNK_BYTES = 2**20  # small enough that a slow link still has room for heartbeats

Fetch = Callable[[str, int], Awaitable[bytes]]
"""The chunk of a file, by its digest and offset."""


def pack(job: Job, name_of: Callable[[Path], str]) -> bytes:
    class Packer(pickle.Pickler):
        def persistent_id(self, value: object) -> str | None:
            return name_of(value) if isinstance(value, Path) else None

    Packer(packed := io.BytesIO()).dump(for_a_worker(job))
    return packed.getvalue()


def unpack(packed: bytes, path_of: Callable[[str], Path]) -> Job:
    class Unpacker(pickle.Unpickler):
        def persistent_load(self, name: str) -> Path:
            return path_of(name)

    return cast(Job, Unpacker(io.BytesIO(packed)).load())


class Outbox:
    """The hub's side. It hands out only the files that some packed job has named."""

    def __init__(self, stored: Path) -> None:
        self._stored = stored  # a folder whose files are named by their digests already
        self._paths: dict[str, Path] = {}

    def pack(self, job: Job) -> bytes:
        return pack(job, self._offer)

    def _offer(self, path: Path) -> str:
        if path.parent == self._stored:
            digest = path.name
        else:
            status = path.stat()
            digest = _digest(path, status.st_ctime_ns, status.st_size)
        self._paths[digest] = path
        return digest

    def chunk(self, digest: str, offset: int) -> bytes:
        with self._paths[digest].open("rb") as file:
            file.seek(offset)
            return file.read(CHUNK_BYTES)


@lru_cache(maxsize=2**16)
def _digest(path: Path, *_version: int) -> str:
    return digest_of(path)


class Inbox:
    """A worker's side. What it has fetched outlasts the worker."""

    def __init__(self, folder: Path) -> None:
        self._files = Files(folder)
        self._fetching: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def unpack(self, packed: bytes, fetch: Fetch) -> Job:
        named = set()

        def path_of(digest: str) -> Path:
            named.add(digest)
            return self._files.root / digest

        job = unpack(packed, path_of)
        for digest in named:
            async with self._fetching[digest]:
                if not await asyncio.to_thread(self._files.has, digest):
                    await self._download(digest, fetch)
        return job

    async def _download(self, digest: str, fetch: Fetch) -> None:
        with tempfile.NamedTemporaryFile(dir=self._files.root) as draft:
            while draft.write(await fetch(digest, draft.tell())) == CHUNK_BYTES:
                pass
            draft.flush()
            if await asyncio.to_thread(self._files.put, Path(draft.name)) != digest:
                raise OSError(f"file {digest} changed on its way")
