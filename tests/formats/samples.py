"""Builds packages on disk from a mapping of names to contents."""

import zipfile
from pathlib import Path

import pytest

from mojlib.formats import read_problem
from mojlib.rules.refusal import Refused


def write(folder, files):
    """A `Path` as contents makes a link to it."""
    for name, contents in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(contents, Path):
            path.symlink_to(contents)
        else:
            path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
    return folder


def pairs(*names, answer=".ans"):
    """Tests whose input and answer are their own name."""
    return {name + suffix: f"{name}\n" for name in names for suffix in (".in", answer)}


def under(prefix, files):
    return {f"{prefix}/{name}": contents for name, contents in files.items()}


def zipped(path, files):
    with zipfile.ZipFile(path, "w") as archive:
        for name, contents in files.items():
            member = zipfile.ZipInfo(name)
            if isinstance(contents, Path):
                member.external_attr = 0o120777 << 16
            archive.writestr(
                member, str(contents) if isinstance(contents, Path) else contents, zipfile.ZIP_DEFLATED
            )
    return path


def refusal(path):
    with pytest.raises(Refused) as caught:
        read_problem(path)
    return caught.value


def names(problem):
    return [test.name for test in problem.tests]
