"""The `scripts/` folder of a MOJ package. A `compile.sh` is parsed and never run."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from mojlib.formats.packages import testlib
from mojlib.formats.packages.package import Package, is_source
from mojlib.grading.problem import Checker, File, LanguageSettings, Protocol
from mojlib.i18n import _
from mojlib.rules.refusal import Refused

LANGUAGES = {
    "default": ("*",),
    "c": ("c",),
    "cpp": ("cpp",),
    "java": ("java",),
    "pas": ("pascal",),
    "rs": ("rust",),
    "kt": ("kotlin",),
    "go": ("go",),
    "py3": ("python", "pypy"),
    "py": ("python", "pypy"),
}
DRIVER = re.compile(  # as in the shell, the end of the script also ends a here-document
    r"^[ \t]*cat[ \t]*(?:>[ \t]*(\S+)[ \t]*)?<<[ \t]*['\"](\w+)['\"][^\n]*\n(.*?)(?:^\2$|\Z)",
    re.DOTALL | re.MULTILINE,
)
PYTHON_DRIVER = "__judge_run.py"
LOADS_SUBMISSION = """\
import pathlib as __pathlib
for __path in sorted(__pathlib.Path(__file__).parent.glob("*.py*")):
    if __path.suffix != ".pyc" and not __path.name.startswith("__"):
        exec(compile(__path.read_bytes(), __path.name, "exec"))
"""


@dataclass(frozen=True)
class Scripts:
    interactor: Checker | None
    checker: Checker | None
    validator: Checker | None
    drivers: dict[str, LanguageSettings]


def read_scripts(package: Package) -> Scripts:
    scripts = {path.name: path for path in package.entries(package.folder / "scripts")}
    interactor = _script(
        package, scripts, Protocol.MOJ, "arbitro.cpp", "arbitro.cc", "arbitro.py", "arbitro.sh"
    )
    checker = _script(package, scripts, Protocol.TESTLIB, "checker.cpp")
    if "compare.sh" in scripts and not _only_points_to_mojtools(package, scripts["compare.sh"]):
        if interactor:
            package.leave_out(scripts["compare.sh"])
        else:
            checker = _script(package, scripts, Protocol.MOJ, "compare.sh")
    if "summary.sh" in scripts:
        package.leave_out(scripts["summary.sh"])
    validator = _script(package, scripts, Protocol.TESTLIB, "validator.cpp", needed=False)
    drivers = {} if interactor else _drivers(package, scripts)
    return Scripts(interactor, None if interactor else checker, validator, drivers)


def _only_points_to_mojtools(package: Package, script: Path) -> bool:
    return "MOJTOOLS_DIR" in package.text(script)


def _script(
    package: Package, scripts: dict[str, Path], protocol: Protocol, *names: str, needed: bool = True
) -> Checker | None:
    path = next((scripts[name] for name in names if name in scripts), None)
    try:
        return Checker(testlib.program(package, path), protocol) if path else None
    except Refused as refusal:
        if needed or refusal.code != "missing_testlib":
            raise
        package.note(refusal.sentence(_))
        return None


def _drivers(package: Package, scripts: dict[str, Path]) -> dict[str, LanguageSettings]:
    """Where teams submit a function, `compile.sh` holds the jury's main program as a here-document."""
    drivers: dict[str, LanguageSettings] = {}
    for code, folder in scripts.items():
        for path in package.entries(folder):
            found = _driver(package, path) if path.name == "compile.sh" and code in LANGUAGES else None
            if found:
                drivers |= {language: replace(found, language=language) for language in LANGUAGES[code]}
                sentence = _("Of {file}, only the jury's main program is used.")
                package.note(sentence.format(file=package.label(path)))
            else:
                package.leave_out(path)
    return drivers


def _driver(package: Package, path: Path) -> LanguageSettings | None:
    script, code = package.text(path).replace("\r\n", "\n"), path.parent.name
    documents = [(Path(name).name, body) for name, _mark, body in DRIVER.findall(script)]
    appended_to_submission = len(documents) == 1 and not documents[0][0]
    if code in ("py", "py3") and appended_to_submission:
        files = [File(PYTHON_DRIVER, package.derive((LOADS_SUBMISSION + documents[0][1]).encode()))]
    elif code in ("c", "cpp", "java"):
        sources = [(name, body) for name, body in documents if is_source(name) or name.endswith(".h")]
        files = [File(name, package.derive(body.encode())) for name, body in sources]
    else:
        return None
    main = next(
        (
            file.name
            for file in files
            if file.name == PYTHON_DRIVER or f"BIN={Path(file.name).stem}.class" in script
        ),
        "",
    )
    return LanguageSettings(code, files=tuple(files), main_file=main) if files else None
