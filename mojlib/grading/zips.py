"""Opens a zip that anyone may have made, so that listing and reading it take bounded memory."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

from mojlib.i18n import _

BOUNDED_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)  # the others expand without limit on each read
ENTRY_BYTES = 200  # allowed for each entry in the list at the zip's end; twice the usual
LARGEST_CHUNK_BYTES = 1 << 20


class BadZip(Exception):
    """Its text says why the zip cannot be read."""


class _Metered(io.BufferedReader):
    """`zipfile` takes in the whole list of entries with one read, before they can be counted."""

    most_entries = 0

    def read(self, size: int | None = -1) -> bytes:
        if (size or 0) > max(self.most_entries * ENTRY_BYTES, LARGEST_CHUNK_BYTES):
            raise _too_many(self.most_entries)
        return super().read(size)


def _too_many(most_entries: int) -> BadZip:
    return BadZip(_("it holds more than {count} files").format(count=most_entries))


@contextmanager
def open_zip(file: BinaryIO, most_entries: int) -> Iterator[zipfile.ZipFile]:
    """Damage that shows later, while a member is read in the block, raises BadZip too."""
    try:
        with _Metered(file) as metered:  # type: ignore[arg-type]
            metered.most_entries = most_entries
            with zipfile.ZipFile(metered) as archive:
                if len(archive.infolist()) > most_entries:
                    raise _too_many(most_entries)
                if any(member.compress_type not in BOUNDED_METHODS for member in archive.infolist()):
                    raise BadZip(_("it is not packed with the usual method, deflate"))
                yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, OverflowError, RuntimeError, ValueError) as error:
        raise BadZip(str(error)) from error


def read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo, most_bytes: int) -> bytes:
    """At most one byte more than the limit, which tells that it is over."""
    content = bytearray()
    with archive.open(member) as file:
        while chunk := file.read(min(LARGEST_CHUNK_BYTES, most_bytes + 1 - len(content))):
            content += chunk
    return bytes(content)
