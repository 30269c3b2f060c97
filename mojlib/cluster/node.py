"""One grading node, and the facts about it that could bear on a verdict."""

import os
import platform
import threading
from collections.abc import Mapping
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Protocol

from mojlib.grading.cache import Cache, key_of
from mojlib.grading.job import Job, OnStatus, Result
from mojlib.grading.languages.definitions import LANGUAGES, Language
from mojlib.grading.languages.toolchain import toolchain_identity, version_of
from mojlib.grading.pool import LocalGraders
from mojlib.grading.problem import Comparison, Limits, Mode, Problem, Test
from mojlib.rules.verdicts import Verdict

SPEED_PROGRAM = Path(__file__).with_name("speed.c")
SPEED_RUNS = 5


@dataclass(frozen=True)
class Profile:
    name: str
    kind: str  # local, worker or remote
    cores: int
    architecture: str = ""
    speed: float | None = None  # runs of the speed program in a CPU second
    versions: Mapping[str, str] = field(default_factory=dict)  # by language
    commands: Mapping[str, str] = field(default_factory=dict)  # by language: how it is compiled and run


class Lost(Exception):
    """The node went away with the job. That says nothing about the job, which should run elsewhere."""


class Node(Protocol):
    @property
    def profile(self) -> Profile: ...

    @property
    def languages(self) -> frozenset[str]:
        """Those that have passed their self-test. It gets no work until there is one."""

    def submit(self, job: Job, on_status: OnStatus | None = None) -> Future[Result]:
        """The future may raise Lost."""


class LocalNode(LocalGraders):
    """The local pool. Its profile fills in over the first seconds: the speed if it is `timed`, then each language."""

    def __init__(self, name: str, kind: str, cores: int, *, timed: bool) -> None:
        super().__init__(cores)
        self.profile = Profile(name, kind, cores, platform.machine())
        threading.Thread(target=self._survey, args=[timed], name="survey", daemon=True).start()

    def _survey(self, timed: bool) -> None:
        if timed:
            self.profile = replace(self.profile, speed=self._speed())
        while not self._closed.wait(0.1):
            for id, language in LANGUAGES.items():
                if id in self.languages and id not in self.profile.versions:
                    command = " ".join((*language.compile, *language.flags, *language.run))
                    self.profile = replace(
                        self.profile,
                        versions={**self.profile.versions, id: version_here(language)},
                        commands={**self.profile.commands, id: command},
                    )

    def _speed(self) -> float | None:
        """The best of a few runs in the sandbox, since noise only ever slows one down. None without a C compiler."""
        nothing = Path(os.devnull)
        tests = tuple(Test(str(n), SPEED_PROGRAM, nothing, arguments=(str(n),)) for n in range(SPEED_RUNS))
        problem = Problem("speed", "", tests, Limits(cpu_seconds=20), comparison=Comparison(Mode.ANYTHING))
        result = self.submit(Job(problem, "c", SPEED_PROGRAM.name, SPEED_PROGRAM.read_bytes())).result()
        return 1 / min(test.cpu_seconds for test in result.tests) if result.verdict is Verdict.AC else None


def version_here(language: Language) -> str:
    """Kept for as long as the tools stay the same, since some take seconds to say it."""
    if not (identity := toolchain_identity(language)):
        return ""
    key = key_of("version", language.version_command, identity)
    return Cache().made_once(key, lambda: version_of(language))
