"""Small problems and jobs for the grader's tests."""

import re
from pathlib import Path

import pytest

from mojlib.grading import problem as model
from mojlib.grading.job import Job
from mojlib.grading.languages.definitions import LANGUAGES, language_for
from mojlib.grading.languages.toolchain import find_toolchain
from mojlib.rules.refusal import Refused

CORPUS = Path(__file__).parents[1] / "corpus"
LIMITS = model.Limits(cpu_seconds=1, memory_mib=64, output_mib=8)
C_42 = '#include <stdio.h>\nint main() { puts("42"); }\n'
TWICE = "print(2 * int(input()))"


def need(language):
    try:
        find_toolchain(LANGUAGES[language])
    except Refused as refusal:
        pytest.skip(str(refusal))


def file(folder, name, content):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return model.File(name, path)


def break_the_sandbox(folder, monkeypatch):
    broken = file(folder, "bin/bwrap", "#!/bin/sh\necho 'bwrap: out of order' >&2\nexit 1\n").path
    broken.chmod(0o755)
    monkeypatch.setenv("PATH", str(broken.parent), prepend=":")


def problem(folder, cases=(("21\n", "42\n"),), limits=LIMITS, each=None, **fields):
    tests = tuple(
        model.Test(
            str(n), file(folder, f"{n}.in", text).path, file(folder, f"{n}.ans", answer).path, **each or {}
        )
        for n, (text, answer) in enumerate(cases, 1)
    )
    return model.Problem("task", "Task", tests, limits, **fields)


def referee(folder, protocol, source, name="jury.py", **fields):
    return model.Checker(model.Program(name, (file(folder, name, source),)), protocol, **fields)


def job(problem, source, filename="source.py", **fields):
    source = source.encode() if isinstance(source, str) else source
    return Job(problem, language_for(filename).id, filename, source, **fields)


def corpus_problem(folder, name):
    if name == "twice":
        return problem(folder)
    interactor = referee(
        folder, model.Protocol.KATTIS, (CORPUS / "guess/interactor.c").read_bytes(), "jury.c"
    )
    return problem(
        folder, [("37\n", "")], model.Limits(cpu_seconds=0.2, memory_mib=64), interactor=interactor
    )


def corpus_sources(name):
    """A source's name begins with its verdict. A comment `says: words` gives words that the log must hold."""
    return sorted((CORPUS / name).glob("[A-Z]*_*"))


def expected(source):
    says = re.search(r"says: (.*)", source.read_text())
    return source.name.partition("_")[0], says[1] if says else ""


def log(result):
    stderr = result.difference.stderr.decode(errors="replace") if result.difference else ""
    return " ".join(
        [result.message, result.compiler_output, *(test.message for test in result.tests), stderr]
    )
