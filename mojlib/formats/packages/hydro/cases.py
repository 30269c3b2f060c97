"""Hydro's subtasks: as `config.yaml` lists them, or as the names of the files imply."""

import math
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from mojlib.formats.packages import pairs
from mojlib.formats.packages.package import natural_key
from mojlib.formats.packages.parts import FULL_MARKS
from mojlib.formats.packages.settings import Config
from mojlib.formats.packages.subtasks import DataFolder, Subtask, shared_out
from mojlib.grading.problem import Aggregation, Test
from mojlib.rules.refusal import Refused

SUBTASK_KEYS = ("id", "type", "score", "if", "time", "memory", "cases")
CASE_KEYS = ("id", "input", "output", "score", "time", "memory")
AGGREGATIONS = {"min": Aggregation.MIN, "max": Aggregation.MAX, "sum": Aggregation.SUM}
AMOUNT = re.compile(r"(\d{1,12}(?:\.\d{0,12})?) ?([a-z]*)")
SECONDS = {"s": 1, "ms": 1e-3, "m": 1e-3, "us": 1e-6, "u": 1e-6}
MIB = {"": 1, "k": 1 / 1024, "kb": 1 / 1024, "m": 1, "mb": 1, "g": 1024, "gb": 1024}
SHOWN_FOLDERS = ("additional_file", "attachments", "down", "download")  # for the teams
NUMBERED_INPUT = re.compile(r"(.*?(?:(\d+)[-_])?\d+|\d+[-_].*)\.(in|txt|in\.txt)", re.IGNORECASE)
NUMBERED_ENDING = re.compile(r"(\D*)\.in(\d+)", re.IGNORECASE)


def read(data: DataFolder, config: Config) -> list[Subtask]:
    rows = config.sections("subtasks")
    if config.sections("cases"):
        rows = [Config(config.source, {"type": "sum", "cases": config.values["cases"]})]
    elif not any(row.sections("cases") for row in rows):
        rows = _implied(data, config, rows)
    if all("id" in row for row in rows):
        rows.sort(key=lambda row: natural_key(row.text("id")))
    names = [row.text("id", str(number)) for number, row in enumerate(rows, 1)]
    if len(set(names)) < len(names):
        raise Config(config.source, {"id": names}).invalid("id")
    worth = shared_out(FULL_MARKS, [row.points("score") or None for row in rows])

    subtasks = []
    for name, row, points in zip(names, rows, worth, strict=True):
        row.allow_only(SUBTASK_KEYS)
        if not (cases := row.sections("cases")):
            raise row.invalid("cases")
        aggregation = row.choice("type", AGGREGATIONS, "min")
        stated = [case.points("score") or None for case in cases]
        if aggregation is Aggregation.SUM:
            shares = shared_out(points, stated)
        elif aggregation is Aggregation.MIN:
            shares = [min(own or points, points) for own in stated]
        else:
            shares = [own or points for own in stated]
        tests = (
            replace(_test(data, number, case, row, config), points=share)
            for number, (case, share) in enumerate(zip(cases, shares, strict=True), 1)
        )
        subtasks.append(Subtask(name, tuple(tests), aggregation, requires=row.words("if")))
    return subtasks


def _test(data: DataFolder, number: int, case: Config, subtask: Config, config: Config) -> Test:
    case.allow_only(CASE_KEYS)
    input, answer = case.text("input"), case.text("output")
    time, memory = (
        next((one for one in (case, subtask) if key in one), config) for key in ("time", "memory")
    )
    bare_seconds = 1 if "." in time.text("time") else 1e-3  # as Hydro reads a number in quotes
    pattern = config.file_name("filename") if config.text("type") == "submit_answer" else ""
    return replace(
        data.test(Path(input or answer).stem or str(number), input, answer),
        cpu_seconds=round(_amount(time, "time", SECONDS | {"": bare_seconds}, default="1s"), 6),
        memory_mib=math.ceil(_amount(memory, "memory", MIB, default="256m")),
        output_name=pattern and pattern.replace("#", case.text("id", str(number))),
        whole_points=True,
    )


def _amount(settings: Config, key: str, units: dict[str, float], default: str) -> float:
    found = AMOUNT.fullmatch(settings.text(key, default).lower())
    if not found or found[2] not in units or not float(found[1]):
        raise settings.invalid(key)
    return float(found[1]) * units[found[2]]


def _implied(data: DataFolder, config: Config, described: list[Config]) -> list[Config]:
    """`a2_5.in` is in subtask 2, which scores its worst test. Other numbered inputs add up in subtask 1."""
    rows: dict[str, dict[str, Any]] = {
        row.text("id", str(number)): {**row.values, "cases": []} for number, row in enumerate(described, 1)
    }
    names = {path.name.casefold(): path.name for path in data.package.entries(data.folder)}
    for name in sorted(names.values(), key=natural_key):
        spellings, subtask = _answers_of(name)
        answer = next((names[one] for one in spellings if one in names and one != name.casefold()), None)
        if not answer and not (spellings and name.lower().endswith(".in")):
            continue
        if not answer and config.text("type") != "interactive":
            raise data.package.missing_answer(data.folder / name)
        row = rows.setdefault(str(int(subtask or 1)), {"type": "min" if subtask else "sum", "cases": []})
        row["cases"].append({"input": name, "output": answer})
    _refuse_lost_tests(data, {case["input"] for row in rows.values() for case in row["cases"]})
    return [Config(config.source, {**row, "id": key}) for key, row in rows.items()]


def _refuse_lost_tests(data: DataFolder, taken: set[str]) -> None:
    """No list says that the author meant to leave these out, but Hydro would."""
    for path in data.package.walk(data.folder):
        name = str(path.relative_to(data.folder))
        is_test = path.suffix.lower() == ".in" and path.parent.name not in SHOWN_FOLDERS
        if is_test and name not in taken and not pairs.SAMPLE_NAME.match(name):
            raise Refused(
                "unlisted_test",
                "Hydro would not run {file}. Give it a number and put it beside the other tests, "
                "list the cases in config.yaml, or remove it.",
                file=data.package.label(path),
            )


def _answers_of(name: str) -> tuple[list[str], str | None]:
    """The names that an input's answer may have, in lower case, and its subtask if its name gives one."""
    if found := NUMBERED_INPUT.fullmatch(name.casefold()):
        stems = (found[1], found[1].replace("input", "output"))
        endings = ("out", "out.txt", "ans", "ans.txt")
        by_stem = [f"{stems[1]}.txt"] if "input" in found[1] else []
        return [f"{stem}.{ending}" for ending in endings for stem in stems] + by_stem, found[2]
    if found := NUMBERED_ENDING.fullmatch(name.casefold()):
        return [f"{found[1]}.{ending}{found[2]}" for ending in ("ou", "out")], None
    return [], None
