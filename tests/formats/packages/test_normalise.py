import hashlib
from pathlib import Path

import pytest

from mojlib.formats import read_problem
from mojlib.formats.packages.normalise import write_normalised
from mojlib.rules.refusal import Refused
from tests.formats.samples import write

FILES = {
    "data/secret/a/1.in": "\ufeff1 2\r\n",
    "data/secret/a/1.ans": "3\n",
    "data/secret/b/1.in": Path("../a/1.in"),
    "data/secret/b/1.ans": Path("../a/1.ans"),
    "attachments/tool.bin": "\r\n",
    ".timelimit": "3",
}


def test_the_copy_has_plain_tests_and_a_record(tmp_path):
    package, out = write(tmp_path / "p", FILES), tmp_path / "plain"
    assert write_normalised(package, out) == ["data/secret/a/1.in"]
    copy = read_problem(out)
    assert (copy.notes, copy.limits.cpu_seconds, copy.tests[0].input.read_bytes()) == ((), 3, b"1 2\n")
    assert copy.tests[1].input == copy.tests[0].input
    assert copy.attachments[0].path.read_bytes() == b"\r\n"
    original = (package / "data/secret/a/1.in").read_bytes()
    assert original.endswith(b"\r\n")
    assert hashlib.sha256(original).hexdigest() in (out / "normalised.tsv").read_text()


@pytest.mark.parametrize("out", ["p", "p/copy", "."])
def test_nothing_is_overwritten(tmp_path, out):
    with pytest.raises(Refused, match="Name a new folder"):
        write_normalised(write(tmp_path / "p", FILES), tmp_path / out)


@pytest.mark.parametrize("name", [".moj-meta.json", ".moj-id"])
def test_the_copy_keeps_what_a_hidden_file_says(tmp_path, name):
    files = {"tests/input/1": "1", "tests/output/1": "1", name: '{"title": "Soma", "languages": ["c"]}'}
    write_normalised(write(tmp_path / "p", files), tmp_path / "plain")
    copy = read_problem(tmp_path / "plain")
    assert (copy.title, copy.allowed_languages) == ("Soma", ("c",))
