"""The `data/` folder: tests in the folders of their groups, each with the `testdata.yaml` that scores it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import groupby
from pathlib import Path
from typing import TypeVar

from mojlib.formats.packages.export import programs
from mojlib.formats.packages.export.contents import Contents, Link, as_yaml, plain_name
from mojlib.formats.packages.kattis.scoring import SCORE_MODES, is_unbounded
from mojlib.grading.problem import Aggregation, Group, Passes, Problem, Protocol, Test
from mojlib.grading.scoring_groups import full_marks, groups_in, is_ignored

GRADER_FLAGS = {aggregation: flag for flag, aggregation in SCORE_MODES.items()}
WHOLE = (Aggregation.ALL_OR_NOTHING, Aggregation.PRODUCT)  # a product comes here only if no test has shares
ASSOCIATIVE = (Aggregation.SUM, Aggregation.MIN, Aggregation.MAX, *WHOLE)

T = TypeVar("T")


def is_scored(problem: Problem) -> bool:
    scoring = problem.scoring
    return scoring is not None and scoring.aggregation is not Aggregation.ALL_OR_NOTHING


@dataclass(frozen=True)
class _Terms:
    """What `testdata.yaml` says of every test in a folder."""

    input_flags: str
    output_flags: str
    points: Fraction
    points_on_failure: Fraction


class DataWriter:
    def __init__(self, problem: Problem) -> None:
        self.contents = Contents()
        self._problem, self._scored = problem, is_scored(problem)
        self._tests = {test.name: test for test in problem.tests}
        self._groups = {group.name: group for group in groups_in(problem.scoring)}
        self._validators = programs.exported_validators(problem)
        self._written: dict[Path, str] = {}
        judges = filter(None, (problem.checker, problem.interactor))
        self._gives_points = any(one.protocol in (Protocol.KATTIS, Protocol.TESTLIB) for one in judges)
        root = self._root()
        self._settings("data", self._scoring(root))
        for member in root.members:
            assert isinstance(member, Group)
            self._group(f"data/{member.name}", member)
        self.contents |= {f"data/sample/{plain_name(file.name)}": file.path for file in problem.transcripts}

    def _root(self) -> Group:
        """Of the groups `sample` and `secret`, as a problem that came from Kattis has them already."""
        scoring = self._problem.scoring if self._scored else None
        names = [
            member.name if isinstance(member, Group) else ""
            for member in (scoring.members if scoring else ())
        ]
        if scoring and names in (["sample", "secret"], ["secret"]):
            return scoring
        samples = tuple(name for name, test in self._tests.items() if test.sample)
        secret = scoring or Group("", tuple(name for name in self._tests if name not in samples))
        sample = Group("sample", samples, Aggregation.ALL_OR_NOTHING, Fraction(0), ignored=True)
        return Group("", (*[sample] * bool(samples), replace(secret, name="secret")))

    def _group(self, folder: str, group: Group) -> None:
        group = self._with_requirements(group)
        members: Sequence[str | Group] = [member for member in group.members if not is_ignored(member)]
        if group.aggregation in WHOLE:
            members = list(dict.fromkeys(group.test_names()))

        def terms(member: str | Group) -> _Terms | Group:
            return member if isinstance(member, Group) else self._terms(self._tests[member], group)

        runs = [(key, list(run)) for key, run in groupby(members, terms)]
        if len(runs) == 1 and isinstance(runs[0][0], _Terms):
            self._leaf(folder, replace(group, members=tuple(members)))
            return
        self._settings(folder, self._scoring(group))
        parts: list[Group] = []
        for key, run in runs:
            if isinstance(key, Group):
                parts.append(key)
            elif group.aggregation in ASSOCIATIVE:
                points = group.points if group.aggregation in WHOLE else None
                parts.append(replace(group, name="tests", members=tuple(run), points=points))
            else:
                parts += (Group("test", (name,)) for name in run)
        for number, part in _numbered(parts):
            self._group(f"{folder}/{number}-{plain_name(part.name.rpartition('/')[2])}", part)

    def _with_requirements(self, group: Group) -> Group:
        """Kattis skips no group, so it earns the lower of its own score and all or nothing for those that it needs."""
        if not group.requires:
            return group
        needed = dict.fromkeys(self._required_tests(group))
        points = full_marks(group, self._tests)
        before = Group("required", tuple(needed), Aggregation.ALL_OR_NOTHING, points)
        return Group(group.name, (before, replace(group, requires=())), Aggregation.MIN, points)

    def _required_tests(self, group: Group) -> Iterator[str]:
        waiting = list(group.requires)
        for name in waiting:  # which grows
            waiting += (other for other in self._groups[name].requires if other not in waiting)
            yield from self._groups[name].test_names()

    def _leaf(self, folder: str, group: Group) -> None:
        tests = [self._tests[name] for name in group.test_names()]
        terms = self._terms(tests[0], group)
        by_shares = not (self._gives_points or tests[0].whole_points or group.stop_at_failure)
        if group.aggregation is Aggregation.SUM and terms.points.denominator > 1 and by_shares:
            total = terms.points * len(tests)  # thirds would not add up to it in floating point
            group = replace(group, aggregation=Aggregation.MEAN, points=total)
            terms = self._terms(replace(tests[0], points=total), group)
        scores = {"accept_score": float(terms.points), "reject_score": float(terms.points_on_failure)}
        flags = {"input_validator_flags": terms.input_flags, "output_validator_flags": terms.output_flags}
        self._settings(
            folder,
            self._scoring(group)
            | (scores if self._scored else {})
            | {key: text for key, text in flags.items() if text},
        )
        for number, test in _numbered(tests):
            stem = f"{folder}/{number}-{plain_name(test.name.rpartition('/')[2].partition(' (')[0])}"
            self._file(f"{stem}.in", test.input)
            self._file(f"{stem}.ans", test.answer)
            for suffix, shown in ((".in", test.shown_input), (".ans", test.shown_answer)):
                if shown and folder.startswith("data/sample"):
                    self._file(f"{stem}{suffix}.statement", shown)

    def _file(self, name: str, path: Path) -> None:
        first = self._written.setdefault(path, name)
        self.contents[name] = path if first == name else Link(first)

    def _terms(self, test: Test, group: Group) -> _Terms:
        whole = group.aggregation in WHOLE or not self._scored
        flags = list(test.checker_arguments)
        if programs.is_adapted(self._problem):
            flags[:0] = [
                repr(float(test.points)),
                "all" if whole else "floor" if test.whole_points else "part",
            ]
        elif not self._problem.checker and not self._problem.interactor:
            flags = list(programs.comparison_flags(self._problem.comparison_for(test)))
        points = (group.points or Fraction(0)) if whole else test.points
        return _Terms(
            " ".join(programs.validator_flags(test, self._validators)),
            " ".join(flags),
            points,
            Fraction(0) if whole else test.points_on_failure,
        )

    def _scoring(self, group: Group) -> dict[str, object]:
        """Every key is given, since a folder inherits those that it leaves out."""
        if not self._scored:
            return {}
        custom = group.aggregation is Aggregation.CUSTOM
        flags = [GRADER_FLAGS.get(group.aggregation, "min")]
        # Kattis gives a rejected run no points, and our own groups add up whatever was earned.
        adds_up = flags != ["min"] and not self._problem.scoreless_verdicts
        if group.passes is Passes.ALWAYS:
            flags.append("always_accept")
        elif group.passes is Passes.IF_ANY or adds_up:
            flags.append("accept_if_any_accepted")
        ignores = any(
            is_ignored(one) and isinstance(one, Group) and one.name == "sample" for one in group.members
        )
        settled = group.stop_at_failure or (flags == ["min"] and not custom)
        most = full_marks(group, self._tests)
        return {
            "grading": "custom" if custom else "default",
            "grader_flags": " ".join(
                group.grader_arguments if custom else flags + ["ignore_sample"] * ignores
            ),
            "on_reject": "break" if settled and not ignores else "continue",
            "range": "-inf +inf" if is_unbounded(most) else f"0 {float(most)!r}",
        }

    def _settings(self, folder: str, values: dict[str, object]) -> None:
        if values:
            self.contents[f"{folder}/testdata.yaml"] = as_yaml(values)


def _numbered(things: Sequence[T]) -> Iterator[tuple[str, T]]:
    """Kattis takes names in alphabetical order."""
    width = len(str(len(things)))
    return ((f"{number:0{width}}", thing) for number, thing in enumerate(things, 1))
