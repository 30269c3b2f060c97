"""Unpacks a zip of packages, within limits and inside its own folder."""

import shutil
import stat
import zipfile
import zlib
from collections import Counter
from pathlib import Path, PurePosixPath

from mojlib.formats import scratch
from mojlib.formats.text import decode
from mojlib.rules.refusal import Refused

MAX_EXPANDED_MIB = 4096
MAX_ENTRIES = 200_000
MAX_LINK_BYTES = 4096
NAMES_ARE_UTF8 = 0x800

_expanded_bytes: Counter[Path] = Counter()  # by private folder: a zip inside a zip shares its parent's limit


def unpack(path: Path) -> Path:
    """A private folder, named after the zip, with its contents."""
    try:
        with zipfile.ZipFile(path) as archive:
            members = archive.infolist()
            outer = scratch.folder_holding(path)
            size = sum(member.file_size for member in members)
            _check_size(path, size + (_expanded_bytes[outer] if outer else 0), len(members))
            names = [_checked_name(path, name) for name in _names(members)]

            private = scratch.new_folder()
            _expanded_bytes[private] = _expanded_bytes[outer or private] = (
                size + _expanded_bytes[outer or private]
            )
            folder = private / (path.stem.strip(".") or "package")
            folder.mkdir()
            _extract(archive, dict(zip(names, members, strict=True)), folder)
            return folder
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError) as error:
        raise Refused(
            "bad_zip",
            "{path} could not be unpacked ({reason}). Give a folder, or a zip with no password.",
            path=path,
            reason=str(error),
        ) from error


def _check_size(path: Path, size_bytes: int, count: int) -> None:
    if size_bytes > MAX_EXPANDED_MIB << 20 or count > MAX_ENTRIES:
        raise Refused(
            "zip_too_large",
            "{path} expands to more than {mib} MiB or {count} files. If you trust it, unpack it yourself.",
            path=path,
            mib=MAX_EXPANDED_MIB,
            count=MAX_ENTRIES,
        )


def _names(members: list[zipfile.ZipInfo]) -> list[str]:
    """Windows writes names in the local code page and does not say which."""
    unmarked = [
        member for member in members if not (member.flag_bits & NAMES_ARE_UTF8 or member.filename.isascii())
    ]
    if not unmarked:
        return [member.filename for member in members]
    decoded = decode(b"\n".join(member.filename.encode("cp437") for member in unmarked)).split("\n")
    renamed = dict(zip(unmarked, decoded, strict=True))
    return [renamed.get(member, member.filename) for member in members]


def _checked_name(path: Path, name: str) -> PurePosixPath:
    inside = PurePosixPath(name.replace("\\", "/"))
    if inside.is_absolute() or ".." in inside.parts:
        raise _escapes(path, name)
    return inside


def _escapes(path: object, name: object) -> Refused:
    sentence = "{path} names {name}, which is outside the zip's own folder. Make the zip again without it."
    return Refused("zip_escapes", sentence, path=path, name=name)


def _extract(archive: zipfile.ZipFile, members: dict[PurePosixPath, zipfile.ZipInfo], folder: Path) -> None:
    links = {}
    for name, member in members.items():
        if member.is_dir() or member.filename.endswith("\\"):
            continue
        target = folder / name
        target.parent.mkdir(parents=True, exist_ok=True)
        with archive.open(member) as source:
            if stat.S_ISLNK(member.external_attr >> 16):
                links[target] = source.read(MAX_LINK_BYTES).decode()
            else:
                with target.open("wb") as copy:
                    shutil.copyfileobj(source, copy, 1 << 20)
    for (
        link,
        destination,
    ) in links.items():  # last, when every folder exists, so nothing is made through a link
        link.symlink_to(destination)
    for link, destination in links.items():
        if not link.resolve().is_relative_to(folder):
            raise _escapes(archive.filename, destination)
