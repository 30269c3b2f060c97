"""What `data/` holds, together with what `generators.yaml` says that it should hold."""

import filecmp
from dataclasses import replace
from pathlib import Path

from mojlib.formats.packages.kattis import generators
from mojlib.formats.packages.package import Package
from mojlib.formats.packages.settings import Config
from mojlib.i18n import _
from mojlib.rules.refusal import Refused


class DataListing:
    """A file that is there stands, unless the package is read `afresh`."""

    def __init__(self, package: Package) -> None:
        self._package = package
        self._data = package.folder / "data"
        recipe = self._recipe() if (package.folder / generators.FILE).exists() else generators.Recipe()
        self.cases = {
            path: case
            for path, case in recipe.cases.items()
            if case.generation or case.files or path.exists()
        }
        if mentioned := next((path for path in recipe.cases if path not in self.cases), None):
            raise package.missing(mentioned)

        described = recipe.group_files | {
            path.with_name(path.stem + suffix): content
            for path, case in self.cases.items()
            for suffix, content in case.files.items()
        }
        package.given |= {
            path: real for path, real in described.items() if package.afresh or not path.exists()
        }
        if not package.afresh and any(_differs(path, real) for path, real in described.items()):
            self._note_stale()

        self._inside: dict[Path, set[Path]] = {}
        for path in (*described, *(path for path, case in self.cases.items() if case.generation)):
            while path != self._data:
                self._inside.setdefault(path.parent, set()).add(path)
                path = path.parent

    def _recipe(self) -> generators.Recipe:
        """A package that has its secret tests can do without it."""
        package = self._package
        present = {path for path in package.walk(self._data / "secret") if path.suffix == ".in"}
        try:
            recipe = generators.read(package)
        except Refused as refusal:
            if package.afresh or not present:
                raise
            package.note(_("The generators are not used. {why}").format(why=refusal.sentence(_)))
            return generators.Recipe()
        missing = {path for path in recipe.cases if path.is_relative_to(self._data / "secret")} - present
        if not package.afresh and missing and len(present - recipe.cases.keys()) >= len(missing):
            self._note_stale()  # the same tests under other names, as another version of the list gave them
            return generators.Recipe({path: case for path, case in recipe.cases.items() if path.exists()})
        if package.afresh and (unlisted := sorted(present - recipe.cases.keys())):
            sentence = _(
                "generators.yaml does not list {count} of the tests in data/, such as {file}. They stay."
            )
            package.note(sentence.format(count=len(unlisted), file=package.label(unlisted[0])))
        return recipe

    def _note_stale(self) -> None:
        self._package.note(
            _("data/ is not as generators.yaml describes it. `mojlib build` brings it up to date.")
        )

    def entries(self, folder: Path) -> list[Path]:
        return sorted({*self._package.entries(folder), *self._inside.get(folder, ())}, key=str)

    def is_folder(self, path: Path) -> bool:
        return path in self._inside or path.is_dir()

    def path(self, path: Path) -> Path:
        return self._package.given.get(path) or self._package.path(path)

    def yaml(self, path: Path) -> Config:
        if path not in self._package.given:
            return self._package.yaml(path)
        source = self._package.label(self._package.folder / generators.FILE)
        return replace(self._package.yaml(self._package.given[path]), source=source)


def _differs(path: Path, content: Path) -> bool:
    """Settings can be spelt in many ways, so only tests are compared."""
    return path.suffix != ".yaml" and path.is_file() and not filecmp.cmp(path, content, shallow=False)
