"""Unpacks a zip of packages, within limits and inside its own folder."""

import stat
import zipfile
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from mojlib.formats import scratch
from mojlib.formats.limits import MAX_FOLDER_DEPTH, too_deep
from mojlib.grading.zips import BadZip, chunks_of, open_zip, read_member
from mojlib.rules.refusal import Refused
from mojlib.text import decode

MAX_EXPANDED_MIB = 4096
MAX_ENTRIES = 200_000  # files and folders
MAX_LINK_BYTES = 4096
NAMES_ARE_UTF8 = 0x800


@dataclass
class _Expanded:
    """What one zip has come to, with all the zips inside it."""

    size_bytes: int = 0
    entries: int = 0

    def add(self, path: Path, size_bytes: int = 0, entries: int = 0) -> None:
        self.size_bytes += size_bytes
        self.entries += entries
        if self.size_bytes > MAX_EXPANDED_MIB << 20 or self.entries > MAX_ENTRIES:
            raise Refused(
                "zip_too_large",
                "{path} expands to more than {mib} MiB or {count} files. If you trust it, unpack it yourself.",
                path=path,
                mib=MAX_EXPANDED_MIB,
                count=MAX_ENTRIES,
            )


_expanded: dict[Path | None, _Expanded] = {}  # by private folder


def unpack(path: Path) -> Path:
    """A private folder, named after the zip, with its contents."""
    try:
        with path.open("rb", buffering=0) as file, open_zip(file, MAX_ENTRIES) as archive:
            members = archive.infolist()
            expanded = _expanded.get(scratch.folder_holding(path), _Expanded())
            expanded.add(path, size_bytes=sum(member.file_size for member in members))
            names = [_checked_name(path, name) for name in _names(members)]
            expanded.add(path, entries=_count_with_folders(names))

            private = scratch.new_folder(path.absolute())
            _expanded[private] = expanded
            folder = private / (path.stem.strip(".") or "package")
            folder.mkdir()
            links = _extract(archive, dict(zip(names, members, strict=True)), folder)
            _make_links(path, links, folder)
            return folder
    except (BadZip, OSError) as error:
        raise Refused(
            "bad_zip",
            "{path} could not be unpacked ({reason}). Give a folder, or a zip with no password.",
            path=path,
            reason=str(error),
        ) from error


def _count_with_folders(names: list[PurePosixPath]) -> int:
    """It stops counting at the limit."""
    found: set[tuple[str, ...]] = set()
    for name in names:
        parts = name.parts
        while parts and parts not in found and len(found) <= MAX_ENTRIES:
            found.add(parts)
            parts = parts[:-1]
    return len(found)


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
    if len(inside.parts) > MAX_FOLDER_DEPTH:
        raise too_deep(path)
    return inside


def _escapes(path: Path, name: str) -> Refused:
    return Refused(
        "zip_escapes",
        "{path} names {name}, which is outside the zip's own folder. Make the zip again without it.",
        path=path,
        name=name,
    )


def _extract(
    archive: zipfile.ZipFile, members: dict[PurePosixPath, zipfile.ZipInfo], folder: Path
) -> dict[Path, str]:
    """Writes the files, and returns the links with where they lead."""
    links = {}
    for name, member in members.items():
        if not name.parts or member.filename.endswith(("/", "\\")):
            continue
        target = folder / name
        target.parent.mkdir(parents=True, exist_ok=True)
        if stat.S_ISLNK(member.external_attr >> 16):
            links[target] = read_member(archive, member, MAX_LINK_BYTES).decode()
        else:
            with target.open("wb") as copy:
                copy.writelines(chunks_of(archive, member))
    return links


def _make_links(path: Path, links: dict[Path, str], folder: Path) -> None:
    """Last, when every folder exists, so that nothing is made through a link."""
    for link, destination in links.items():
        link.symlink_to(destination)
    for link, destination in links.items():
        if not link.resolve().is_relative_to(folder):
            raise _escapes(path, destination)
