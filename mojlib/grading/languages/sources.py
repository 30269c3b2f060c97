"""The files of one program, named and encoded as its compiler wants them."""

import re
from codecs import BOM_UTF8
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import PurePath

from mojlib.grading.encodings import input_encoding, known_text
from mojlib.grading.languages import jvm
from mojlib.grading.languages.definitions import SCRIPT, Language, find_language
from mojlib.grading.problem import LanguageSettings, Problem, Program
from mojlib.text import encoding_of, is_ascii, source_encodings

CODING_LINE = rb"\A((?:[^\n]*\n)??[ \t]*#[^\n]*?coding[:=][ \t]*)([-\w.]+)"  # Python reads it itself
SHELL_LINE = re.compile(rb"#!.*\b(ba)?sh\b")  # where such scripts are written, /bin/sh is often bash
PYTHON_2 = re.compile(rb"#![^\n]*(python|pypy)2")
RUNS_BY_ITSELF = (b"\x7fELF", b"#!")  # how such a file starts
COMPILED = (".o", ".s")
MARGIN = b"0123456789|+-/ \t"  # what a compiler puts before a line that it quotes


@dataclass(frozen=True)
class Sources:
    language: Language
    files: Mapping[str, bytes]
    main: str
    flags: tuple[str, ...]
    own: str = ""  # the submitted file, which is the main one unless the jury's starts the program
    secret: tuple[str, ...] = ()  # the jury's sources among the files
    encoding: str = "utf-8"  # how the submitted file was read
    programs: tuple[str, ...] = ()  # as in `LanguageSettings`

    @property
    def to_compile(self) -> list[str]:
        """The main file first. The "./" keeps a name from being read as an option."""
        others = (name for name in self.files if _is_in(self.language, name) or name.endswith(COMPILED))
        return [f"./{name}" for name in dict.fromkeys((self.main, *others))]

    def of_the_jury(self) -> "Sources | None":
        """All but the submitted file, if there is anything to compile in it."""
        main = next((name for name in self.secret if _is_in(self.language, name)), None)
        files = {name: text for name, text in self.files.items() if name != self.own}
        return Sources(self.language, files, main, self.flags) if main else None

    def alone(self, name: str) -> "Sources":
        """One of the `programs`, with the headers."""
        files = {each: text for each, text in self.files.items() if each == name or not find_language(each)}
        return Sources(self.language, files, name, self.flags)

    def with_concealed(self, products: Mapping[str, bytes]) -> "Sources":
        """With these in place of the jury's sources."""
        files = {name: text for name, text in self.files.items() if name not in self.secret} | dict(products)
        return replace(self, files=files, main=self.main if self.main in files else self.own, secret=())

    def with_assembly(self, products: Mapping[str, bytes]) -> "Sources":
        """With these in place of every source."""
        files = {name: text for name, text in self.files.items() if not find_language(name)} | dict(products)
        return replace(self, files=files, main=min(products), secret=())

    def without_secret_lines(self, output: bytes) -> bytes:
        """A compiler quotes the line at which it found a fault."""
        secret = {line.strip(MARGIN) for name in self.secret for line in self.files[name].splitlines()}
        secret.discard(b"")
        lines = output.splitlines(keepends=True)
        return b"".join(line for line in lines if line.rstrip().strip(MARGIN) not in secret)


def _is_in(language: Language, name: str) -> bool:
    return PurePath(name).suffix in language.extensions


def _declared_encoding(source: bytes) -> tuple[str, ...]:
    """It is only a candidate: a `# coding: gbk` stays in a source that is pasted, or saved again, as UTF-8."""
    from chardet.registry import lookup_encoding

    named = re.match(CODING_LINE, source)
    return (encoding,) if named and (encoding := lookup_encoding(named[2].decode())) else ()


def _readable(source: bytes, language: Language, problem: Problem | None, known: str) -> tuple[bytes, str]:
    """As its compiler must get it, and the encoding that it was read in."""
    encoding = "utf-8"
    if not is_ascii(source):
        among = source_encodings(source, known + (known_text(problem) if problem else ""))
        encoding = encoding_of(source, among + _declared_encoding(source))
        text = source.decode(encoding, "replace")
        target = input_encoding(problem.tests, text) if problem and not language.needs_utf8 else "utf-8"
        source = text.encode(target, "replace")
    return re.sub(CODING_LINE, rb"\1utf-8", source) if language.needs_utf8 else source, encoding


def _as_script(files: Mapping[str, bytes], main: str) -> Sources:
    files = dict(files)
    for name, text in files.items():
        if (unmarked := text.removeprefix(BOM_UTF8)).startswith(b"#!"):
            files[name] = unmarked.replace(b"\r\n", b"\n")
    if "build" in files:
        return Sources(replace(SCRIPT, compile=("./build",), run=("{program}/run",)), files, main, ())
    for_bash = main.endswith(".sh") and SHELL_LINE.match(files[main])
    if files[main].startswith(RUNS_BY_ITSELF) and not for_bash:
        return Sources(replace(SCRIPT, run=("{program}/{main}",)), files, main, ())
    return Sources(SCRIPT, {**files, main: files[main].replace(b"\r\n", b"\n")}, main, ())


def submission_sources(
    language: Language,
    filename: str,
    source: bytes,
    settings: LanguageSettings,
    problem: Problem | None = None,
    known: str = "",
) -> Sources:
    beside = {file.name: file.path.read_bytes() for file in settings.files}
    if language is SCRIPT:
        return _as_script({filename: source, **beside}, settings.main_file or filename)

    source, encoding = _readable(source, language, problem, known)
    # Alone, it gets a neutral name: a `queue.py` would hide the standard library's.
    name = (filename if _is_in(language, filename) and beside else "") or f"main{language.extensions[0]}"
    name = settings.source_name or name
    if language.named_after_class and (stem := jvm.public_class(source.decode(errors="replace"))):
        name = str(PurePath(name).with_stem(stem))
    files = {name: source} | {
        name: _readable(text, language, problem, known)[0] if _is_in(language, name) else text
        for name, text in beside.items()
    }
    flags = language.flags if settings.compile_flags is None else settings.compile_flags
    flags += language.flags_with_extension.get(PurePath(filename).suffix.lower(), ())
    secret = tuple(filter(find_language, beside))
    return Sources(
        language, files, settings.main_file or name, flags, name, secret, encoding, settings.programs
    )


def solution_sources(program: Program, problem: Problem) -> Sources:
    """With the files that the problem puts beside a submission."""
    main, *others = program.files
    language = find_language(main.name) or SCRIPT
    settings = problem.settings_for(language.id)
    settings = replace(settings, files=(*others, *settings.files))
    return submission_sources(language, main.name, main.path.read_bytes(), settings, problem)


def jury_sources(program: Program, problem: Problem) -> Sources:
    main, *others = program.files
    language = find_language(main.name) or SCRIPT
    settings = LanguageSettings(
        language.id, compile_flags=language.flags + program.flags, files=tuple(others)
    )
    sources = submission_sources(language, main.name, main.path.read_bytes(), settings, problem)
    return replace(sources, secret=())
