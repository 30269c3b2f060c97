"""What a player handed in for a task: where the rules say, or else where it was probably meant."""

import difflib
import os
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path, PurePath

from mojlib.batch.slips import Slip
from mojlib.formats.exams.exam import NOI_ENDINGS, Task, listing, readable
from mojlib.formats.packages.package import LITTER
from mojlib.grading.cache import key_of
from mojlib.grading.languages.definitions import LANGUAGES, find_language
from mojlib.grading.zips import zipped
from mojlib.rules.refusal import Refused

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
    others: tuple["Handin", ...] = ()  # the rest of a program in several files
    path: Path | None = field(default=None, repr=False)

    @property
    def digest(self) -> str:
        return key_of(self.source, *(other.source for other in self.others))


def rightful_name(task: Task, name: str) -> str:
    """That of the file which one called `name` stands in for. A lone source may be called anything."""
    names = [each.name for each in _wanted(task)]
    if task.problem.answer_only or task.parts:
        fitting = [each for each in names if each.casefold() == name.casefold()]
    else:
        fitting = [each for each in names if _language(PurePath(each)) == _language(PurePath(name))]
    if not fitting:
        raise unknown_file(name, names)
    return fitting[0]


def unknown_file(name: str, known: Iterable[str]) -> Refused:
    return Refused(
        "unknown_file",
        "Which file does {name} replace? Choose from: {known}.",
        name=name,
        known=listing(known),
    )


def find_handin(
    folder: Path | None, task: Task, other_stems: Collection[str], given: Mapping[str, Path]
) -> Handin:
    """`given` are files by their rightful names, which stand in for the player's. The newest is the last."""
    if folder is None and not given:
        return Handin(slips=(Slip("absent"),))
    wanted = _wanted(task)
    if task.problem.answer_only:
        return _answers(folder, wanted, task, given)
    if not task.parts:
        return _source(folder, wanted, other_stems, given)
    stems = {*other_stems, *(name.stem for name in wanted)}
    first, *others = parts = [_source(folder, [name], stems, given) for name in wanted]
    slips = tuple(slip for part in parts for slip in part.slips)
    if any(part.source is None for part in parts):
        return Handin(slips=slips)
    return replace(first, language=task.problem.allowed_languages[0], slips=slips, others=tuple(others))


def _wanted(task: Task) -> list[PurePath]:
    """Inside a player's folder: every output, every part, or else the names that the one source may have."""
    place = PurePath(task.stem if task.in_subfolder else "")
    if task.problem.answer_only:
        return [place / name for name in dict.fromkeys(test.output_name for test in task.problem.tests)]
    if task.parts:
        return [place / name for name, _compiled in task.parts]
    endings = dict.fromkeys(NOI_ENDINGS)
    if task.any_language:
        endings |= dict.fromkeys(ending for each in LANGUAGES.values() for ending in each.extensions)
    names = [place / f"{task.stem}{ending}" for ending in endings]
    allowed = task.problem.allowed_languages
    return [name for name in names if not allowed or _language(name) in allowed] or names[:1]


def _source(
    folder: Path | None, names: list[PurePath], other_stems: Collection[str], given: Mapping[str, Path]
) -> Handin:
    if put_in := [name for each in reversed(list(given)) for name in names if name.name == each]:
        return _read_file(given[put_in[0].name], put_in[0], (), ())
    nothing, stem = Handin(slips=(Slip("no_source", {"wanted": str(names[0])}),)), names[0].stem
    if folder is None:
        return nothing
    if right := [name for name in names if os.path.isfile(folder / name)]:  # noqa: PTH113 (it never raises)
        notes = [Slip("two_sources", {"found": str(right[0]), "other": str(other)}) for other in right[1:]]
        return _read(folder, right[0], (), tuple(notes))

    others = {each.casefold() for each in other_stems} - {stem.casefold()}
    ranked = [(rank, name) for name in _files(folder) if (rank := _likeness(name, stem, others))]
    if not ranked:
        return nothing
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
    return _read_file(folder / name, name, slips, notes)


def _read_file(path: Path, name: PurePath, slips: tuple[Slip, ...], notes: tuple[Slip, ...]) -> Handin:
    found, size = readable(str(name)), path.stat().st_size
    if size > MAX_SOURCE_KIB << 10:
        slips += (Slip("too_large", {"found": found, "kib": -(-size >> 10), "most": MAX_SOURCE_KIB}),)
    source = path.read_bytes() if size <= READ_BYTES else None
    return Handin(found, _language(name), source, slips, notes, path=path)


def _answers(folder: Path | None, wanted: list[PurePath], task: Task, given: Mapping[str, Path]) -> Handin:
    """The grader takes an answer-only task's outputs as one zip."""
    present = _files(folder) if folder else []
    found = {name: name for name in wanted if name in present}
    slips: tuple[Slip, ...] = ()
    if not (found or given):
        by_name = {name.name.casefold(): name for name in present}
        found = {name: by_name[name.name.casefold()] for name in wanted if name.name.casefold() in by_name}
        slips = tuple(_misplacing(found[name], name) for name in islice(found, 1))
    if not (found or given):
        return Handin(slips=(Slip("no_source", {"wanted": str(wanted[0])}),))
    paths = {}
    for name, actual in found.items():
        if folder and name.name not in given:
            if not os.access(folder / actual, os.R_OK):
                return Handin(slips=(Slip("unreadable", {"found": readable(str(actual))}),))
            if _is_inside(folder, actual):
                paths[name.name] = folder / actual

    def output(path: Path) -> bytes:
        with path.open("rb") as file:
            return file.read((task.problem.limits.output_mib << 20) + 1)

    outputs = ((name, output(path)) for name, path in {**paths, **given}.items())
    return Handin(ANSWERS_ZIP, "", zipped(outputs), slips)
