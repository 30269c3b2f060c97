"""Languages are data: the tables of `languages.toml`, with the user's own laid over them."""

import os
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path, PurePath
from typing import Any

from mojlib.rules.refusal import Refused

BUILT_IN = Path(__file__).with_name("languages.toml")


@dataclass(frozen=True)
class Preparation:
    """Work that is done once on a machine and makes later builds faster, such as a precompiled header."""

    command: tuple[str, ...]
    products: tuple[str, ...]
    speed_ups: tuple[str, ...]  # compiler arguments that use the products
    files: Mapping[str, str] = field(default_factory=dict)
    when: str = ""  # a pattern in the source; its group, if it has one, is `{opening}` in the files
    worth_it_at: int = 1  # sources that must have asked for it, about its cost over what it saves each


@dataclass(frozen=True)
class Language:
    id: str
    name: str
    extensions: tuple[str, ...]
    run: tuple[str, ...]
    version_command: tuple[str, ...]  # its first word is the language's main tool
    self_test: str  # reads a number and prints its double
    jury_run: tuple[str, ...] = ()  # for checkers and the like, if not `run`
    lexer: str = "text"  # a pygments alias
    known_as: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # by judge, where it is not `id`
    compile: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()  # the part of `compile` that a problem may replace
    flags_with_tool: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    flags_with_extension: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    checks: tuple[str, ...] = ()  # flags for a diagnosis, with which a program reports undefined behaviour
    products: tuple[str, ...] = ("main",)  # patterns of the files that `compile` leaves for `run`
    conceal: tuple[str, ...] = ()  # compiles a linked grader's sources with no submission beside them
    to_assembly: tuple[str, ...] = ()  # failing that, turns all the sources into `*.s`
    reads_files: str = ""  # a pattern of what makes the compiler copy another file into the program
    unquoted: tuple[str, ...] = ()  # flags under which the compiler quotes no source
    preprocess: tuple[str, ...] = ()
    prepare: tuple[Preparation, ...] = ()  # the first that applies is used
    tools: tuple[str, ...] = ()  # needed beside the main tool
    home_command: tuple[str, ...] = ()  # prints where the tools really are, if PATH has only a proxy
    paths: tuple[str, ...] = ()  # patterns of further files that the tools read
    environment: Mapping[str, str] = field(default_factory=dict)
    extra_memory_mib: int = 0  # the runtime's own, allowed on top of the limit
    out_of_memory: str = ""  # what the runtime says on stderr when its heap is full
    needs_utf8: bool = False  # otherwise its strings are bytes, and are put in the encoding of the inputs
    named_after_class: bool = False
    may_fork: bool = False
    forks_fail: bool = False  # its library tries to start a process, and does without
    starts_once: bool = False  # an interpreter that the sandbox may start once, and copy for each test

    def __post_init__(self) -> None:
        if not (self.extensions and self.run and self.version_command):
            raise ValueError(f"[{self.id}]: extensions, run and version_command must not be empty")

    def names_at(self, judge: str) -> tuple[str, ...]:
        """What another judge or package format calls it, the likeliest first."""
        return self.known_as.get(judge, (self.id,))


def users_file() -> Path:
    return Path(os.getenv("XDG_CONFIG_HOME") or Path.home() / ".config", "mojlib", "languages.toml")


def _frozen(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _frozen(item) for key, item in value.items()}
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


def _language(id: str, table: dict[str, Any]) -> Language:
    fields = _frozen(table)
    if "prepare" in fields:
        fields["prepare"] = tuple(Preparation(**one) for one in fields["prepare"])
    return Language(id=id, **fields)


def read_languages(own: Path) -> dict[str, Language]:
    """The built-in languages. A table in the file `own` adds one, or replaces some keys of one."""
    tables = tomllib.loads(BUILT_IN.read_text("utf-8"))
    languages = {id: _language(id, table) for id, table in tables.items()}
    if not os.access(own, os.F_OK):
        return languages

    from pydantic import TypeAdapter

    from mojlib.text import decode

    try:
        for id, table in tomllib.loads(decode(own.read_bytes())).items():
            merged = tables.get(id, {}) | table
            TypeAdapter(Language).validate_python(merged | {"id": id})
            languages[id] = _language(id, merged)
    except (OSError, TypeError, ValueError) as error:
        raise Refused(
            "bad_languages", "Correct or remove {path}: {error}", path=str(own), error=str(error)
        ) from error
    return languages


LANGUAGES: Mapping[str, Language] = read_languages(users_file())


SCRIPT = Language(
    "script",
    "Script",
    extensions=(".sh", ""),
    run=("bash", "{program}/{main}"),
    version_command=("bash", "--version"),
    self_test="read n; echo $((2 * n))",
    lexer="bash",
    products=("*",),
    tools=("python3",),
    may_fork=True,
)
"""For the jury alone: a shell script, a `run` file with or without a `build`, or a compiled program."""


def languages_by_name(judge: str) -> dict[str, tuple[str, ...]]:
    """From each name that another judge or package format uses, to the ids of our languages that it covers."""
    found: dict[str, tuple[str, ...]] = {}
    for language in LANGUAGES.values():
        for name in reversed(language.names_at(judge)):  # a setting under the likeliest name is read last
            found[name] = (*found.get(name, ()), language.id)
    return found


def find_language(filename: str) -> Language | None:
    """The first language with this file's extension. Case counts where it tells two apart (`.c`, `.C`)."""
    extension = PurePath(filename).suffix
    for spelling in (extension, extension.lower()):
        for language in LANGUAGES.values():
            if spelling in language.extensions:
                return language
    return None


def language_for(filename: str) -> Language:
    if language := find_language(filename):
        return language
    raise Refused(
        "unknown_language",
        "The name {filename} does not tell its language. Give it one of these endings: {endings}.",
        filename=filename,
        endings=" ".join(dict.fromkeys(language.extensions[0] for language in LANGUAGES.values())),
    )
