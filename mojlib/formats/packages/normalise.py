"""A copy of a package whose tests are as a Linux program expects them, with a record of what changed."""

import hashlib
import shutil
from pathlib import Path

from mojlib.formats.packages.discovery import only_package, read_problem
from mojlib.formats.packages.package import Package
from mojlib.formats.packages.readers import FLAT, marked_format
from mojlib.rules.refusal import Refused
from mojlib.text import unmarked
from mojlib.writing import creating

RECORD = "normalised.tsv"


def write_normalised(path: Path, out: Path) -> list[str]:
    """The names of the files that differ in the copy. The original is left as it is."""
    package = Package(only_package(path))
    if out.exists() or out.resolve().is_relative_to(package.folder):
        raise Refused(
            "bad_out_folder", "{path} exists, or is inside the package. Name a new folder.", path=out
        )
    read_problem(package.folder)  # which refuses a bad package, but gives copies of marked inputs
    problem = (marked_format(package.folder) or FLAT).read(Package(package.folder))
    tests = {file for test in problem.tests for file in (test.input, test.answer)}
    files = {file: package.path(file) for file in package.all_files()}

    rows, copies = [], dict[Path, Path]()
    with creating(out):
        out.mkdir()
        for file, real in files.items():
            name = file.relative_to(package.folder)
            (out / name).parent.mkdir(parents=True, exist_ok=True)
            if real in tests and real in copies:  # a test shared by several groups stays one test
                (out / name).symlink_to(Path(*[".."] * len(name.parent.parts), copies[real]))
                continue
            copies[real] = name
            shutil.copy(real, out / name)
            original = real.read_bytes() if real in tests else b""
            if (plain := unmarked(original).replace(b"\r\n", b"\n")) != original:
                (out / name).write_bytes(plain)
                rows.append(
                    (str(name), hashlib.sha256(original).hexdigest(), hashlib.sha256(plain).hexdigest())
                )
        lines = ("\t".join(row) + "\n" for row in [("file", "sha256_before", "sha256_after"), *rows])
        (out / RECORD).write_text("".join(lines), "utf-8")
    return [row[0] for row in rows]
