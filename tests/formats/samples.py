"""Builds packages on disk from a mapping of names to contents."""

import zipfile
from fractions import Fraction
from pathlib import Path

import pytest

from mojlib.formats import read_problem
from mojlib.grading.scoring import Outcome, Scorecard
from mojlib.rules.refusal import Refused
from mojlib.rules.verdicts import Verdict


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


def score_of(problem, shares):
    """Of a run that passes each test but these, which are named by their input's stem."""
    card = Scorecard(problem, partial_scores=True)
    while test := next(card.wanted(), None):
        share = Fraction(str(shares.get(test.input.stem, 1)))
        card.record(test, Outcome(Verdict.AC) if share == 1 else Outcome(Verdict.WA, share=share))
    return card.total().score


def names(problem):
    return [test.name for test in problem.tests]
