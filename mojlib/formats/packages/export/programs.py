"""The jury's programs, as a Kattis package holds them. One with another protocol gets `build` and `run` scripts."""

import shlex
from collections.abc import Iterator
from pathlib import Path, PurePath

from mojlib.formats.packages.export.contents import Contents, plain_name, under
from mojlib.formats.packages.kattis.solutions import RTE, TLE, WA
from mojlib.formats.packages.parts import MAIN_STEMS, SCRIPT_NAMES
from mojlib.grading.languages.definitions import LANGUAGES, find_language
from mojlib.grading.problem import (
    Checker,
    Comparison,
    LanguageSettings,
    Mode,
    Problem,
    Program,
    Protocol,
    Solution,
    Test,
)

SCRIPTS = Path(__file__).with_name("scripts")
KATTIS_LANGUAGES = {
    **{name: name for name in ("c", "cpp", "java", "kotlin", "pascal", "rust", "go")},
    **dict.fromkeys(("python", "pypy"), "python3"),
}
COMPILERS = {"c": "gcc -O2 -std=gnu17", "cpp": "g++ -O2 -std=gnu++20"}
HERE = '"$(dirname "$0")"'
DEFAULT_VALIDATOR_MODES = (Mode.TOKENS, Mode.SPACED_TOKENS)
FOLDERS = {"wrong_answer": WA, "time_limit_exceeded": TLE, "run_time_error": RTE}
UNVERIFIED = "other_submissions"


def is_includable(settings: LanguageSettings) -> bool:
    """Kattis keeps a submission's own name, and starts the file that is called main. C and C++ need neither."""
    starts = not settings.main_file or PurePath(settings.main_file).stem.lower() in MAIN_STEMS
    return settings.language in COMPILERS or (starts and not settings.source_name)


def languages(problem: Problem) -> dict[str, LanguageSettings]:
    """Those that the package will allow, by Kattis's names."""
    allowed = (id for id in problem.allowed_languages or KATTIS_LANGUAGES if id in KATTIS_LANGUAGES)
    settings = {KATTIS_LANGUAGES[id]: problem.settings_for(id) for id in allowed}
    return {name: one for name, one in settings.items() if is_includable(one)}


def included(problem: Problem) -> Contents:
    return {
        f"include/{language}/{file.name}": file.path
        for language, settings in languages(problem).items()
        for file in (*settings.files, *settings.run_files)
    }


def as_it_is(program: Program) -> Contents:
    """In a folder of its own. Kattis would take a `run` script with no `build` for a source."""
    files: Contents = {file.name: file.path for file in program.files}
    return {"build": _script()} | files if "run" in files else files


def _language_of(program: Program) -> str:
    language = find_language(program.files[0].name)
    return language.id if language else ""


def can_be_wrapped(program: Program) -> bool:
    name = program.files[0].name
    return _language_of(program) in (*COMPILERS, "python") or PurePath(name).suffix in ("", ".sh")


def _script(*lines: str) -> bytes:
    return "\n".join(("#!/bin/bash", *lines, "")).encode()


def _wrapped(by_folder: dict[str, Program], *run: str) -> Contents:
    """After `build`, each is the executable `start` in its folder."""
    contents, steps = Contents(), []
    for folder, program in by_folder.items():
        main, language = program.files[0], _language_of(program)
        contents |= under(folder, {file.name: file.path for file in program.files})
        if language in COMPILERS:
            suffixes = LANGUAGES[language].extensions
            sources = (f"./{file.name}" for file in program.files if PurePath(file.name).suffix in suffixes)
            arguments = shlex.join((*program.flags, "-I.", "-o", "start", *sources, "-lm"))
            steps.append(f"(cd {folder}; {COMPILERS[language]} {arguments})")
            continue
        if main.name in SCRIPT_NAMES and f"{folder}/build" in contents:
            steps.append(f"(cd {folder}; ./build)")
        by_itself = main.path.read_bytes().startswith((b"\x7fELF", b"#!")) and not main.name.endswith(".sh")
        interpreter = "python3 " if language else "" if by_itself else "bash "
        name = shlex.quote("run" if main.name in SCRIPT_NAMES else main.name)
        contents[f"{folder}/start"] = _script(f'exec {interpreter}{HERE}/{name} "$@"')
    return contents | {"build": _script("set -e", *steps), "run": _script(*run)}


def _needs_script(comparison: Comparison) -> bool:
    return comparison.mode not in DEFAULT_VALIDATOR_MODES or comparison.first_line_only


def is_adapted(problem: Problem) -> bool:
    return any(one and one.protocol is not Protocol.KATTIS for one in (problem.interactor, problem.checker))


def output_validator(problem: Problem) -> Contents:
    """The specification takes the whole folder for the program, and problemtools each thing in it. This suits both."""
    files = _output_validator(problem)
    if len(files) < 2:
        return files
    relays = {"build": _script("cd validator && ./build"), "run": _script(f'exec {HERE}/validator/run "$@"')}
    return under("validator", files) | (relays if "build" in files else {})


def _output_validator(problem: Problem) -> Contents:
    """Nothing, if the default one will do."""
    judges = {
        role: judge
        for role, judge in (("interactor", problem.interactor), ("checker", problem.checker))
        if judge
    }
    if is_adapted(problem):
        protocols = " ".join(
            judges[role].protocol if role in judges else "-" for role in ("interactor", "checker")
        )
        run = f'exec python3 {HERE}/adapter.py {protocols} "$@"'
        wrapped = _wrapped({role: judge.program for role, judge in judges.items()}, run)
        return wrapped | {"adapter.py": SCRIPTS / "adapter.py"}
    if judges:
        return as_it_is(next(iter(judges.values())).program)
    scripted = any(_needs_script(problem.comparison_for(test)) for test in problem.tests)
    return {"compare.py": SCRIPTS / "compare.py"} if scripted else {}


def comparison_flags(comparison: Comparison) -> Iterator[str]:
    """The default validator's, and those that `compare.py` adds to them."""
    if comparison.mode is Mode.SPACED_TOKENS:
        yield "space_change_sensitive"
    elif comparison.mode is not Mode.TOKENS:
        yield from ("mode", comparison.mode)
    if comparison.first_line_only:
        yield "first_line_only"
    if comparison.case_sensitive:
        yield "case_sensitive"
    if comparison.absolute_tolerance is not None:
        yield from ("float_absolute_tolerance", repr(comparison.absolute_tolerance))
    if comparison.relative_tolerance is not None:
        yield from ("float_relative_tolerance", repr(comparison.relative_tolerance))


def exported_validators(problem: Problem) -> dict[int, Checker]:
    """By their places in the problem. Kattis gives all of them the same flags, which only a wrapper can sort out."""
    validators = dict(enumerate(problem.validators))
    if all(one.protocol is Protocol.KATTIS for one in validators.values()):
        return {
            index: one
            for index, one in validators.items()
            if all(
                test.arguments_for_validator(index) == test.arguments_for_validator(0)
                for test in problem.tests
            )
        }
    return {
        index: one
        for index, one in validators.items()
        if one.protocol is not Protocol.KATTIS and can_be_wrapped(one.program)
    }


def validator_flags(test: Test, validators: dict[int, Checker]) -> Iterator[str]:
    for index, validator in validators.items():
        arguments = test.arguments_for_validator(index)
        if validator.protocol is Protocol.KATTIS:
            yield from arguments or ()
            return
        yield from [f"skip:{index}"] if arguments is None else (f"{index}:{word}" for word in arguments)


def input_validators(problem: Problem) -> Contents:
    contents = Contents()
    for index, validator in exported_validators(problem).items():
        main = validator.program.files[0]
        name = f"{index}-{plain_name(PurePath(validator.program.name).stem)}"
        if main.name.endswith((".ctd", ".viva")):
            contents[f"{name}{PurePath(main.name).suffix}"] = main.path
        elif validator.protocol is Protocol.KATTIS:
            contents |= under(name, as_it_is(validator.program))
        else:
            run = (
                "for flag; do",
                f'  case $flag in skip:{index}) exit 42;; {index}:*) own+=("${{flag#*:}}");; esac',
                "done",
                f'{HERE}/validator/start "${{own[@]}}" && exit 42 || exit 43',
            )
            contents |= under(name, _wrapped({"validator": validator.program}, *run))
    return contents or {
        "any_input.py": b"# The problem came with no input validator.\nraise SystemExit(42)\n"
    }


def exported_solutions(problem: Problem) -> list[Solution]:
    allowed = languages(problem)
    return [one for one in problem.solutions if KATTIS_LANGUAGES.get(_language_of(one.program)) in allowed]


def _folder_for(solution: Solution, scored: bool) -> str:
    """In a scored problem, Kattis accepts whatever earns points, which a label of "wrong" does not rule out."""
    if solution.is_correct:
        return "submissions/accepted"
    if scored:
        partial = any(claim.partial for claim in solution.claims)
        return "submissions/partially_accepted" if partial else UNVERIFIED
    required = {verdict for claim in solution.claims for verdict in claim.required}
    fitting = (name for name, verdicts in FOLDERS.items() if required and required <= set(verdicts))
    return next((f"submissions/{name}" for name in fitting), UNVERIFIED)


def submissions(problem: Problem, scored: bool) -> Contents:
    contents, taken = Contents(), set[str]()
    for solution in problem.solutions:
        exported = solution in exported_solutions(problem)
        folder = _folder_for(solution, scored) if exported else UNVERIFIED
        main, *others = solution.program.files
        name = plain_name(PurePath(main.name).name)
        own_folder = plain_name(PurePath(solution.program.name).stem, taken)
        if others or f"{folder}/{name}" in contents:
            taken.add(own_folder)
            contents |= under(f"{folder}/{own_folder}", as_it_is(solution.program))
        else:
            contents[f"{folder}/{name}"] = main.path
    return contents
