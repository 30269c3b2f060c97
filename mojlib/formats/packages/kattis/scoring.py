"""How the folders of a Kattis package's `data/` are scored."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from mojlib.formats.packages.package import Package
from mojlib.formats.packages.parts import FULL_MARKS
from mojlib.formats.packages.settings import Config, parse_number
from mojlib.grading.problem import Aggregation, Group, Passes, Test
from mojlib.grading.scoring_groups import full_marks
from mojlib.rules.refusal import Refused

UNBOUNDED = Fraction(10**30)  # stands for no maximum
LEGACY_SCORING_KEYS = ("accept_score", "reject_score", "range", "grader_flags", "on_reject", "grading")
SCORE_MODES = {
    "sum": Aggregation.SUM,
    "min": Aggregation.MIN,
    "max": Aggregation.MAX,
    "avg": Aggregation.MEAN,
}
AGGREGATIONS = {"sum": Aggregation.SUM, "min": Aggregation.MIN, "pass-fail": Aggregation.ALL_OR_NOTHING}
VERDICT_MODES = ("worst_error", "no_errors", "first_error", "always_accept")
DRAFT_KEYS = {"score": "max_score", "aggregation": "score_aggregation", "require_pass": "require_pass"}


@dataclass(frozen=True)
class Folder:
    name: str  # under data/
    own: Config
    settings: Config  # with what it inherits
    members: tuple["str | Folder", ...]

    def folders(self) -> Iterator["Folder"]:
        yield self
        for member in self.members:
            if isinstance(member, Folder):
                yield from member.folders()

    def test_names(self) -> Iterator[str]:
        for member in self.members:
            yield from member.test_names() if isinstance(member, Folder) else (member,)


def is_unbounded(points: Fraction) -> bool:
    """Also true of a share of UNBOUNDED."""
    return points > 10**20


def misplaced_test(package: Package, test: str) -> Refused:
    return Refused(
        "misplaced_test",
        "In {name}, test {test} is not under data/sample or data/secret. Move it there.",
        name=package.name,
        test=test,
    )


class GroupBuilder:
    """Turns folders into groups, and gives each test its points."""

    def __init__(self, package: Package, tests: dict[str, Test], checker_scores: bool) -> None:
        self.package = package
        self.tests = tests
        self.checker_scores = checker_scores

    def legacy_group(self, folder: Folder) -> Group:
        settings, flags = folder.settings, folder.settings.words("grader_flags")
        most = parse_number((settings.words("range") or ("",))[-1])
        points = settings.number("accept_score") if "accept_score" in settings else Fraction(1)

        members: list[str | Group] = []
        for member in folder.members:
            if isinstance(member, Folder):
                ignored = member.name == "sample" and "ignore_sample" in flags and len(folder.members) > 1
                members.append(replace(self.legacy_group(member), ignored=ignored))
                continue
            members.append(member)
            self.tests[member] = replace(
                self.tests[member],
                points=points or Fraction(0),
                points_on_failure=settings.number("reject_score") or Fraction(0),
                max_points=(UNBOUNDED if most is None else most or None) if self.checker_scores else None,
            )

        group = Group(
            folder.name, tuple(members), stop_at_failure=settings.text("on_reject", "break") == "break"
        )
        if settings.text("grading") == "custom":
            most = UNBOUNDED if most is None else most
            return replace(group, aggregation=Aggregation.CUSTOM, points=most, grader_arguments=flags)
        aggregation = next(
            (SCORE_MODES[flag] for flag in reversed(flags) if flag in SCORE_MODES), Aggregation.SUM
        )
        always = next((flag for flag in reversed(flags) if flag in VERDICT_MODES), "") == "always_accept"
        passes = (
            Passes.ALWAYS if always else Passes.IF_ANY if "accept_if_any_accepted" in flags else Passes.IF_ALL
        )
        group = replace(group, aggregation=aggregation, passes=passes)
        reachable = full_marks(group, self.tests)  # a range is often inherited, and then wider than that
        return replace(group, points=reachable if most is None else min(most, reachable))

    def root(self, folder: Folder) -> Group:
        members = []
        for member in folder.members:
            if isinstance(member, str):
                raise misplaced_test(self.package, member)
            if member.name == "sample":
                members.append(Group("sample", tuple(member.test_names()), ignored=True))
            else:
                members.append(self._group(member, FULL_MARKS, "sum"))
        return Group("", tuple(members))

    def _has_tests(self, folder: str) -> bool:
        return any(test.startswith(f"{folder}/") for test in self.tests)

    def _group(self, folder: Folder, default_points: Fraction, default_aggregation: str) -> Group:
        own = _scoring_settings(folder)
        points = UNBOUNDED if own.text("max_score") == "unbounded" else own.number("max_score")
        points = default_points if points is None else points
        aggregation = own.choice("score_aggregation", AGGREGATIONS, default_aggregation)
        requires = tuple(
            name for name in own.words("require_pass") if name != "sample" or self._has_tests(name)
        )
        if not all(self._has_tests(name) and name < folder.name for name in requires):
            raise own.invalid("require_pass")

        inner = [member for member in folder.members if isinstance(member, Folder)]
        members: tuple[str | Group, ...]
        if len(inner) == len(folder.members) and any(member.own.source for member in inner):
            stated = [_scoring_settings(member) for member in inner]
            given = [parse_number(one.text("max_score")) for one in stated]
            unstated = max(given.count(None), 1)  # they share what is left, as in the 2023 draft
            rest = (points - sum(filter(None, given))) / unstated
            each = points if aggregation is not Aggregation.SUM else max(rest, Fraction(0))
            members = tuple(self._group(member, each, "pass-fail") for member in inner)
        else:
            members = names = tuple(folder.test_names())
            shares = {Aggregation.SUM: points / len(names), Aggregation.MIN: points}
            each = shares.get(aggregation, Fraction(0))
            unbounded = is_unbounded(each)
            for name in names:
                test = self.tests[name]
                self.tests[name] = replace(test, max_points=each) if unbounded else replace(test, points=each)
        group = Group(folder.name, members, aggregation, requires=requires)
        if aggregation is not Aggregation.ALL_OR_NOTHING:
            points = min(points, full_marks(group, self.tests))
        return replace(group, points=points)


def _scoring_settings(folder: Folder) -> Config:
    """With the names of 2025-09 for what the 2023 draft kept under `scoring`."""
    draft = folder.own.section("scoring")
    draft.allow_only(DRAFT_KEYS, DRAFT_KEYS.values())
    return folder.own.over(
        Config("", {DRAFT_KEYS.get(key, key): value for key, value in draft.values.items()})
    )
