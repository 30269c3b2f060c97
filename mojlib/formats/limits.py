"""The most that a package may hold or ask for, whatever its format."""

from pathlib import Path

from mojlib.grading.problem import Problem
from mojlib.rules.refusal import Refused

MIN_SECONDS, MAX_SECONDS = 0.001, 3600
MAX_MIB = 1 << 20
MAX_TEST_MIB = 1024
MAX_SOURCE_MIB = 64
MAX_TEXT_MIB = 4  # statements, YAML and XML
MAX_LINES_MIB = 0.25  # files of `key=value` lines
MAX_FOLDERS = 5000  # in one package, with links followed
MAX_FOLDER_DEPTH = 50


def check_limits(problem: Problem) -> None:
    languages = ("", *(settings.language for settings in problem.language_settings))
    unlike_tests = {(test.cpu_seconds, test.memory_mib): test for test in problem.tests}.values()
    for limits in (problem.limits_for(language, test) for language in languages for test in unlike_tests):
        if (
            not MIN_SECONDS <= limits.cpu_seconds <= MAX_SECONDS
            or max(limits.memory_mib, limits.output_mib) > MAX_MIB
        ):
            raise Refused(
                "bad_limits",
                "The limits of {name} come to {seconds:g} s, {memory} MiB of memory and {output} MiB of output. "
                "Check their units.",
                name=problem.name,
                seconds=limits.cpu_seconds,
                memory=limits.memory_mib,
                output=limits.output_mib,
            )
    for path in dict.fromkeys(path for test in problem.tests for path in (test.input, test.answer)):
        if path.exists():
            check_size(path, f"{path.parent.name}/{path.name}", MAX_TEST_MIB)


def check_size(path: Path, label: str, most_mib: int) -> None:
    if path.stat().st_size > most_mib << 20:
        raise file_too_large(label, most_mib)


def too_deep(path: object) -> Refused:
    return Refused(
        "too_deep",
        "{path} has folders more than {levels} levels deep. Remove them.",
        path=path,
        levels=MAX_FOLDER_DEPTH,
    )


def file_too_large(file: str, mib: float) -> Refused:
    return Refused(
        "file_too_large",
        "{file} is above {mib} MiB, too large for its kind. Check that it is the right file.",
        file=file,
        mib=mib,
    )
