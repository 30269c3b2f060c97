"""The `data/` folder of a Kattis package: tests and their arguments."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from mojlib.formats.packages.kattis.listing import DataListing
from mojlib.formats.packages.kattis.scoring import (
    LEGACY_SCORING_KEYS,
    Folder,
    GroupBuilder,
    is_unbounded,
    misplaced_test,
)
from mojlib.formats.packages.package import Package, missing_input
from mojlib.formats.packages.parts import FULL_MARKS, pass_fail
from mojlib.formats.packages.settings import Config
from mojlib.grading.problem import Comparison, File, Mode, Problem, Program, Test
from mojlib.grading.scoring_groups import full_marks
from mojlib.i18n import _
from mojlib.rules.refusal import Refused
from mojlib.rules.verdicts import Verdict

KEYS = (
    *LEGACY_SCORING_KEYS,
    *("max_score", "score_aggregation", "require_pass", "scoring", "args"),
    *("input_validator_flags", "input_validator_args", "output_validator_flags", "output_validator_args"),
)
HARMLESS_KEYS = ("hint", "description", "full_feedback", "input_visualizer_args", "output_visualizer_args")
TESTS_OF_TOOLS = re.compile(r"(in)?valid_(input|answer|output)s?|bad|fuzz|testing_tool_test")  # under data/
REJECTIONS = tuple(verdict for verdict in Verdict if verdict is not Verdict.AC)


def default_validator(arguments: tuple[str, ...], source: str) -> Comparison:
    """What Kattis's default output validator does with these arguments."""
    comparison = Comparison(Mode.TOKENS, case_sensitive=False)
    words = iter(arguments)
    for word in words:
        if word == "case_sensitive":
            comparison = replace(comparison, case_sensitive=True)
        elif word == "space_change_sensitive":
            comparison = replace(comparison, mode=Mode.SPACED_TOKENS)
        elif word in ("float_tolerance", "float_absolute_tolerance", "float_relative_tolerance"):
            setting = Config(source, {word: next(words, "?")})
            tolerance = float(setting.number(word) or 0)
            if word != "float_relative_tolerance":
                comparison = replace(comparison, absolute_tolerance=tolerance)
            if word != "float_absolute_tolerance":
                comparison = replace(comparison, relative_tolerance=tolerance)
        else:
            raise Refused(
                "bad_setting",
                "In {file}, the default validator has no flag “{flag}”. Correct it.",
                file=source,
                flag=word,
            )
    return comparison


@dataclass
class DataReader:
    package: Package
    meta: Config
    traits: frozenset[str]
    legacy: bool
    checked: bool  # by an output validator of its own
    validators: list[Program]

    def __post_init__(self) -> None:
        self.flags = self.meta.words("validator_flags")
        self.comparison = default_validator(() if self.checked else self.flags, self.meta.source)
        self.listing = DataListing(self.package)
        self.tests: dict[str, Test] = {}
        self.transcripts: list[File] = []

    def problem(self) -> Problem:
        """With only its tests and their scoring."""
        package, meta, traits = self.package, self.meta, self.traits
        root = self._folder(package.folder / "data", "", Config(meta.source, {}))
        if not self.tests:
            raise package.no_tests()
        scoring = GroupBuilder(
            package, self.tests, checker_scores=self.checked and ("score" in traits or not self.legacy)
        )
        scoreless_verdicts: tuple[Verdict, ...] = ()
        if "scoring" not in traits:
            group = pass_fail(self.tests)
        elif self.legacy or any(key in each.own for each in root.folders() for key in LEGACY_SCORING_KEYS):
            grading = meta.section("grading").over(meta.section("scoring"))
            if grading.text("objective") == "min":
                raise Refused(
                    "lowest_score_wins",
                    "{file} lets the lowest score win, and boards rank the highest. Invert the scores.",
                    file=meta.source,
                )
            grading.allow_only(("objective", "show_test_data_groups"))
            group, scoreless_verdicts = scoring.legacy_group(root), REJECTIONS
        else:
            group = scoring.root(root)
        points = full_marks(group, self.tests)
        if open_ended := is_unbounded(points):
            package.note(
                _("The package sets no highest score, so any run that passes is AC with its own score.")
            )
        return Problem(
            name=package.name,
            title=package.name,
            tests=tuple(self.tests.values()),
            comparison=self.comparison,
            scoring=group,
            points=FULL_MARKS if open_ended else points,
            open_ended=open_ended,
            scoreless_verdicts=scoreless_verdicts,
            transcripts=tuple(self.transcripts),
        )

    def _folder(self, path: Path, name: str, inherited: Config) -> Folder:
        inside = {entry.name: entry for entry in self.listing.entries(path)}
        own = self._settings(inside.get("test_group.yaml") or inside.get("testdata.yaml"))
        settings = own.over(inherited) if own.values else inherited
        members: list[str | Folder] = []
        for entry in sorted(inside.values(), key=lambda entry: entry.name.removesuffix(".in")):
            inner = f"{name}/{entry.name}".lstrip("/")
            if entry.suffix == ".in":
                members += self._test(entry, inner.removesuffix(".in"), settings, inside)
            elif entry.suffix == ".interaction" and name.startswith("sample"):
                self.transcripts.append(File(entry.name, self.listing.path(entry)))
            elif entry.suffix.lower() in (".in", ".ans") and not _has_input(entry, inside):
                raise missing_input(self.package.label(entry))
            elif entry.suffix == ".files" or not self.listing.is_folder(entry):
                continue
            elif not name and entry.name not in ("sample", "secret"):
                self._check_other_folder(entry)
            elif (folder := self._folder(entry, inner, settings)).members:
                members.append(folder)
        return Folder(name, own, settings, tuple(members))

    def _check_other_folder(self, folder: Path) -> None:
        inputs = (path for path in self.package.walk(folder) if path.suffix == ".in")
        if not TESTS_OF_TOOLS.fullmatch(folder.name) and (stray := next(inputs, None)):
            raise misplaced_test(self.package, str(stray.relative_to(folder.parent)))

    def _settings(self, path: Path | None) -> Config:
        settings = self.listing.yaml(path) if path else Config("", {})
        settings.allow_only(KEYS, HARMLESS_KEYS)
        return settings

    def _test(self, path: Path, name: str, settings: Config, beside: dict[str, Path]) -> list[str]:
        def companion(*suffixes: str) -> Path | None:
            found = next(filter(None, (beside.get(path.stem + suffix) for suffix in suffixes)), None)
            return found and self.listing.path(found)

        sample, interactive = name.startswith("sample/"), "interactive" in self.traits
        if sample and "submit-answer" in self.traits:
            return []
        if own := beside.get(f"{path.stem}.yaml"):
            settings = self._settings(own).over(settings)
        case = self.listing.cases.get(path)
        generation = case.generation if case else None
        model = case.solution if case and not self.traits & {"interactive", "multi-pass"} else None
        made = model or generation or (case and "multi-pass" in self.traits)
        if case and made and ".ans" not in case.files:
            answer: Path | None = self.package.place(path.with_suffix(".ans"))
        else:
            answer = companion(".ans", ".out") or (self.package.derive(b"") if interactive else None)
        if answer is None:
            raise Refused(
                "missing_answer",
                "{file} has no answer. Add {stem}.ans beside it.",
                file=self.package.label(path),
                stem=path.stem,
            )

        own_flags = settings.words("output_validator_args") or settings.words("output_validator_flags")
        flags, arguments = self.flags + own_flags, settings.words("args")
        shown_input = companion(".in.statement")
        secret_input = not shown_input and (interactive or f"{path.stem}.interaction" in beside)
        output_name = f"{name.removeprefix('secret/').replace('/', '-')}.out"
        self.tests[name] = Test(
            name=name,
            input=self.package.place(path) if generation else self.listing.path(path),
            answer=answer,
            generation=generation,
            model_solution=model,
            sample=sample and not secret_input,
            comparison=default_validator(flags, settings.source) if own_flags and not self.checked else None,
            arguments=arguments,
            files=self.package.files(files) if (files := beside.get(f"{path.stem}.files")) else (),
            checker_arguments=flags if self.checked else (),
            validator_arguments=tuple(
                _validator_arguments(settings, one) + arguments for one in self.validators
            ),
            output_name=output_name if "submit-answer" in self.traits else "",
            shown_input=shown_input,
            shown_answer=companion(".ans.statement", ".out") if sample else None,
        )
        return [name]


def _has_input(answer: Path, beside: dict[str, Path]) -> bool:
    """A sample may be only for the statement."""
    return any(answer.stem + suffix in beside for suffix in (".in", ".in.statement", ".interaction"))


def _validator_arguments(settings: Config, validator: Program) -> tuple[str, ...]:
    key = "input_validator_args" if "input_validator_args" in settings else "input_validator_flags"
    if not isinstance(settings.values.get(key), dict):
        return settings.words(key)
    by_name, names = settings.section(key), (validator.name, Path(validator.name).stem)
    if "flags" in by_name:
        return by_name.words("flags") if by_name.text("name") in names else ()
    return by_name.words(names[0]) or by_name.words(names[1])
