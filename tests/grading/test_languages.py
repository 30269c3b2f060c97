import os
from dataclasses import replace

import pytest
from pygments.lexers import get_lexer_by_name

from mojlib.grading.doctor import self_test
from mojlib.grading.grader import Grader
from mojlib.grading.languages.definitions import LANGUAGES, language_for, read_languages
from mojlib.grading.languages.toolchain import find_toolchain, version_of
from mojlib.rules.refusal import Refused
from tests.grading import kit

AWK = """
# Linguagem da organização
[awk]
name = "AWK"
extensions = [".awk"]
version_command = ["awk", "-W", "version"]
run = ["awk", "-f", "{program}/{main}"]
self_test = "{ print 2 * $1 }"

[cpp]
flags = ["-O2", "-std=c++14"]
"""


@pytest.mark.parametrize(
    ("filename", "language"),
    [
        ("a.c", "c"),
        ("a.C", "cpp"),
        ("A.CPP", "cpp"),
        ("a.b.cc", "cpp"),
        ("a.py", "python"),
        ("Sum.Java", "java"),
    ],
)
def test_the_ending_tells_the_language(filename, language):
    assert language_for(filename).id == language


@pytest.mark.parametrize("filename", ["a.cpp.txt", "cpp", "", "a.sh"])
def test_other_endings_are_refused(filename):
    with pytest.raises(Refused, match=r"\.cpp \.py"):
        language_for(filename)


def test_every_lexer_exists():
    assert all(get_lexer_by_name(language.lexer) for language in LANGUAGES.values())


def test_the_version_is_the_toolchains_own():
    assert version_of(LANGUAGES["python"]).startswith("Python 3.")
    assert version_of(replace(LANGUAGES["c"], version_command=("no-such-compiler",))) == ""


def test_a_version_managers_shim_is_passed_over(tmp_path, monkeypatch):
    shim = kit.file(tmp_path, "shims/python3", "#!/bin/sh\n").path
    shim.chmod(0o755)
    monkeypatch.setenv("PATH", f"{shim.parent}:{os.environ['PATH']}")
    assert find_toolchain(LANGUAGES["python"]).tools["python3"] != shim


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_users_add_languages_and_change_ours(tmp_path, monkeypatch, encoding):
    languages = read_languages(
        kit.file(tmp_path, "own.toml", AWK.replace("\n", "\r\n").encode(encoding)).path
    )
    assert languages["cpp"] == replace(LANGUAGES["cpp"], flags=("-O2", "-std=c++14"))
    monkeypatch.setitem(LANGUAGES, "awk", languages["awk"])
    with Grader(1) as grader:
        assert self_test(grader, language_for("a.awk")) == ""


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("[cpp]\nflags = '-O2'", "flags"),
        ("[cpp]\nflag = []", "flag"),
        ("[cpp]\nextensions = []", "extensions"),
        ("[new]\nname = 'New'", "extensions"),
        ("[cpp", "own.toml"),
    ],
)
def test_a_mistake_in_the_users_file_is_named(tmp_path, text, named):
    with pytest.raises(Refused, match=named):
        read_languages(kit.file(tmp_path, "own.toml", text).path)


def test_other_braces_in_a_variable_stay_as_they_are():
    language = replace(LANGUAGES["python"], environment={"A": "${HOME} {memory_mib}"})
    assert find_toolchain(language).environment(64)["A"] == "${HOME} 64"
