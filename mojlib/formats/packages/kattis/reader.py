"""Kattis/ICPC packages: legacy, 2023-07 and 2025-09, and DOMjudge's flavour of each.

Real packages mix the versions' folder names and keys, so each is taken wherever it is found.
"""

import re
from dataclasses import replace
from pathlib import Path

from mojlib.formats.packages import domjudge
from mojlib.formats.packages.kattis import solutions as kattis_solutions
from mojlib.formats.packages.kattis.tests import DataReader
from mojlib.formats.packages.package import Package, is_code, is_source
from mojlib.formats.packages.parts import MAIN_STEMS, program_at, statements_in, with_headers
from mojlib.formats.packages.settings import Config
from mojlib.formats.packages.titles import heading_of
from mojlib.grading.languages.definitions import languages_by_name
from mojlib.grading.problem import (
    Aggregation,
    Checker,
    File,
    LanguageSettings,
    Limits,
    Problem,
    Program,
    Protocol,
    Statement,
    Timing,
)
from mojlib.grading.scoring_groups import groups_in
from mojlib.rules.refusal import Refused

VERSIONS = ("legacy", "legacy-icpc", "2023-07-draft", "2023-07", "2025-09-draft", "2025-09", "draft")
KEYS = (
    *("problem_format_version", "type", "name", "limits", "validation", "validator_flags"),
    *("grading", "scoring", "languages", "constants", "keywords"),
)
HARMLESS_KEYS = (
    *("uuid", "version", "author", "credits", "source", "source_url", "license", "rights_owner"),
    *("embargo_until", "allow_file_writing"),  # a submission may always write in its own folder
)
LIMIT_KEYS = (
    *("time_limit", "time_multiplier", "time_safety_margin", "time_multipliers", "time_resolution", "code"),
    *("memory", "output", "validation_time", "validation_memory", "validation_output", "validation_passes"),
)
# None of these limits a run.
HOST_LIMIT_KEYS = ("compilation_time", "compilation_memory", "time_for_AC_submissions")
TRAITS = ("pass-fail", "scoring", "interactive", "multi-pass", "submit-answer", "default", "custom", "score")
LANGUAGES = languages_by_name("kattis_package") | {"default": ("*",)}
STATEMENT_FOLDERS = ("statement", "problem_statement", "")
DEFAULT_MEMORY_MIB = 2048
STAND_IN_SECONDS = 5.0


def read(package: Package) -> Problem:
    meta = package.yaml(package.folder / "problem.yaml")
    version = meta.text("problem_format_version", "legacy")
    legacy = version.startswith("legacy")
    if version not in VERSIONS:
        raise meta.unsupported("problem_format_version")
    meta.allow_only(KEYS, HARMLESS_KEYS)
    package.constants = _constants(meta.section("constants"))

    traits, limits = _traits(meta), meta.section("limits")
    limits.allow_only(LIMIT_KEYS, HOST_LIMIT_KEYS)
    judge = _output_validator(package, meta, traits, legacy)
    exported_as = ("special_compare", "special_run") if "interactive" in traits else ("special_compare",)
    ini = domjudge.read_ini(package, superseded=exported_as if judge else ())  # DOMjudge's names for `judge`
    seconds = limits.positive("time_limit") or domjudge.time_limit(package, ini)
    validators = _programs(package, "input_validators", "input_format_validators")
    data = DataReader(package, meta, traits, legacy, judge is not None, validators).problem()
    statements = statements_in(package, *(package.folder / name for name in STATEMENT_FOLDERS))

    problem = replace(
        data,
        title=_title(package, meta, statements) or ini.text("name") or package.name,
        titles=tuple(_titles(meta).items()),
        limits=Limits(
            cpu_seconds=seconds or STAND_IN_SECONDS,
            memory_mib=limits.mib("memory", DEFAULT_MEMORY_MIB),
            output_mib=limits.mib("output", Limits().output_mib),
        ),
        max_source_kib=limits.positive("code"),
        statements=statements,
        tags=_keywords(meta),
        interactor=judge if "interactive" in traits else None,
        max_passes=int(limits.positive("validation_passes") or 2) if "multi-pass" in traits else 1,
        answer_only="submit-answer" in traits,
        allowed_languages=tuple(
            ours for code in meta.words("languages") if code != "all" for ours in LANGUAGES.get(code, (code,))
        ),
        language_settings=_included_files(package),
        checker=None if "interactive" in traits else judge,
        custom_grader=_custom_grader(package, data),
        attachments=package.files(package.folder / "attachments"),
        validators=tuple(Checker(program, Protocol.KATTIS) for program in validators),
        solutions=kattis_solutions.read(
            package, data.tests, data.scoring if "scoring" in traits else None, legacy
        ),
        timing=_timing(limits, legacy, stated=seconds is not None),
    )
    if problem.answer_only:
        inputs = (File(Path(test.output_name).with_suffix(".in").name, test.input) for test in problem.tests)
        problem = replace(problem, attachments=(*problem.attachments, *inputs))
    return problem


def _traits(meta: Config) -> frozenset[str]:
    """The words of `type` and of the legacy `validation`."""
    traits: set[str] = set()
    for key in ("type", "validation"):
        if isinstance(meta.values.get(key), dict):  # an early draft of 2023-07
            words = {name for name, on in meta.values[key].items() if str(on).lower() == "true"} | {"custom"}
        else:
            words = {word.lower() for word in meta.words(key)}
        if not words.issubset(TRAITS):
            raise meta.invalid(key)
        traits |= words
    return frozenset(traits)


def _keywords(meta: Config) -> tuple[str, ...]:
    """A list, or text that is cut at commas if it has any, and else at blanks."""
    if isinstance(text := meta.values.get("keywords"), str) and "," in text:
        return tuple(filter(None, map(str.strip, text.split(","))))
    return meta.words("keywords")


def _constants(section: Config) -> dict[str, str]:
    constants = {}
    for name, value in section.values.items():
        variants = (
            section.section(name) if isinstance(value, dict) else Config(section.source, {"value": value})
        )
        constants[name] = variants.text("value")
        constants |= {f"{name}.{variant}": variants.text(variant) for variant in variants.values}
    return constants


def _timing(limits: Config, legacy: bool, stated: bool) -> Timing:
    multipliers = limits.section("time_multipliers")
    multipliers.allow_only(("ac_to_time_limit", "time_limit_to_tle"))
    factor = multipliers.positive("ac_to_time_limit") or limits.positive("time_multiplier")
    margin = multipliers.positive("time_limit_to_tle") or limits.positive("time_safety_margin")
    return Timing(
        stated=stated,
        factor=factor or (5.0 if legacy else 2.0),
        margin=margin or (2.0 if legacy else 1.5),
        step_seconds=limits.positive("time_resolution") or 1.0,
    )


def _programs(package: Package, *folders: str) -> list[Program]:
    paths = (path for folder in folders for path in package.entries(package.folder / folder))
    return [with_headers(package, path, program) for path in paths if (program := program_at(package, path))]


def _output_validator(package: Package, meta: Config, traits: frozenset[str], legacy: bool) -> Checker | None:
    whole = package.folder / "output_validator"
    if len(inside := package.entries(whole)) == 1 and inside[0].is_dir():  # as problemtools wants it
        whole = inside[0]
    programs = (
        [program] if (program := program_at(package, whole)) else _programs(package, "output_validators")
    )
    needed = bool(traits & {"custom", "interactive", "multi-pass"})
    if not programs and needed:
        raise Refused(
            "missing_checker",
            "{file} asks for an output validator. Add its source under output_validators/.",
            file=meta.source,
        )
    if not programs:
        return None
    if legacy and not needed and (package.folder / "problem.yaml").exists() and not program:
        raise Refused(
            "unasked_checker",
            "{file} does not ask for the output validator. Add `validation: custom`, or remove the validator.",
            file=meta.source,
        )
    if len(programs) > 1:
        raise Refused(
            "several_checkers",
            "{name} has several output validators ({names}). Keep one, or put their files in one folder.",
            name=package.name,
            names=", ".join(program.name for program in programs),
        )
    package.harmless(package.folder / "output_validators")  # what is no source, such as an old binary
    checker, limits = Checker(programs[0], Protocol.KATTIS), meta.section("limits")
    own = Limits(
        cpu_seconds=limits.positive("validation_time") or checker.limits.cpu_seconds,
        memory_mib=limits.mib("validation_memory", checker.limits.memory_mib),
        output_mib=limits.mib("validation_output", checker.limits.output_mib),
    )
    return replace(checker, limits=own)


def _custom_grader(package: Package, problem: Problem) -> Program | None:
    if not any(group.aggregation is Aggregation.CUSTOM for group in groups_in(problem.scoring)):
        return None
    programs = _programs(package, "graders")
    if len(programs) != 1:
        raise Refused(
            "missing_grader",
            "{name} asks for custom grading. Put exactly one program under graders/.",
            name=package.name,
        )
    return programs[0]


def _included_files(package: Package) -> tuple[LanguageSettings, ...]:
    settings = []
    for folder in package.entries(package.folder / "include"):
        files = tuple(package.file(path, str(path.relative_to(folder))) for path in package.walk(folder))
        sources = [file for file in files if is_source(file.name)]
        main = next((file.name for file in sources if Path(file.name).stem.lower() in MAIN_STEMS), "")
        forks = any(re.search(rb"\bfork\s*\(", file.path.read_bytes()) for file in sources)
        data = tuple(file for file in files if not is_code(file.name))  # the jury's code stays secret
        for language in LANGUAGES.get(folder.name, (folder.name,)):
            settings.append(
                LanguageSettings(language, files=files, run_files=data, main_file=main, forks=forks)
            )
    return tuple(settings)


def _titles(meta: Config) -> dict[str, str]:
    if not isinstance(meta.values.get("name"), dict):
        return {}
    names = meta.section("name")
    return {language: names.text(language) for language in names.values}


def _title(package: Package, meta: Config, statements: tuple[Statement, ...]) -> str:
    if isinstance(meta.values.get("name"), dict):
        titles = _titles(meta)
        return titles.get("en") or next(iter(titles.values()), "")
    if "name" in meta:
        return meta.text("name")
    headings = (heading_of(package, each) for each in statements if each.file.name.endswith(".tex"))
    return next(filter(None, headings), "")
