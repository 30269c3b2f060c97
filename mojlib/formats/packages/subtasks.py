"""What Hydro, UOJ, SYZOJ and Luogu share: one folder of data, and settings that sort its tests into subtasks."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

from mojlib.formats.packages import pairs
from mojlib.formats.packages.package import Package
from mojlib.formats.packages.settings import Config
from mojlib.grading.problem import Aggregation, Group, Passes, Problem, Test
from mojlib.grading.scoring_groups import full_marks
from mojlib.i18n import _


@dataclass(frozen=True)
class Subtask:
    name: str
    tests: tuple[Test, ...]  # each with its points here; it may be worth others in another subtask
    aggregation: Aggregation
    points: Fraction | None = None  # for the aggregations that need them
    requires: tuple[str, ...] = ()


@dataclass(frozen=True)
class DataFolder:
    package: Package
    folder: Path

    def locate(self, name: str) -> Path:
        """The judges keep all files side by side. Authors often keep the tests a folder down."""
        beside = self.folder / name
        if beside.exists():
            return beside
        return next(filter(Path.exists, (place / name for place in pairs.places(self.folder))), beside)

    def test(self, name: str, input_name: str, answer_name: str) -> Test:
        """A file that has no name is empty."""
        input, answer = (
            self.package.path(self.locate(one)) if one not in ("", os.devnull) else self.package.derive(b"")
            for one in (input_name, answer_name)
        )
        return Test(name, input, answer)

    def note_unlisted(self) -> None:
        """The format's own judge leaves them out too."""
        paths = self.package.entries(self.folder)
        left = [
            path for path in paths if path.suffix.lower() == ".in" and not self.package.accounts_for(path)
        ]
        if left:
            sentence = _("The settings leave out {count} of the inputs, such as {file}.")
            self.package.note(sentence.format(count=len(left), file=self.package.label(left[0])))


def shared_out(total: Fraction, stated: Sequence[Fraction | None]) -> list[Fraction]:
    """What is not stated shares the rest in whole points, and the last ones get one more."""
    count = stated.count(None)
    each, odd = divmod(max(total - sum(points or 0 for points in stated), Fraction(0)), count or 1)
    shares = (Fraction(each + (index >= count - odd)) for index in range(count))
    return [next(shares) if points is None else points for points in stated]


def tests_of(subtasks: Iterable[Subtask]) -> tuple[Test, ...]:
    return tuple(test for subtask in subtasks for test in subtask.tests)


def scored_by(problem: Problem, subtasks: Sequence[Subtask], source: str) -> Problem:
    """The problem with the subtasks' tests. `source` is the file that describes them."""
    tests: dict[str, Test] = {}
    groups = []
    for subtask in subtasks:
        names = []
        for test in subtask.tests:
            while tests.setdefault(test.name, test) != test:  # it is still run only once
                test = replace(test, name=f"{test.name} ({subtask.name})")
            names.append(test.name)
        passes = Passes.IF_ANY if subtask.aggregation is Aggregation.MAX else Passes.IF_ALL
        groups.append(
            Group(
                subtask.name,
                tuple(names),
                subtask.aggregation,
                subtask.points,
                subtask.requires,
                passes=passes,
            )
        )
    scoring = Group("", in_running_order(groups, source))
    scored = replace(problem, tests=tuple(tests.values()), scoring=scoring, points=full_marks(scoring, tests))
    return _with_common_limits(scored)


def in_running_order(groups: Sequence[Group], source: str) -> tuple[Group, ...]:
    """Each after those that it depends on."""
    ordered: dict[str, Group] = {}
    waiting = list(groups)
    while waiting:
        ready = next((group for group in waiting if ordered.keys() >= set(group.requires)), None)
        if ready is None:
            raise Config(source, {"dependency": ", ".join(waiting[0].requires)}).invalid("dependency")
        ordered[ready.name] = ready
        waiting.remove(ready)
    return tuple(ordered.values())


def _with_common_limits(problem: Problem) -> Problem:
    """The problem states the highest limits, and a test only its own lower ones."""
    limits = [problem.limits_for("", test) for test in problem.tests]
    seconds, mib = max(one.cpu_seconds for one in limits), max(one.memory_mib for one in limits)
    tests = (
        replace(
            test,
            cpu_seconds=None if own.cpu_seconds == seconds else own.cpu_seconds,
            memory_mib=None if own.memory_mib == mib else own.memory_mib,
        )
        for test, own in zip(problem.tests, limits, strict=True)
    )
    stated = problem.timing.stated or any(test.cpu_seconds for test in problem.tests)
    return replace(
        problem,
        tests=tuple(tests),
        limits=replace(problem.limits, cpu_seconds=seconds, memory_mib=mib),
        timing=replace(problem.timing, stated=stated),
    )
