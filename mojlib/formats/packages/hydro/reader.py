"""A problem from Hydro's `problem.yaml` and `config.yaml`."""

import math
import re
from dataclasses import replace
from pathlib import Path

from mojlib.formats.packages import flat, loose, testlib
from mojlib.formats.packages.hydro import cases, statements
from mojlib.formats.packages.layouts import hydro_config
from mojlib.formats.packages.package import Package
from mojlib.formats.packages.parts import languages_named
from mojlib.formats.packages.settings import Config
from mojlib.formats.packages.subtasks import DataFolder, scored_by, tests_of
from mojlib.grading.problem import Checker, Comparison, File, LanguageSettings, Mode, Problem, Protocol

KEYS = (
    *("type", "subType", "time", "memory", "filename", "cases", "subtasks", "langs"),
    *("checker_type", "checker", "interactor", "validator", "user_extra_files", "judge_extra_files"),
    *("time_limit_rate", "memory_limit_rate"),
)
HARMLESS_KEYS = ("detail", "score")  # what teams are shown, and what its judge no longer reads
TYPES = ("default", "interactive", "submit_answer")
COMPARISONS = {"default": Comparison(), "strict": Comparison(Mode.STRICT_LINES)}
PROTOCOLS = {
    "testlib": Protocol.HYDRO,
    "lemon": Protocol.LEMON,
    "hustoj": Protocol.HUSTOJ,
    "qduoj": Protocol.QDUOJ,
    "kattis": Protocol.KATTIS,
    "syzoj": Protocol.SYZOJ,
}
INCLUDED_SUFFIXES = (".h", ".hpp", ".py")  # extra files that are needed to compile, and are not compiled
REPLACES_A_STEP = re.compile(r"(compile|execute)\.sh|.*\.(c|cc|cpp|java|pas)")
BEYOND_TESTLIB = re.compile(rb'"\s*(status|score)\(|"user_code"|"nextpass\.in"|getenv\("HYDRO_')


def read(package: Package) -> Problem:
    path = hydro_config(package.folder) or package.folder / "testdata" / "config.yaml"
    config, data = package.yaml(path), DataFolder(package, path.parent)
    about = package.yaml(package.folder / "problem.yaml")
    _check_settings(data, config, about)
    subtasks = cases.read(data, config)
    problem = scored_by(flat.described(package, tests_of(subtasks)), subtasks, config.source)
    data.note_unlisted()

    kind = config.text("type", "default")
    name = config.file_name("filename") if kind == "default" else ""
    attachments = package.files(package.folder / "additional_file")
    validator = _program_name(config, "validator")
    problem = replace(
        problem,
        statements=statements.read(package, problem.statements, about, attachments),
        attachments=attachments,
        input_file=name and f"{name}.in",
        output_file=name and f"{name}.out",
        answer_only=kind == "submit_answer",
        allowed_languages=_allowed_languages(config),
        validators=testlib.validators(package, data.locate(validator)) if validator else (),
    )
    if kind == "interactive":
        problem = replace(problem, interactor=_jury(data, config, "interactor", Protocol.HYDRO))
    else:
        problem = _with_checker(problem, data, config)
    return _with_languages(problem, data, config)


def _check_settings(data: DataFolder, config: Config, about: Config) -> None:
    kind = config.text("type", "default")
    names_outputs = config.text("subType") == "multi" and "#" in config.text("filename")
    if kind not in TYPES or (kind == "submit_answer" and not names_outputs):
        raise config.unsupported("type")
    config.allow_only(KEYS, HARMLESS_KEYS)
    if "limits" in about:
        raise about.unsupported("limits")
    if not config.values and (data.folder / "config.ini").exists():
        raise data.package.unsupported(data.folder / "config.ini")


def _program_name(config: Config, key: str) -> str:
    """A file's name, or `{file, lang}`."""
    return config.section(key).text("file") if isinstance(config.values.get(key), dict) else config.text(key)


def _with_checker(problem: Problem, data: DataFolder, config: Config) -> Problem:
    kind, name = config.text("checker_type", "default"), _program_name(config, "checker")
    if "checker_type" not in config:
        paths = [data.locate(name)] if name else data.package.entries(data.folder)
        loose.refuse_unnamed_checker(data.package, paths, f"checker_type ({config.source})")
    if kind in COMPARISONS:
        return replace(problem, comparison=COMPARISONS[kind])
    if kind == "testlib" and name and "." not in name:
        if name not in testlib.STANDARD_CHECKERS:
            raise testlib.unknown_standard_checker(config, "checker")
        return replace(problem, comparison=testlib.STANDARD_CHECKERS[name])
    return replace(problem, checker=_jury(data, config, "checker", config.choice("checker_type", PROTOCOLS)))


def _jury(data: DataFolder, config: Config, key: str, protocol: Protocol) -> Checker:
    if not (name := _program_name(config, key)):
        raise config.invalid(key)
    package, path = data.package, data.locate(name)
    if BEYOND_TESTLIB.search(package.peek(path)):
        raise package.unsupported(path)
    is_syzoj = protocol is Protocol.SYZOJ
    program = loose.testlib_or_syzoj(package, path).program if is_syzoj else testlib.program(package, path)
    files = {file.name: file for file in program.files}
    for extra in _extra_files(data, config, "judge_extra_files"):
        if extra.name not in files and Path(extra.name).suffix not in INCLUDED_SUFFIXES:
            raise config.unsupported("judge_extra_files")
        files.setdefault(extra.name, extra)
    return Checker(replace(program, files=tuple(files.values())), protocol)


def _extra_files(data: DataFolder, config: Config, key: str) -> tuple[File, ...]:
    return tuple(data.package.file(data.locate(name)) for name in config.words(key))


def _allowed_languages(config: Config) -> tuple[str, ...]:
    allowed = tuple(dict.fromkeys(one for name in config.words("langs") for one in languages_named(name)))
    if config.words("langs") and not allowed:
        raise config.unsupported("langs")
    return allowed


def _rates(config: Config, key: str) -> dict[str, float]:
    """By language. Of the rates for its dialects, the highest."""
    section = config.section(key)
    rates = sorted((section.positive(name) or 1.0, name) for name in section.values)
    return {language: rate for rate, name in rates for language in languages_named(name)}


def _with_languages(problem: Problem, data: DataFolder, config: Config) -> Problem:
    extras = _extra_files(data, config, "user_extra_files")
    if any(REPLACES_A_STEP.fullmatch(file.name) for file in extras):
        raise config.unsupported("user_extra_files")
    included = tuple(file for file in extras if Path(file.name).suffix in INCLUDED_SUFFIXES)
    to_read = tuple(file for file in extras if file not in included)
    time, memory = _rates(config, "time_limit_rate"), _rates(config, "memory_limit_rate")
    if memory and any(test.memory_mib for test in problem.tests):
        raise config.unsupported("memory_limit_rate")
    memory_mib = {language: math.ceil(rate * problem.limits.memory_mib) for language, rate in memory.items()}
    settings = (
        LanguageSettings(
            language,
            time_factor=time.get(language, 1.0),
            memory_mib=memory_mib.get(language),
            files=included,
        )
        for language in (*(time | memory), *(["*"] if included else []))
    )
    tests = tuple(replace(test, files=to_read) for test in problem.tests)
    return replace(problem, tests=tests, language_settings=tuple(settings))
