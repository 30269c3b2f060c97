"""What a compiler would read of a job's source, for rules about its text. It runs on this computer."""

from contextlib import closing

from mojlib.grading.assessment import sources_of
from mojlib.grading.build import CompileError, Compiler
from mojlib.grading.job import Job
from mojlib.grading.slot import Slot, Workspace

__all__ = ["CompileError", "Preprocessor", "main_source"]


def main_source(job: Job) -> bytes:
    sources = sources_of(job)
    return sources.files[sources.main]


class Preprocessor:
    def __init__(self) -> None:
        self._workspace = Workspace()

    def expand(self, job: Job) -> bytes:
        """Or a CompileError."""
        sources = sources_of(job)
        with closing(Slot(self._workspace)) as slot:
            return Compiler(slot, sources.language).preprocessed(sources)

    def close(self) -> None:
        self._workspace.closing.set()
