"""Where a language's tools are on this machine, and what a box must show for them to work."""

import glob
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from mojlib.grading.languages.definitions import Language
from mojlib.rules.refusal import Refused

PLACEHOLDER = re.compile(r"\{(\w+)\}")
PROXY_FOLDERS = ("shims", "ccache")  # what is in these only passes the call on, through the user's home
COMMON_ENVIRONMENT = {"HOME": "/tmp", "LC_CTYPE": "C.UTF-8", "ONLINE_JUDGE": "1", "USER": "nobody"}


@dataclass(frozen=True)
class Toolchain:
    language: Language
    tools: Mapping[str, Path]  # by name, with links followed
    prefixes: tuple[Path, ...]  # the installations that they belong to
    paths: tuple[Path, ...]
    extra_flags: tuple[str, ...]
    identity: str  # changes when a tool does

    @property
    def home(self) -> Path:
        return self.tools[self.language.version_command[0]].parent.parent

    def is_current(self) -> bool:
        return self.identity == _identity(self.tools)

    def command(self, template: Sequence[str], **values: str | Sequence[str]) -> tuple[str, ...]:
        """Fills in `{name}`. A list stands for a whole argument, and a tool's name for its path."""
        values["home"] = str(self.home)
        words: list[str] = []
        for word in template:
            value = values.get(word[1:-1]) if PLACEHOLDER.fullmatch(word) else None
            if value is None or isinstance(value, str):
                words.append(PLACEHOLDER.sub(lambda found: str(values.get(found[1], found[0])), word))
            else:
                words += value
        return (str(self.tools.get(words[0], words[0])), *words[1:])

    def environment(self, memory_mib: int) -> dict[str, str]:
        folders = [*(str(path.parent) for path in self.tools.values()), "/usr/local/bin", "/usr/bin", "/bin"]
        own = self.language.environment.items()
        return {"PATH": ":".join(dict.fromkeys(folders)), **COMMON_ENVIRONMENT} | {
            name: value.replace("{memory_mib}", str(memory_mib)).replace("{home}", str(self.home))
            for name, value in own
        }


def _identity(tools: Mapping[str, Path]) -> str:
    return repr([(str(path), path.exists() and path.stat().st_mtime_ns) for path in tools.values()])


def _first_line(command: list[str]) -> str:
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=60, check=True)
    except (OSError, subprocess.SubprocessError):
        return ""
    lines = (done.stdout or done.stderr).decode(errors="replace").splitlines()
    return next((line.strip() for line in lines if line and "warning" not in line), "")


def _search_path(language: Language) -> str:
    folders = [folder for folder in os.get_exec_path() if Path(folder).name not in PROXY_FOLDERS]
    if language.home_command and (home := _first_line(list(language.home_command))):
        folders.insert(0, f"{home}/bin")
    return os.pathsep.join([*folders, f"{sys.base_prefix}/bin"])


def find_toolchain(language: Language) -> Toolchain:
    search_path = _search_path(language)
    found = {}
    for name in (language.version_command[0], *language.tools):
        if not (path := shutil.which(name, path=search_path)):
            raise Refused(
                "no_toolchain",
                "{language} needs the program {tool}. Install it, or put its folder on PATH.",
                language=language.name,
                tool=name,
            )
        found[name] = Path(path).absolute()
    tools = {name: path.resolve() for name, path in found.items()}
    main = tools[language.version_command[0]]
    patterns = [pattern.replace("{home}", glob.escape(str(main.parent.parent))) for pattern in language.paths]
    return Toolchain(
        language,
        tools,
        prefixes=tuple({path.parent.parent.resolve(): None for path in (*found.values(), *tools.values())}),
        paths=tuple(Path(path) for pattern in patterns for path in sorted(glob.glob(pattern))),  # noqa: PTH207
        extra_flags=tuple(
            flag
            for tool, flags in language.flags_with_tool.items()
            if main.with_name(tool).exists()
            for flag in flags
        ),
        identity=_identity(tools),
    )


def toolchain_identity(language: Language) -> str:
    """Changes when one of the language's tools does. Empty if they are not installed."""
    try:
        return find_toolchain(language).identity
    except Refused:
        return ""


def version_of(language: Language) -> str:
    """What the toolchain calls itself. Empty if it is not installed."""
    try:
        toolchain = find_toolchain(language)
    except Refused:
        return ""
    tool, *arguments = language.version_command
    return _first_line([str(toolchain.tools[tool]), *arguments])
