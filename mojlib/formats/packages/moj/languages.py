"""The `scripts/LANG/` folders of a MOJ package, whose shell scripts are parsed and never run.

A script may bring the jury's main program and compiler flags. One that does more, such as banning a function,
cannot be followed.
"""

import re
from dataclasses import replace
from pathlib import Path

from mojlib.formats.packages.package import Package, is_code
from mojlib.grading.languages.definitions import languages_by_name
from mojlib.grading.problem import File, LanguageSettings
from mojlib.i18n import _

LANGUAGES = languages_by_name("moj")
DOCUMENT = re.compile(  # as in the shell, the end of the script also ends a here-document
    r"^[ \t]*cat[ \t]*(?:>[ \t]*(\S+)[ \t]*)?<<[ \t]*(['\"]?)(\w+)['\"]?(?:[ \t]*>[ \t]*(\S+))?[^\n]*\n"
    r"(.*?)(?:^\3$|\Z)",
    re.DOTALL | re.MULTILINE,
)
MEDDLING = re.compile(r"(?<![\w.-])(e?grep|sed|awk|perl|nm|objdump|cp|ln|base64)\s")
FINDS_THE_SOURCE = re.compile(r"\$\(ls |grep[^|]*\b(main|class)\b")
USES_TEST = re.compile(r"^(?!\s*\w+=\S+$).*(?:/tmp/in|/tmp/out|STDIN|STDOUT)\b.*", re.MULTILINE)
PLAIN_RUN = re.compile(r'[^|]*(BIN\}?|\.jar|\.class\))"?(\s*[<>]\s*[^\s|]+){2}\s*')
EXPANSION = re.compile(r"(?<!\\)(\$[\w({]|`)")
COMPILER_LINE = re.compile(r"^(?:C(?:XX)?FLAGS\s*[+:]?=|\s*@?g(?:cc|\+\+) )(.*)", re.MULTILINE)
PYTHON_DRIVER = "__judge_run.py"
LOADS_SUBMISSION = """\
import pathlib as __pathlib
for __path in sorted(__pathlib.Path(__file__).parent.glob("*.py*")):
    if __path.suffix != ".pyc" and not __path.name.startswith("__"):
        exec(compile(__path.read_bytes(), __path.name, "exec"))
"""


def without_comments(script: str) -> str:
    return "\n".join(line for line in script.splitlines() if not line.lstrip().startswith("#"))


def read_languages(
    package: Package, listed: tuple[str, ...], interactive: bool
) -> tuple[dict[str, LanguageSettings], tuple[str, ...]]:
    """How each language is built, and those that are allowed. `listed` has MOJ's codes, or none for all."""
    wanted = [ours for code in listed for ours in LANGUAGES.get(code, (code,))]
    built: dict[str, LanguageSettings] = {}
    lost: dict[str, Path] = {}  # by language, a script whose main program we cannot use
    for code, languages in LANGUAGES.items():
        if wanted and languages[0] not in wanted:
            continue
        for path in package.entries(package.folder / "scripts" / code):
            if path.name != "compile.sh":
                _check_script(package, path, interactive)
            elif settings := _building(package, path):
                built |= {language: replace(settings, language=language) for language in languages}
            else:
                lost |= dict.fromkeys(languages, path)

    driven = [language for language, settings in built.items() if settings.files]
    allowed = [language for language in wanted or driven if language not in lost]
    if lost and not allowed:
        raise package.unsupported(next(iter(lost.values())))
    for path in lost.values():
        sentence = _("mojlib cannot use the jury's main program in {file}, so that language is not offered.")
        package.note(sentence.format(file=package.label(path)))
    return built, tuple(dict.fromkeys(allowed))


def _check_script(package: Package, path: Path, interactive: bool) -> None:
    """Beside an interactor, `prep.sh` and `run.sh` are what joins the two programs."""
    if path.name not in ("prep.sh", "run.sh", "compare.sh") or (interactive and path.name != "compare.sh"):
        return
    code = without_comments(package.text(path))
    starts = USES_TEST.findall(code)
    unusual_run = path.name == "run.sh" and not (starts and all(map(PLAIN_RUN.fullmatch, starts)))
    if path.name == "compare.sh" or unusual_run or _meddles(code):
        raise package.unsupported(path)


def _meddles(code: str) -> bool:
    return any(MEDDLING.search(line) and not FINDS_THE_SOURCE.search(line) for line in code.splitlines())


def _building(package: Package, path: Path) -> LanguageSettings | None:
    """Where teams submit a function, the jury's main program is a here-document. None if it is of no use."""
    script, code = package.text(path).replace("\r\n", "\n"), path.parent.name
    files, commands = [], DOCUMENT.sub("", script)
    for before, quoted, _mark, after, text in DOCUMENT.findall(script):
        name = Path((before or after).strip("\"'").replace("$RANDOM", "")).name
        body = text if quoted else re.sub(r"\\\n|\\([$`\\])", r"\1", text)
        if name.lower() == "makefile":
            commands += f"\n{body}"
        elif not quoted and EXPANSION.search(text):
            return None
        elif is_code(name) and code in ("c", "cpp", "java"):
            files.append(File(name, package.derive(body.encode())))
        elif not name and code in ("py", "py3") and not files:
            files.append(File(PYTHON_DRIVER, package.derive((LOADS_SUBMISSION + body).encode())))
        else:
            return None
    commands = without_comments(commands)
    if _meddles(commands):
        raise package.unsupported(path)

    starters = (
        file.name
        for file in files
        if file.name == PYTHON_DRIVER or f"BIN={Path(file.name).stem}.class" in script
    )
    words = " ".join(COMPILER_LINE.findall(commands)).replace('"', " ").split()
    flags = tuple(word for word in words if re.fullmatch(r"-(?!o$|c$|include$|[Ix]$)[\w=+,.-]+", word))
    return LanguageSettings(
        code, compile_flags=flags or None, files=tuple(files), main_file=next(starters, "")
    )
