"""Finds the settings of the judges that keep them beside the tests, without loading their readers."""

import re
from pathlib import Path

from mojlib.formats.packages.package import Package

DATA_FOLDERS = (".", "testdata", "data", "tests")
CONFIG_NAMES = ("config.yaml", "config.yml")  # Hydro and Luogu both use them, and so do many other tools
HYDRO_KEY = re.compile(
    r"""(?m)(^|\{)["']?(subtasks|cases|time|memory|checker(_type)?|interactor|filename)["']?\s*:"""
    r"|^(langs|(user|judge)_extra_files|(time|memory)_limit_rate)\s*:"
    r"|^type\s*:\s*(default|interactive|submit_answer|objective|communication|remote_judge)"
)
LUOGU_KEY = re.compile(r"""(?mi)\.(in|out|ans)["']?\s*:""")
SYZOJ_KEY = re.compile(r"\b(subtasks|inputFile)\b")


def settings_file(folder: Path, *names: str, holding: re.Pattern[str] | None = None) -> Path | None:
    for path in (folder / place / name for place in DATA_FOLDERS for name in names):
        if path.is_file():
            package = Package(folder)
            if holding is None or holding.search(package.text(package.folder / path.relative_to(folder))):
                return path
    return None


def hydro_config(folder: Path) -> Path | None:
    exported = folder / "testdata" / "config.yaml"
    if exported.is_file() and (folder / "problem.yaml").is_file():
        return exported
    return settings_file(folder, *CONFIG_NAMES, holding=HYDRO_KEY)


def luogu_config(folder: Path) -> Path | None:
    return settings_file(folder, *CONFIG_NAMES, holding=LUOGU_KEY)


def syzoj_config(folder: Path) -> Path | None:
    return settings_file(folder, "data.yml", holding=SYZOJ_KEY)


def uoj_config(folder: Path) -> Path | None:
    return settings_file(folder, "problem.conf")
