"""Turns the jury's programs into jobs, and waits for their results."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import PurePath

from mojlib.grading.job import Executor, Job, Result
from mojlib.grading.languages.definitions import LANGUAGES, SCRIPT, find_language
from mojlib.grading.languages.sources import PYTHON_2
from mojlib.grading.languages.toolchain import toolchain_identity
from mojlib.grading.problem import Problem, Program
from mojlib.grading.zips import zipped


@dataclass(frozen=True)
class Runner:
    graders: Executor
    languages: Collection[str] | None = None  # None for those installed on this machine

    def languages_for(self, program: Program) -> list[str]:
        """Those here that can run it; for Python, CPython and then PyPy."""
        main = program.files[0]
        if main.name in ("run", "build") or main.name.endswith(".sh"):
            return [SCRIPT.id]
        first = find_language(main.name)
        if first is None or PYTHON_2.match(main.path.read_bytes()):
            return []
        suffix = first.extensions[0]
        return [one.id for one in LANGUAGES.values() if suffix in one.extensions and self._has(one.id)]

    def _has(self, language: str) -> bool:
        if self.languages is None:
            return bool(toolchain_identity(LANGUAGES[language]))
        return language in self.languages

    def run(self, problem: Problem, program: Program, language: str) -> Result:
        main, *others = program.files
        if problem.answer_only and not main.name.endswith(".zip") and (others or len(problem.tests) > 1):
            answers = zipped((file.name, file.path.read_bytes()) for file in program.files)
            return self.run_source(problem, "", "answers.zip", answers)
        if others:
            settings = problem.settings_for(language)
            settings = replace(settings, language=language, files=(*others, *settings.files))
            problem = replace(problem, language_settings=(*problem.language_settings, settings))
        name = main.name if others else PurePath(main.name).name
        return self.run_source(problem, language, name, main.path.read_bytes())

    def run_source(self, problem: Problem, language: str, filename: str, source: bytes) -> Result:
        job = Job(problem, language, filename, source, partial_scores=True)
        return self.graders.submit(job).result()
