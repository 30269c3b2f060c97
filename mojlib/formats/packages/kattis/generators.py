"""`generators/generators.yaml`, as BAPCtools defines it: the cases that it lists, with their names and seeds."""

import hashlib
import json
import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any

from mojlib.formats.packages.package import Package
from mojlib.formats.packages.parts import program_at, with_headers
from mojlib.formats.packages.settings import EMPTY, Config
from mojlib.grading.problem import SEED, Generation, Program
from mojlib.rules.refusal import Refused

FILE = "generators/generators.yaml"
SUFFIXES = (
    *(".in", ".ans", ".out", ".interaction", ".yaml"),
    *(".in.statement", ".ans.statement", ".in.download", ".ans.download"),
)
CASE_KEYS = ("generate", "copy", "count", "match", *(suffix[1:] for suffix in SUFFIXES))
GROUP_FILES = ("test_group.yaml", "testdata.yaml")
ROOTS = (  # in the order in which their cases are numbered
    *("sample", "secret", "invalid_output", "invalid_answer", "invalid_input"),
    *("valid_output", "testing_tool_test", "fuzz"),
)
NAME = re.compile(r"\w[\w.-]{0,200}", re.ASCII)
MAX_COUNT = 100
MAX_CASES = 20_000


@dataclass(frozen=True)
class CaseRecipe:
    """With no generation and no files, it is only mentioned, and must be in `data/`."""

    generation: Generation | None
    solution: Program | None
    files: dict[str, Path]  # those that are spelt out or copied, by suffix


@dataclass
class Recipe:
    """By where each belongs, under `data/`."""

    cases: dict[Path, CaseRecipe] = field(default_factory=dict)  # the path is that of the input
    group_files: dict[Path, Path] = field(default_factory=dict)


def read(package: Package) -> Recipe:
    return _Reader(package).recipe


def _is_case(value: object) -> bool:
    return not isinstance(value, dict) or any(key in value for key in CASE_KEYS)


def _numbered(number: int, total: int, key: str) -> str:
    return f"{number:0{len(str(total))}}-{key}".removesuffix("-")


class _Reader:
    def __init__(self, package: Package) -> None:
        self.package = package
        self.folder = package.folder / "generators"
        self.root = package.yaml(package.folder / FILE)
        self.recipe = Recipe()
        self.by_key: dict[str, list[Path]] = {}  # the cases and groups that `include` can name
        self.numbers, self.total = count(1), self._numbered_cases(self.root)
        self.program = cache(self._program)
        self.usual_solution = cache(self._usual_solution)
        self._group(package.folder / "data", self.root, Config(self.root.source, {}))

    def _invalid(self, key: str, value: object) -> Refused:
        return Config(self.root.source, {key: value}).invalid(key)

    def _members(self, group: Config) -> Iterator[tuple[str, Any]]:
        listed = isinstance(group.values.get("data"), list)
        for row in group.sections("data") if listed else [group.section("data")]:
            keys = [key for key in ROOTS if key in row.values] if group is self.root else sorted(row.values)
            yield from (("" if key in EMPTY else key, row.values[key]) for key in keys)

    def _numbered_cases(self, group: Config) -> int:
        numbered = isinstance(group.values.get("data"), list)
        return sum(
            numbered * len(self._counts(value))
            if _is_case(value)
            else self._numbered_cases(Config(group.source, value))
            for _key, value in self._members(group)
        )

    def _counts(self, case: object) -> list[int]:
        value = case.get("count", "1") if isinstance(case, dict) else "1"
        try:
            if isinstance(value, list):
                counts: range | list[int] = [int(each) for each in value]
            else:
                first, _dots, last = value.rpartition("..=")
                counts = range(int(first or 1), int(last) + 1)
            if 1 <= len(counts) <= MAX_COUNT:
                return list(counts)
        except (ValueError, TypeError, AttributeError, OverflowError):
            pass
        raise self._invalid("count", value)

    def _group(self, folder: Path, group: Config, inherited: Config) -> None:
        inherited = _inheritable(group).over(inherited)
        for name in filter(group.__contains__, GROUP_FILES):
            self.recipe.group_files[folder / name] = self._as_yaml(group.values[name])
        members = list(self._members(group))
        numbered = isinstance(group.values.get("data"), list)
        groups, group_total = count(1), sum(not _is_case(value) for _key, value in members)
        for key, value in members:
            if _is_case(value):
                self._cases(folder, key, value, numbered, inherited)
            else:
                inner = self._inside(folder, _numbered(next(groups), group_total, key) if numbered else key)
                self.by_key.setdefault(key, []).append(inner)
                self._group(inner, Config(group.source, value), inherited)
        for key in group.words("include"):
            self._include(folder, key)

    def _inside(self, folder: Path, name: str) -> Path:
        if not NAME.fullmatch(name):
            raise self._invalid("data", name)
        return folder / name

    def _include(self, folder: Path, key: str) -> None:
        named = [path for path in self.by_key.get(key, []) if not path.is_relative_to(folder)]
        if len(named) != 1:
            raise self._invalid("include", key)
        for path, case in list(self.recipe.cases.items()):
            if path.is_relative_to(named[0]):
                self._add(folder / path.name, case)

    def _add(self, path: Path, case: CaseRecipe) -> None:
        if self.recipe.cases.setdefault(path, case) is not case or len(self.recipe.cases) > MAX_CASES:
            raise self._invalid("data", path.stem)

    def _cases(self, folder: Path, key: str, value: Any, numbered: bool, inherited: Config) -> None:
        if isinstance(value, str):
            value = {"copy": value.removesuffix(".in")} if value.endswith(".in") else {"generate": value}
        if not isinstance(value, dict):
            raise self._invalid(key, value)
        rule = Config(self.root.source, value).over(inherited)
        counts = self._counts(value)
        width = max(len(str(each)) for each in counts) if max(counts) - min(counts) < len(counts) else 0
        for each in counts:
            name = _numbered(next(self.numbers), self.total, key) if numbered else key
            path = self._inside(folder, f"{name}-{each:0{width}}.in" if "count" in value else f"{name}.in")
            self.by_key.setdefault(key, []).append(path)
            self._add(path, self._case(rule, each))

    def _case(self, rule: Config, number: int) -> CaseRecipe:
        files = self._files(rule)
        generation = self._generation(rule, number) if "generate" in rule and ".in" not in files else None
        if ".ans" in files:
            return CaseRecipe(generation and replace(generation, answer_file=""), None, files)
        if "solution" not in rule.values:
            return CaseRecipe(generation, self.usual_solution(), files)
        command = rule.text("solution")
        return CaseRecipe(generation, self.program(command.split()[0]) if command else None, files)

    def _files(self, rule: Config) -> dict[str, Path]:
        files = {}
        if base := rule.text("copy"):
            copied = {suffix: self.folder / f"{base}{suffix}" for suffix in SUFFIXES}
            files = {suffix: self.package.path(path) for suffix, path in copied.items() if path.exists()}
            if not files:
                raise self.package.missing(copied[".in"])
        spelt = {suffix: rule.values[suffix[1:]] for suffix in SUFFIXES if suffix[1:] in rule.values}
        for suffix, value in spelt.items():
            if isinstance(value, str):
                files[suffix] = self.package.derive((value and value.removesuffix("\n") + "\n").encode())
            elif suffix == ".yaml":
                files[suffix] = self._as_yaml(value)
            elif not isinstance(value, dict) or "link" not in value:
                raise rule.invalid(suffix[1:])
        links = {suffix: f".{value['link']}" for suffix, value in spelt.items() if suffix not in files}
        return files | {suffix: files[target] for suffix, target in links.items() if target in files}

    def _as_yaml(self, values: object) -> Path:
        """Numbers and truth values were read as text, and other tools need them typed again."""
        import yaml

        def typed(value: Any, key: str = "") -> Any:
            if isinstance(value, dict):
                return {inner: typed(each, inner) for inner, each in value.items()}
            plain = isinstance(value, str) and re.fullmatch(
                r"true|false|0|-?[1-9]\d{0,15}(\.\d{0,9}[1-9])?", value
            )
            return json.loads(value) if plain and not key.endswith(("args", "flags")) else value

        return self.package.derive(
            yaml.safe_dump(typed(values), allow_unicode=True, sort_keys=False).encode()
        )

    def _generation(self, rule: Config, number: int) -> Generation:
        command = rule.text("generate")
        if "count" in rule:
            command = command.replace("{count}", str(number))
        salt = rule.values.get("random_salt", "")
        salted = f"{salt}{f':{number - 1}' if number != 1 else ''}{command}"
        try:
            name, *arguments = shlex.split(
                re.sub(r"\{seed:\d+\}", SEED, command).replace("{name}", "testcase")
            )
        except ValueError as error:
            raise rule.invalid("generate") from error
        return Generation(
            self.program(name),
            tuple(arguments),
            seed=int(hashlib.sha512(salted.encode()).hexdigest(), 16) % 2**31,
            tries=min(max(int(rule.number("retries") or 1), 1), MAX_COUNT),
            input_file="testcase.in",
            answer_file="testcase.ans",
        )

    def _program(self, name: str) -> Program:
        """A name that starts with a slash is within the package, and any other within `generators/`."""
        if listed := self.root.section("generators").words(name):
            return Program(name, tuple(self.package.file(self.folder / each) for each in listed))
        path = self.package.folder / name[1:] if name.startswith("/") else self.folder / name
        if program := program_at(self.package, path):
            return with_headers(self.package, path, program)
        return self.package.program(path)

    def _usual_solution(self) -> Program | None:
        """A compiled one is quicker."""
        paths = self.package.entries(self.package.folder / "submissions" / "accepted")
        paths.sort(key=lambda path: path.suffix not in (".cpp", ".cc", ".c"))
        return next(filter(None, (program_at(self.package, path) for path in paths)), None)


def _inheritable(group: Config) -> Config:
    keys = ("solution", "random_salt", "retries")
    return Config(group.source, {key: group.values[key] for key in keys if key in group.values})
