"""SYZOJ's data, described by `data.yml`. The limits are kept on its site, and not in the file."""

from dataclasses import replace
from pathlib import Path

from mojlib.formats.packages import flat, loose
from mojlib.formats.packages.layouts import syzoj_config
from mojlib.formats.packages.package import Package
from mojlib.formats.packages.parts import languages_named
from mojlib.formats.packages.settings import Config
from mojlib.formats.packages.subtasks import DataFolder, Subtask, scored_by, tests_of
from mojlib.grading.problem import (
    Aggregation,
    Checker,
    Comparison,
    File,
    LanguageSettings,
    Mode,
    Problem,
    Protocol,
)

KEYS = ("subtasks", "inputFile", "outputFile", "userOutput", "specialJudge", "interactor", "extraSourceFiles")
HARMLESS_KEYS = ("fullScore",)  # its judge never reads it
AGGREGATIONS = {"sum": Aggregation.SUM, "min": Aggregation.MIN, "mul": Aggregation.PRODUCT}
COMPILED_SUFFIXES = (".c", ".cc", ".cpp")  # SYZOJ only lets these be included, and we would compile them


def read(package: Package) -> Problem:
    path = syzoj_config(package.folder)
    assert path
    config, data = package.yaml(path), DataFolder(package, path.parent)
    config.allow_only(KEYS, HARMLESS_KEYS)
    rows = enumerate(config.sections("subtasks"), 1)
    subtasks = [_subtask(data, config, str(number), row) for number, row in rows]
    interactor = _jury(data, config, "interactor")
    checker = None if interactor else _jury(data, config, "specialJudge")
    if not checker and not interactor:
        loose.refuse_unnamed_checker(package, package.entries(data.folder), config.source)
        if "outputFile" not in config:
            raise config.invalid("outputFile")
    data.note_unlisted()
    return replace(
        scored_by(flat.described(package, tests_of(subtasks)), subtasks, config.source),
        comparison=Comparison(Mode.FILLED_LINES),
        checker=checker,
        interactor=interactor,
        answer_only="userOutput" in config,
        language_settings=_extra_sources(data, config),
    )


def _subtask(data: DataFolder, config: Config, name: str, row: Config) -> Subtask:
    row.allow_only(("score", "type", "cases"))
    points, cases = row.points("score"), row.words("cases")
    if points is None or not cases:
        raise row.invalid("score" if points is None else "cases")
    aggregation = row.choice("type", AGGREGATIONS)
    each = points / len(cases) if aggregation is Aggregation.SUM else points
    tests = []
    for case in cases:
        input, answer, handed_in = (
            config.text(key).replace("#", case, 1) for key in ("inputFile", "outputFile", "userOutput")
        )
        tests.append(replace(data.test(case, input, answer), points=each, output_name=handed_in))
    return Subtask(name, tuple(tests), aggregation, points)


def _jury(data: DataFolder, config: Config, key: str) -> Checker | None:
    if key not in config:
        return None
    program = config.section(key)
    program.allow_only(("language", "fileName"))
    jury = loose.testlib_or_syzoj(data.package, data.locate(program.text("fileName", "?")))
    if jury.protocol is Protocol.SYZOJ:
        return jury
    return replace(jury, protocol=Protocol.HYDRO)  # which takes a share or a percentage


def _extra_sources(data: DataFolder, config: Config) -> tuple[LanguageSettings, ...]:
    files: dict[str, dict[str, File]] = {}  # by language and name: each dialect of C++ lists them again
    for row in config.sections("extraSourceFiles"):
        row.allow_only(("language", "files"))
        for file in row.sections("files"):
            file.allow_only(("name", "dest"))
            name = file.file_name("dest")
            if not name or Path(name).suffix in COMPILED_SUFFIXES:
                raise file.unsupported("dest")
            for language in languages_named(row.text("language")):
                files.setdefault(language, {})[name] = data.package.file(data.locate(file.text("name")), name)
    return tuple(LanguageSettings(language, files=tuple(own.values())) for language, own in files.items())
