"""Opens a zip that anyone may have made, so that listing and reading it take bounded memory."""

import bz2
import copy
import io
import lzma
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import IO, BinaryIO

from mojlib.i18n import _

ENTRY_BYTES = 200  # allowed for each entry in the list at the zip's end; twice the usual
LARGEST_CHUNK_BYTES = 1 << 20
LZMA_MEMORY_BYTES = 512 << 20  # twice the dictionary of 7-Zip's strongest setting
LZMA_UNSTATED_SIZE = b"\xff" * 8
DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OverflowError, RuntimeError, ValueError)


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
                yield archive
    except DAMAGE as error:
        raise BadZip(str(error)) from error


def zipped(members: Iterable[tuple[str, bytes]]) -> bytes:
    """The same names and contents give the same bytes."""
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in members:
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, compresslevel=1)
    return buffer.getvalue()


def read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo, most_bytes: int) -> bytes:
    """At most one byte more than the limit, which tells that it is over."""
    content = bytearray()
    for chunk in chunks_of(archive, member):
        content += chunk[: most_bytes + 1 - len(content)]
        if len(content) > most_bytes:
            break
    return bytes(content)


def chunks_of(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[bytes]:
    """Together they are never more than the size that the zip states."""
    if member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        with archive.open(member) as file:
            yield from iter(lambda: file.read(LARGEST_CHUNK_BYTES), b"")
        return
    packed = copy.copy(member)  # `zipfile` would expand each read of it without limit
    packed.compress_type, packed.file_size = zipfile.ZIP_STORED, member.compress_size
    del packed.CRC
    checksum = 0
    with archive.open(packed) as file:
        for chunk in _expanded(file, member):
            checksum = zlib.crc32(chunk, checksum)
            yield chunk
    if checksum != member.CRC:
        raise _damaged(member)


def _expanded(packed: IO[bytes], member: zipfile.ZipInfo) -> Iterator[bytes]:
    expander, left_bytes = _expander(packed, member.compress_type), member.file_size
    while left_bytes:
        more = b""
        if expander.needs_input and not (more := packed.read(LARGEST_CHUNK_BYTES)):
            raise _damaged(member)
        try:
            chunk = expander.decompress(more, min(left_bytes, LARGEST_CHUNK_BYTES))
        except (OSError, EOFError) as error:
            raise _damaged(member) from error
        left_bytes -= len(chunk)
        yield chunk


def _expander(packed: IO[bytes], method: int) -> bz2.BZ2Decompressor | lzma.LZMADecompressor:
    if method == zipfile.ZIP_BZIP2:
        return bz2.BZ2Decompressor()
    if method != zipfile.ZIP_LZMA:
        raise BadZip(_("it is not packed with the usual method, deflate"))
    expander = lzma.LZMADecompressor(lzma.FORMAT_ALONE, LZMA_MEMORY_BYTES)
    properties = packed.read(9)[4:]  # after the packer's version, and their length
    expander.decompress(properties + LZMA_UNSTATED_SIZE)
    return expander


def _damaged(member: zipfile.ZipInfo) -> BadZip:
    return BadZip(f"Bad CRC-32 for file {member.filename!r}")  # as `zipfile` says it of the usual methods
