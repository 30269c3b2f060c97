"""A whole Kattis package, as a folder or a zip."""

import io
import math
import posixpath
import re
import stat
import uuid
import zipfile
from pathlib import Path
from typing import BinaryIO

from mojlib.formats.packages.export import programs, statements
from mojlib.formats.packages.export.contents import Content, Contents, Link, as_yaml, plain_name, under
from mojlib.formats.packages.export.data import DataWriter, is_scored
from mojlib.formats.packages.export.obstacles import obstacles
from mojlib.grading.cache import digest_of
from mojlib.grading.problem import Problem
from mojlib.rules.refusal import Refused
from mojlib.writing import creating

VERSION = "2023-07-draft"


class KattisPackage:
    """With `lossy`, what the problem can do without is left out, instead of being refused."""

    def __init__(self, problem: Problem, *, lossy: bool = False) -> None:
        found = obstacles(problem)
        if found.fatal:
            raise Refused(
                "cannot_export",
                "{name} cannot be a Kattis package, because of: {reasons}.",
                name=problem.title,
                reasons="; ".join(found.fatal),
            )
        if found.losses and not lossy:
            raise Refused(
                "lossy_export",
                "A Kattis package of {name} would fall short: {reasons}. "
                "To export it anyway, ask for a lossy one (--lossy).",
                name=problem.title,
                reasons="; ".join(found.losses),
            )
        self._problem, self.losses = problem, found.losses
        self.name = re.sub(r"[^a-z0-9]", "", plain_name(problem.name).lower()) or "problem"

    def zipped(self) -> bytes:
        self._write_zip(buffer := io.BytesIO())
        return buffer.getvalue()

    def write(self, path: Path) -> None:
        """To a new folder, or to a new file whose name ends in .zip."""
        if path.exists() or path.is_symlink():
            raise Refused("bad_out_folder", "{path} exists already. Name a new folder or zip.", path=path)
        with creating(path):
            if path.suffix.lower() == ".zip":
                with path.open("xb") as file:
                    self._write_zip(file)
            else:
                self._write_folder(path)

    def _write_folder(self, folder: Path) -> None:
        for name, content in self._contents().items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            data, mode = _entry(name, content)
            if stat.S_ISLNK(mode):
                (folder / name).symlink_to(data.decode())
            else:
                (folder / name).write_bytes(data)
                (folder / name).chmod(stat.S_IMODE(mode))

    def _write_zip(self, file: BinaryIO) -> None:
        with zipfile.ZipFile(file, "w") as archive:
            for name, content in self._contents().items():
                data, mode = _entry(name, content)
                member = zipfile.ZipInfo(name)
                member.external_attr = mode << 16
                archive.writestr(member, data, zipfile.ZIP_DEFLATED, compresslevel=1)

    def _contents(self) -> Contents:
        problem = self._problem
        contents: Contents = {"problem.yaml": as_yaml(self._metadata())}
        if not problem.statements:
            contents["statement/problem.en.md"] = b"The problem came with no statement.\n"
        for language, statement in statements.by_language(problem.statements).items():
            contents |= under("statement", statements.written(statement, f"problem.{language}"))
        for language, editorial in statements.by_language(problem.editorials).items():
            contents |= under("solution", statements.written(editorial, f"solution.{language}"))
        attachments = Contents()
        for file in problem.attachments:
            attachments[plain_name(file.name, attachments)] = file.path
        if problem.custom_grader:
            contents |= under("graders/grader", programs.as_it_is(problem.custom_grader))
        contents |= (
            DataWriter(problem).contents
            | under("attachments", attachments)
            | under("input_validators", programs.input_validators(problem))
            | under("output_validator", programs.output_validator(problem))
            | programs.included(problem)
            | programs.submissions(problem, is_scored(problem))
        )
        if stray := next((name for name in contents if ".." in name.split("/")), None):
            raise Refused("link_escapes", "{file} would lie outside the package. Move it.", file=stray)
        return contents

    def _metadata(self) -> dict[str, object]:
        problem, allowed = self._problem, list(programs.languages(self._problem))
        kinds = {
            "scoring" if is_scored(problem) else "pass-fail": True,
            "interactive": problem.interactor is not None,
            "multi-pass": problem.max_passes > 1,
        }
        titles = {language[:2].lower(): title for language, title in problem.titles}
        identity = " ".join((problem.name, digest_of(problem.tests[-1].input)))
        values = {
            "problem_format_version": VERSION,
            "type": [kind for kind, applies in kinds.items() if applies],
            "name": {
                language: titles.get(language) or problem.title
                for language in statements.by_language(problem.statements) or ["en"]
            },
            "uuid": str(uuid.uuid5(uuid.NAMESPACE_OID, identity)),
            "keywords": list(problem.tags),
            "languages": [] if set(allowed) == set(programs.KATTIS_LANGUAGES.values()) else allowed,
            "limits": self._limits(),
        }
        return {key: value for key, value in values.items() if value}

    def _limits(self) -> dict[str, object]:
        """problemtools rejects a stated limit that is below the factor times the slowest solution, so that is 1."""
        problem, timing = self._problem, self._problem.timing
        limits = {
            "time_limit": timing.stated and problem.limits.cpu_seconds,
            "time_multipliers": {
                "ac_to_time_limit": 1.0 if timing.stated else max(timing.factor, 1.0),
                "time_limit_to_tle": max(timing.margin, 1.0),
            },
            "memory": problem.limits.memory_mib,
            "output": problem.limits.output_mib,
            "code": math.ceil(problem.max_source_kib or 0),
            "validation_passes": problem.max_passes > 1 and problem.max_passes,
        }
        return {key: value for key, value in limits.items() if value}


def _entry(name: str, content: Content) -> tuple[bytes, int]:
    """Its bytes and its mode."""
    if isinstance(content, Link):
        target = posixpath.relpath(f"/{content.target}", posixpath.dirname(f"/{name}"))
        return target.encode(), stat.S_IFLNK | 0o777
    data = content if isinstance(content, bytes) else content.read_bytes()
    return data, stat.S_IFREG | (0o755 if data.startswith((b"#!", b"\x7fELF")) else 0o644)
