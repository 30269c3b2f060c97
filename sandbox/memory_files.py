"""Files that live in memory and have no name. conda-forge's Python has no `os.memfd_create`, nor its flags."""

import ctypes
import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from mojlib.sandbox.inside.kernel import libc
from mojlib.sandbox.runs import Content

MFD_CLOEXEC, MFD_ALLOW_SEALING = 1, 2
F_ADD_SEALS = 1033
# With F_SEAL_FUTURE_WRITE: before Linux 6.7, F_SEAL_WRITE also refuses a shared mapping that only reads.
ALL_SEALS = 0x17


@contextmanager
def closing(descriptor: int) -> Iterator[int]:
    try:
        yield descriptor
    finally:
        os.close(descriptor)


def create(flags: int = 0) -> int:
    descriptor: int = libc.memfd_create(b"stream", MFD_CLOEXEC | flags)
    if descriptor < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return descriptor


@contextmanager
def sealed(content: Content) -> Iterator[int]:
    """A copy that nobody can change. A plain file could be opened again, for writing, through /proc."""
    with closing(create(MFD_ALLOW_SEALING)) as copy:
        if isinstance(content, Path):
            with closing(os.open(content, os.O_RDONLY)) as source:
                while os.sendfile(copy, source, None, 1 << 30):
                    pass
        else:
            os.write(copy, content)
        fcntl.fcntl(copy, F_ADD_SEALS, ALL_SEALS)
        os.lseek(copy, 0, os.SEEK_SET)
        yield copy


def read(descriptor: int) -> bytes:
    return os.pread(descriptor, os.fstat(descriptor).st_size, 0)
