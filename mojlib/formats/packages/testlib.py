"""Programs written with testlib, which packages of several formats leave out."""

import re
from pathlib import Path

from mojlib.formats.packages.package import Package
from mojlib.grading.problem import Program
from mojlib.rules.refusal import Refused

HEADER = "testlib.h"
SYSTEM_FOLDERS = (Path("/usr/include"), Path("/usr/local/include"))


def is_used_by(source: Path) -> bool:
    return re.search(rb'#\s*include\s*["<]testlib\.h', source.read_bytes()) is not None


def program(package: Package, source: Path) -> Program:
    """With the header from beside it, from the contest's folder, or from the system."""
    file = package.file(source)
    if not is_used_by(file.path):
        return Program(source.name, (file,))
    for folder in (source.parent, package.folder, package.folder.parent):
        if (folder / HEADER).is_file():
            return Program(source.name, (file, package.file(folder / HEADER)))
    if any((folder / HEADER).is_file() for folder in SYSTEM_FOLDERS):
        return Program(source.name, (file,))
    raise Refused(
        "missing_testlib",
        "{file} needs testlib.h. Put a copy beside it, or in the folder that holds the problems.",
        file=package.label(source),
    )
