"""What a compiler would read of a job's source, for rules about its text. It runs on this computer."""

import re
from dataclasses import replace

from mojlib.grading.assessment import sources_of
from mojlib.grading.build import CompileError, prepare_usual, preprocess
from mojlib.grading.cache import key_of
from mojlib.grading.job import Job
from mojlib.grading.languages.definitions import LANGUAGES
from mojlib.grading.slot import Slot, Workspace
from mojlib.rules.refusal import Refused

__all__ = ["CompileError", "Preprocessor", "main_source"]


def main_source(job: Job) -> bytes:
    sources = sources_of(job)
    return sources.files[sources.main]


class Preprocessor:
    def __init__(self) -> None:
        self._workspace = Workspace()

    def expand(self, job: Job) -> bytes:
        """Or a CompileError. It has the real build's include path, or `__has_include` could tell the two apart."""
        sources, slot = sources_of(job), Slot(self._workspace)
        language = sources.language
        try:
            if language.prepare and re.search(
                language.prepare[-1].when.encode(), sources.files[sources.main]
            ):
                speed_ups = prepare_usual(slot, replace(language, flags=sources.flags))
                sources = replace(sources, flags=speed_ups + sources.flags)
            return preprocess(slot, sources)
        finally:
            slot.clear()

    def version(self, language: str) -> str:
        """Changes when the language's tools or settings do."""
        try:
            identity = self._workspace.toolchain(LANGUAGES[language]).identity
        except Refused:
            identity = ""  # the graders may have it; if not, they say so
        return key_of(identity, repr(LANGUAGES[language]))

    def close(self) -> None:
        self._workspace.closing.set()
