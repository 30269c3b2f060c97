"""What a player handed in for a task: where the rules say, or else where it was probably meant."""

import difflib
import io
import os
import zipfile
from collections.abc import Collection
from dataclasses import dataclass
from itertools import islice
from pathlib import Path, PurePath

from mojlib.batch.slips import Slip
from mojlib.formats.exams.exam import NOI_ENDINGS, Task, readable
from mojlib.formats.packages.package import LITTER
from mojlib.grading.languages.definitions import LANGUAGES, find_language

MAX_SOURCE_KIB = 100
READ_BYTES = 4 << 20  # more than this is not tried even for the "if fixed" score
MAX_FOLDERS = 200
ANSWERS_ZIP = "answers.zip"


@dataclass(frozen=True)
class Handin:
    name: str = ""  # its path inside the player's folder
    language: str = ""
    source: bytes | None = None
    slips: tuple[Slip, ...] = ()  # with any of these, the official score is zero
    notes: tuple[Slip, ...] = ()


def find_handin(folder: Path | None, task: Task, other_stems: Collection[str]) -> Handin:
    if folder is None:
        return Handin(slips=(Slip("absent"),))
    place = PurePath(task.stem if task.in_subfolder else "")
    if task.problem.answer_only:
        return _answers(folder, place, task)
    endings = dict.fromkeys(NOI_ENDINGS)
    if task.any_language:
        endings |= dict.fromkeys(ending for each in LANGUAGES.values() for ending in each.extensions)
    names = [place / f"{task.stem}{ending}" for ending in endings]
    allowed = task.problem.allowed_languages
    names = [name for name in names if not allowed or _language(name) in allowed] or names[:1]
    if right := [name for name in names if os.path.isfile(folder / name)]:  # noqa: PTH113 (it never raises)
        notes = [Slip("two_sources", {"found": str(right[0]), "other": str(other)}) for other in right[1:]]
        return _read(folder, right[0], (), tuple(notes))

    others = {stem.casefold() for stem in other_stems} - {task.stem.casefold()}
    ranked = [(rank, name) for name in _files(folder) if (rank := _likeness(name, task.stem, others))]
    if not ranked:
        return Handin(slips=(Slip("no_source", {"wanted": str(names[0])}),))
    _rank, found = max(ranked, key=lambda pair: (pair[0], -len(str(pair[1]))))
    wanted = next((name for name in names if _language(name) == _language(found)), names[0])
    return _read(folder, found, (_misplacing(found, wanted),), ())


def _files(folder: Path) -> list[PurePath]:
    return sorted(
        PurePath(inner, name).relative_to(folder)
        for inner, _folders, names in islice(os.walk(folder), MAX_FOLDERS)
        for name in names
        if name[0] != "." and not LITTER & set(PurePath(inner).parts) and Path(inner, name).is_file()
    )


def _language(name: PurePath) -> str:
    """By the first ending that tells one, so that `sum.cpp.txt` is C++. A program's own `sum.cpp.exe` is not."""
    if name.suffix.lower() in (".exe", ".o", ".out"):
        return ""
    found = (find_language(f"source{ending.lower()}") for ending in name.suffixes)
    return next((language.id for language in found if language), "")


def _likeness(name: PurePath, stem: str, others: Collection[str]) -> float:
    """Above zero for a source that may have been meant for this task."""
    own, stem = name.name.partition(".")[0].strip().casefold(), stem.casefold()
    if not _language(name) or own in others:
        return 0
    in_its_folder = name.parent.name.strip().casefold() == stem
    alike = difflib.SequenceMatcher(None, own, stem).ratio()
    if name.parent.name.casefold() in others and own != stem:
        return 0
    return alike + in_its_folder / 2 if in_its_folder or alike >= 0.75 else 0


def _misplacing(found: PurePath, wanted: PurePath) -> Slip:
    if str(found).casefold() == str(wanted).casefold():
        code = "wrong_case"
    elif found.name.casefold().startswith(f"{wanted.name.casefold()}."):
        code = "extra_ending"
    elif found.name.casefold() != wanted.name.casefold():
        code = "wrong_name"
    else:
        code = "wrong_folder" if found.parent.name else "flat_layout"
    return Slip(code, {"found": readable(str(found)), "wanted": str(wanted)})


def _is_inside(folder: Path, name: PurePath) -> bool:
    return (folder / name).resolve().is_relative_to(folder.resolve())


def _read(folder: Path, name: PurePath, slips: tuple[Slip, ...], notes: tuple[Slip, ...]) -> Handin:
    found = readable(str(name))
    if not _is_inside(folder, name):
        return Handin(found, slips=(Slip("link", {"found": found}),))
    if not os.access(folder / name, os.R_OK):
        return Handin(found, slips=(Slip("unreadable", {"found": found}),))
    size = (folder / name).stat().st_size
    if size > MAX_SOURCE_KIB << 10:
        slips += (Slip("too_large", {"found": found, "kib": -(-size >> 10), "most": MAX_SOURCE_KIB}),)
    source = (folder / name).read_bytes() if size <= READ_BYTES else None
    return Handin(found, _language(name), source, slips, notes)


def _answers(folder: Path, place: PurePath, task: Task) -> Handin:
    """The grader takes an answer-only task's outputs as one zip."""
    wanted = [place / name for name in dict.fromkeys(test.output_name for test in task.problem.tests)]
    present = _files(folder)
    found = {name: name for name in wanted if name in present}
    slips: tuple[Slip, ...] = ()
    if not found:
        by_name = {name.name.casefold(): name for name in present}
        found = {name: by_name[name.name.casefold()] for name in wanted if name.name.casefold() in by_name}
        slips = tuple(_misplacing(found[name], name) for name in islice(found, 1))
    if not found:
        return Handin(slips=(Slip("no_source", {"wanted": str(wanted[0])}),))
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, actual in found.items():
            if not os.access(folder / actual, os.R_OK):
                return Handin(slips=(Slip("unreadable", {"found": readable(str(actual))}),))
            if _is_inside(folder, actual):
                with (folder / actual).open("rb") as file:
                    output = file.read((task.problem.limits.output_mib << 20) + 1)
                archive.writestr(zipfile.ZipInfo(name.name), output, zipfile.ZIP_DEFLATED, 1)
    return Handin(ANSWERS_ZIP, "", packed.getvalue(), slips)
