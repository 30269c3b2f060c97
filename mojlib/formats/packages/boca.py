"""BOCA's packages. Of their scripts only `compare/` is ever run, as a checker; the others are read."""

import math
import re
from dataclasses import replace
from pathlib import Path

from mojlib.formats.packages import accounting, flat
from mojlib.formats.packages.package import Package, natural_key
from mojlib.formats.packages.parts import STATEMENT_SUFFIXES, pass_fail, statement_at
from mojlib.formats.packages.settings import Config
from mojlib.grading.problem import (
    Checker,
    File,
    LanguageSettings,
    Limits,
    Problem,
    Program,
    Protocol,
    Statement,
    Test,
    Timing,
)
from mojlib.rules.refusal import Refused

LANGUAGES = {  # by the name of their scripts. The first that a package has gives the problem's limits
    **dict.fromkeys(("cpp", "cc"), ("cpp",)),
    "c": ("c",),
    "pas": ("pascal",),
    "java": ("java",),
    "kt": ("kotlin",),
    **dict.fromkeys(("py3", "py"), ("python", "pypy")),
    "rs": ("rust",),
    "go": ("go",),
}
LIMIT_LINES = ("seconds", "repetitions", "memory", "output")
STATEMENT_LANGUAGE = "pt"  # BOCA does not say

# A stock comparison accepts equal files, and otherwise only chooses between PE and WA.
STOCK_ACCEPTANCE = re.compile(r'diff -q "\$1" "\$2".*\nif \[ "\$\?" == "0" \]; then\n(echo .*\n)*exit 4\n')
STOCK_LINE = re.compile(r"(w?diff|echo|if \[) .*|fi|exit (4|5|6|43)|wd=`which wdiff`")
OUTSIDE_FILE = re.compile(r"(?<![\w.])\.\.?/\w|/bocajail|/var/www")

# Converters from Polygon, and rbx, carry a testlib checker, and any interactor, inside each compile script.
CHECKER_CALL = re.compile(r'checker\.exe"? "?\$3"? "?\$1"? "?\$2')
CARRYING_STEP = re.compile(
    r"""^read -r -d '' (?P<filled>\w+) <<"(?P<end>\w+)"\n(?P<content>.*?)\n(?P=end)$"""
    r'|^ *printf "%s" "\$\{(?P<written>\w+)\}" *> *(?P<name>[$\w.-]+) *$',
    re.M | re.S,
)
INTERACTOR_CALL = re.compile(r'interactor\.exe "stdin0" "stdout0"')
CHECKER_SOURCE, INTERACTOR_SOURCE = "checker.cpp", "interactor.cpp"
PLUMBING = ("pipe.c", "safeexec.c")  # our sandbox does their work
SCRIPTS_NAMES = {"$CHECKER_PATH": CHECKER_SOURCE, "$PIPE_PATH": "pipe.c", "$SAFEEXEC_PATH": "safeexec.c"}
NAMED_SOURCE = re.compile(r"(?<![\w$-])(?!Main\.)[\w-]+\.(?:c|cc|cpp|h|hpp|o|a|java|kt|py|pas)\b")
DIALOGUE = re.compile(r"interactor|mkfifo|coproc", re.IGNORECASE)


def read(package: Package) -> Problem:
    info = _info(package)
    problem = flat.described(package, _tests(package))
    names = [name for name in LANGUAGES if (package.folder / "limits" / name).exists()]
    if not names:
        raise package.missing(package.folder / "limits" / "cpp")
    interactors = {_interactor(package, name) for name in names}
    if len(interactors) > 1:
        raise package.unsupported(package.folder / "run")
    limits, language_settings = _limits(package, names)
    statements, attachments = _description(package, info.file_name("descfile"))
    return replace(
        problem,
        title=info.text("fullname") or info.text("basename") or problem.title,
        limits=limits,
        timing=Timing(),
        language_settings=language_settings,
        checker=_checker(package, names),
        interactor=interactors.pop(),
        scoring=pass_fail(test.name for test in problem.tests),
        statements=problem.statements or statements,
        attachments=attachments,
    )


def _info(package: Package) -> Config:
    """None of its keys bears on a verdict."""
    path = package.folder / "description" / "problem.info"
    rows = (line.partition("=") for line in package.lines(path))
    return Config(package.label(path), {key.strip(): value.strip().strip('"') for key, _, value in rows})


def _description(package: Package, name: str) -> tuple[tuple[Statement, ...], tuple[File, ...]]:
    """As a statement if it can be shown, and otherwise as a file for teams."""
    path = package.folder / "description" / name
    if not name:
        return (), ()
    if not path.is_file():
        package.leave_out(path)
        return (), ()
    if path.suffix.lower() in STATEMENT_SUFFIXES:
        return (statement_at(package, path, STATEMENT_LANGUAGE),), ()
    if path.suffix.lower() == ".txt":
        block = "".join(f"    {line}\n" for line in package.text(path).splitlines())
        return (Statement(File("statement.md", package.derive(block.encode())), STATEMENT_LANGUAGE),), ()
    return (), (package.file(path),)


def _tests(package: Package) -> tuple[Test, ...]:
    inputs = sorted(package.entries(package.folder / "input"), key=lambda path: natural_key(path.name))
    if link := next((path for path in inputs if path.suffix == ".link"), None):
        raise Refused(
            "link_escapes",
            "{file} names a file on the judge's machine. Put that file in its place, without the ending .link.",
            file=package.label(link),
        )
    return tuple(
        Test(path.name, package.path(path), package.path(package.folder / "output" / path.name))
        for path in inputs
    )


def _code(script: str) -> list[str]:
    return [line for line in map(str.strip, script.splitlines()) if line and not line.startswith("#")]


def _limits_in(package: Package, path: Path) -> Limits:
    """The time is for all repetitions together."""
    numbers = []
    for line in _code(package.text(path)):
        if re.fullmatch(r"exit( 0)?", line):
            break
        if not (echoed := re.fullmatch(r"""echo\s+["']?([\d.]+)["']?;?(\s+#.*)?""", line)):
            raise package.unsupported_line(path, line)
        numbers.append(echoed[1])
    stated = Config(package.label(path), dict(zip(LIMIT_LINES, numbers, strict=False)))
    seconds, repetitions, memory_mib, output_kib = map(stated.required_positive, LIMIT_LINES)
    return Limits(seconds / repetitions, math.ceil(memory_mib), math.ceil(output_kib / 1024))


def _limits(package: Package, names: list[str]) -> tuple[Limits, tuple[LanguageSettings, ...]]:
    by_language: dict[str, Limits] = {}
    for name in names:
        own = _limits_in(package, package.folder / "limits" / name)
        by_language |= {language: own for language in LANGUAGES[name] if language not in by_language}
    usual = next(iter(by_language.values()))
    settings = tuple(
        LanguageSettings(
            language,
            time_factor=own.cpu_seconds / usual.cpu_seconds,
            memory_mib=None if own.memory_mib == usual.memory_mib else own.memory_mib,
        )
        for language, own in by_language.items()
        if (own.cpu_seconds, own.memory_mib) != (usual.cpu_seconds, usual.memory_mib)
    )
    return replace(usual, output_mib=max(own.output_mib for own in by_language.values())), settings


def _interactor(package: Package, name: str) -> Checker | None:
    """Without one, the run script must give the program the test as its input, and pass on what that prints."""
    if not (path := package.folder / "run" / name).exists():
        return None
    code = _code(package.text(path))
    if any(map(INTERACTOR_CALL.search, code)):
        carried = _carried(package, package.folder / "compile" / name)
        if INTERACTOR_SOURCE in carried:
            return _jury(package, INTERACTOR_SOURCE, carried, Protocol.TESTLIB)
    plain = any("-istdin0" in line for line in code) and "cat stdout0" in code
    if not plain or any(map(DIALOGUE.search, code)):
        raise package.unsupported(path)
    return None


def _checker(package: Package, names: list[str]) -> Checker | None:
    """BOCA has one for each language, and a problem here has one for all."""
    paths = {_comparer(package, name): package.folder / "compare" / name for name in names}
    if len(paths) > 1:
        raise Refused(
            "several_checkers",
            "{files} compare outputs differently. Copy the right one over the others.",
            files=", ".join(map(package.label, paths.values())),
        )
    return next(iter(paths))


def _jury(package: Package, main: str, sources: dict[str, bytes], protocol: Protocol) -> Checker:
    """Its files are named by their content, so two that are made of the same sources are equal."""
    others = (name for name in sources if name not in (main, CHECKER_SOURCE, INTERACTOR_SOURCE, *PLUMBING))
    files = tuple(File(name, package.derive(sources[name])) for name in (main, *others))
    return Checker(Program(main, files), protocol)


def _comparer(package: Package, name: str) -> Checker | None:
    """How one language's outputs are judged. None for BOCA's stock comparison."""
    path, carried = package.folder / "compare" / name, _carried(package, package.folder / "compile" / name)
    if accounting.is_executable(package, path):
        return _jury(package, "compare", {"compare": package.path(path).read_bytes()}, Protocol.BOCA)
    text = package.text(path)
    lines = _code(text)
    code = "\n".join(lines) + "\n"
    if CHECKER_SOURCE in carried and CHECKER_CALL.search(code):
        return _jury(package, CHECKER_SOURCE, carried, Protocol.TESTLIB)
    if STOCK_ACCEPTANCE.search(code) and lines.count("exit 4") == 1 and all(map(STOCK_LINE.fullmatch, lines)):
        return None
    if line := next(filter(OUTSIDE_FILE.search, lines), None):
        raise package.unsupported_line(path, line)
    return _jury(package, "compare", {"compare": text.encode()}, Protocol.BOCA)


def _carried(package: Package, path: Path) -> dict[str, bytes]:
    """The checker's files inside a compile script. It may name no other source, such as a grader."""
    text = package.text(path).replace("\r\n", "\n") if path.exists() else ""
    contents, files = dict[str, str](), dict[str, bytes]()
    for step in CARRYING_STEP.finditer(text):  # a variable may serve twice
        if step["filled"]:
            contents[step["filled"]] = step["content"]
        elif step["written"] in contents:
            files[SCRIPTS_NAMES.get(step["name"], step["name"])] = contents[step["written"]].encode()
    known = files if CHECKER_SOURCE in files else {}
    for line in _code(CARRYING_STEP.sub(lambda step: step["name"] or "", text)):
        if any(name not in known for name in NAMED_SOURCE.findall(line)):
            raise package.unsupported_line(path, line)
    return known
