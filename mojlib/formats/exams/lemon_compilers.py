"""A LemonLime task's `compilerConfiguration`.

It only names a compiler and one of its configurations. What those mean is kept on the organiser's machine, so they
are read as LemonLime's set-up wizard defines them.
"""

import re
from dataclasses import replace

from mojlib.formats.exams.exam import noi_settings
from mojlib.formats.packages.settings import Config
from mojlib.grading.languages.definitions import LANGUAGES
from mojlib.grading.problem import LanguageSettings, Limits

COMPILERS = {
    r"\+\+|cpp": ("cpp",),
    r"gcc|clang|^c$": ("c",),
    r"fpc|pascal": ("pascal",),
    r"jdk|java": ("java",),
    r"py": ("python", "pypy"),
}
CONFIGURATION = re.compile(
    r"(?:default|(?:-std=)?(?P<standard>(?:c|gnu)(?:\+\+)?\d[\dxyzab]))? *"
    r"(?:-?o(?P<level>[0-3])|(?P<sanitised>ub catching))?"
)
TIME_FACTORS = {"java": 5.0, "python": 10.0, "pypy": 10.0}
MEMORY_FACTORS = {"python": 5, "pypy": 5}


def read_compilers(chosen: Config, limits: Limits) -> tuple[tuple[LanguageSettings, ...], tuple[str, ...]]:
    """Each language's settings, and the languages that are allowed: none stands for all."""
    named: dict[str, LanguageSettings] = {}
    disabled: set[str] = set()
    for compiler in chosen.values:
        languages = next((ours for name, ours in COMPILERS.items() if re.search(name, compiler.lower())), ())
        if chosen.text(compiler) == "disable":
            disabled.update(languages)
            continue
        if not languages and chosen.text(compiler) != "default":
            raise chosen.unsupported(compiler)
        for language in languages:
            own = _settings(chosen, compiler, language, limits)
            if named.setdefault(language, own) != own:  # which of two compilers comes first is not saved
                raise chosen.unsupported(compiler)
    disabled -= named.keys()
    settings = {one.language: one for one in noi_settings({})} | named
    return tuple(settings.values()), tuple(id for id in LANGUAGES if disabled and id not in disabled)


def _settings(chosen: Config, compiler: str, language: str, limits: Limits) -> LanguageSettings:
    settings = LanguageSettings(
        language,
        time_factor=TIME_FACTORS.get(language, 1.0),
        memory_mib=limits.memory_mib * MEMORY_FACTORS.get(language, 0) or None,
    )
    found = CONFIGURATION.fullmatch(chosen.text(compiler).lower())
    if not found or (language not in ("c", "cpp") and (found["standard"] or found["sanitised"])):
        raise chosen.unsupported(compiler)
    flags = [f"-O{found['level']}"] if found["level"] else []
    if language in ("c", "cpp"):
        flags += [f"-std={found['standard']}"] if found["standard"] else []
        flags += ["-lm", "-fsanitize=undefined" if found["sanitised"] else "-static"]
    return settings if language in TIME_FACTORS else replace(settings, compile_flags=tuple(flags))
