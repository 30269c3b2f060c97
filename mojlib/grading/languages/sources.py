"""The files of one program, named and encoded as its compiler wants them."""

import codecs
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import PurePath

from mojlib.grading.languages import jvm
from mojlib.grading.languages.definitions import SCRIPT, Language, find_language
from mojlib.grading.problem import LanguageSettings, Program
from mojlib.text import decode

CODING_LINE = rb"\A((?:[^\n]*\n)??[ \t]*#[^\n]*?coding[:=][ \t]*)([-\w.]+)"  # Python reads it itself
SHELL_LINE = re.compile(rb"#!.*\b(ba)?sh\b")  # where such scripts are written, /bin/sh is often bash
QUADRATIC_ENCODINGS = ("punycode", "idna")  # left to the compiler, which has limits


@dataclass(frozen=True)
class Sources:
    language: Language
    files: Mapping[str, bytes]
    main: str
    flags: tuple[str, ...]

    @property
    def to_compile(self) -> list[str]:
        """The main file first. The "./" keeps a name from being read as an option."""
        others = (name for name in self.files if name != self.main and _is_in(self.language, name))
        return [f"./{name}" for name in (self.main, *others)]


def _is_in(language: Language, name: str) -> bool:
    return PurePath(name).suffix in language.extensions


def _is_as_it_says(source: bytes) -> bool:
    """A `# coding: gbk` stays in a source that is pasted, or saved again, as UTF-8."""
    if source.startswith(codecs.BOM_UTF8) or not (named := re.match(CODING_LINE, source)):
        return False
    try:
        if (encoding := codecs.lookup(named[2].decode()).name) not in QUADRATIC_ENCODINGS:
            source.decode(encoding)
    except (LookupError, ValueError):
        return False
    return True


def _readable(source: bytes, language: Language) -> bytes:
    """An editor's encoding is no reason for CE. Compilers that take any bytes get them as they are."""
    wide = source.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    if not wide and (not language.needs_utf8 or _is_as_it_says(source)):
        return source
    try:
        text = source.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = decode(source)
    return re.sub(CODING_LINE, rb"\1utf-8", text.encode()) if language.needs_utf8 else text.encode()


def _as_script(files: Mapping[str, bytes], main: str) -> Sources:
    files = {
        name: text.replace(b"\r\n", b"\n") if text.startswith(b"#!") else text for name, text in files.items()
    }
    if "build" in files:
        return Sources(replace(SCRIPT, compile=("./build",), run=("{program}/run",)), files, main, ())
    for_bash = main.endswith(".sh") and SHELL_LINE.match(files[main])
    if files[main].startswith((b"\x7fELF", b"#!")) and not for_bash:
        return Sources(replace(SCRIPT, run=("{program}/{main}",)), files, main, ())
    return Sources(SCRIPT, {**files, main: files[main].replace(b"\r\n", b"\n")}, main, ())


def submission_sources(
    language: Language, filename: str, source: bytes, settings: LanguageSettings
) -> Sources:
    beside = {file.name: file.path.read_bytes() for file in settings.files}
    if language is SCRIPT:
        return _as_script({filename: source, **beside}, settings.main_file or filename)

    source = _readable(source, language)
    # Alone, it gets a neutral name: a `queue.py` would hide the standard library's.
    name = (filename if _is_in(language, filename) and beside else "") or f"main{language.extensions[0]}"
    if language.named_after_class and (stem := jvm.public_class(source.decode(errors="replace"))):
        name = str(PurePath(name).with_stem(stem))
    files = {name: source} | {
        name: _readable(text, language) if _is_in(language, name) else text for name, text in beside.items()
    }
    flags = language.flags if settings.compile_flags is None else settings.compile_flags
    return Sources(language, files, settings.main_file or name, flags)


def jury_sources(program: Program) -> Sources:
    main, *others = program.files
    language = find_language(main.name) or SCRIPT
    settings = LanguageSettings(
        language.id, compile_flags=language.flags + program.flags, files=tuple(others)
    )
    return submission_sources(language, main.name, main.path.read_bytes(), settings)
