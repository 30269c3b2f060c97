"""Input that is huge, or small and built to grow, is read or refused within caps on time and memory."""

import io
import json
import os
import struct
import subprocess
import sys
import tracemalloc
import zipfile
from pathlib import Path

import pytest
import xlsxwriter

from mojlib.formats import confined
from mojlib.formats.contest_api import only_file
from tests.batch import folders
from tests.formats.packages import test_damage, test_moj
from tests.formats.samples import pairs, write, zipped

FLAT = pairs("1")
KATTIS = pairs("data/secret/1")
MOJ = test_moj.TESTS
ARBITER = folders.data() | folders.source()
ALIASES = "- &a0 x\n" + "".join(f"- &a{n + 1} [{f'*a{n},' * 10}]\n" for n in range(12))
ENTITIES = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
BLANKS = " " * 200_000
DEFLATE64 = 9


def outcome(reader, path):
    command = [sys.executable, "-m", "tests.formats.capped", reader, path]
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}  # each would reserve memory
    done = subprocess.run(command, cwd=Path(__file__).parents[2], env=environment, capture_output=True)
    assert done.returncode == 0, done.stderr[-500:]
    assert len(done.stdout) < 600
    return done.stdout.decode().splitlines()[0]


def cases(table):
    return pytest.mark.parametrize(("files", "expected"), table.values(), ids=table)


@cases({
    "yaml nesting": (KATTIS | {"problem.yaml": "[" * 200_000}, "malformed_file"),
    "yaml values": (KATTIS | {"problem.yaml": f"keywords: [{'a,' * 2_000_000}]"}, "malformed_file"),
    "yaml aliases": (pairs("a/1", "b/1") | {"problems.yaml": ALIASES + "- label: *a12"}, "malformed_file"),
    "constants": (
        KATTIS | {"problem.yaml": f"constants: {{a: {'x' * 100_000}}}", "problem.md": "{{a}}" * 100_000},
        "file_too_large",
    ),
    "xml entities": ({"problem.xml": f'<!DOCTYPE a [<!ENTITY e0 "x">{ENTITIES}]><a>&e12;</a>'}, "malformed_file"),
    "xml nesting": ({"problem.xml": "<a>" * 100_000 + "</a>" * 100_000}, "no_tests"),
    "json nesting": (MOJ | {".moj-meta.json": "[" * 200_000}, "malformed_file"),
    "long ini": (FLAT | {"domjudge-problem.ini": "a=b\n" * 100_000}, "file_too_large"),
    "blanks in an ini": (FLAT | {"domjudge-problem.ini": f"name = a{BLANKS}b"}, "read"),
    "blanks in a score file": (MOJ | {"tests/score": f"a{BLANKS}b\n* - 100"}, "read"),
    "open here-documents": (
        MOJ | {"scripts/c/compile.sh": "\n" * 200_000 + "cat <<'A'\n" * 50_000},
        "unsupported_file",
    ),
    "stars in a glob": (
        KATTIS | {f"submissions/accepted/{'a' * 60}.py": "", "submissions/submissions.yaml": f"'*/{'*a' * 20}b':"},
        "read",
    ),
    "braces in a glob": (
        KATTIS | {"submissions/accepted/a.py": "", "submissions/submissions.yaml": f"'{'{,}' * 60}':"},
        "bad_setting",
    ),
    "deep folders": (pairs("data/secret/" + "a/" * 60 + "1"), "too_deep"),
    "links that multiply": (
        KATTIS | {f"attachments/{n}/{name}": Path(f"../{n + 1}") for n in range(14) for name in "ab"}
        | {"attachments/14/a": ""},
        "too_many_folders",
    ),
})  # fmt: skip
def test_packages(tmp_path, files, expected):
    assert outcome("packages", write(tmp_path, files)) == expected


@pytest.mark.parametrize(
    ("reader", "files", "name"),
    [
        ("packages", FLAT, "1.ans"),
        ("packages", FLAT, "statement.md"),
        ("packages", FLAT, "checker.cpp"),
        ("packages", KATTIS, "problem.yaml"),
        ("batch", ARBITER, "evaldata/sum1.in"),
        ("batch", folders.data(place="data"), "a.cdf"),
    ],
)
def test_a_huge_file_is_refused_unread(tmp_path, reader, files, name):
    os.truncate(write(tmp_path, files | {name: ""}) / name, 2 << 30)
    assert outcome(reader, tmp_path) == "file_too_large"


@cases({
    "ordinary": ({"problem.tex": test_damage.TEXTS["a.tex"] * 50, "problem.md": "$a_i$ *b*\n" * 500}, "read"),
    "deep formula": ({"problem.md": f"${'{' * 20_000}{'}' * 20_000}$"}, "statement_too_complex"),
    "growing macro": ({"problem.md": r"$\newcommand{\a}[1]{\a{#1#1#1#1}}\a{x}$"}, "statement_too_complex"),
})  # fmt: skip
def test_statements(tmp_path, files, expected):
    assert outcome("statements", write(tmp_path, FLAT | files)) == expected


def test_a_reader_is_stopped_at_its_time(monkeypatch):
    monkeypatch.setattr(confined, "CPU_SECONDS", 0.2)
    with pytest.raises(confined.Overrun) as caught:
        confined.read_each("builtins:sum", [range(5), range(10**10), range(5)])
    assert caught.value.index == 1


def lemon(cases, **more):
    return test_damage.LEMON | {
        "a.cdf": json.dumps({"tasks": [test_damage.TASK | {"testCases": cases}], **more})
    }


def depending_on(subtask):
    return test_damage.CASE | {"inputFiles": ["sum1.in", f"{subtask}_lemon_SUbtaskDEPENDENCE_fLAg"]}


@cases({
    "saved results": (lemon([test_damage.CASE], contestants=["x" * 10_000] * 800), "read"),
    "chained subtasks": (lemon([depending_on(number) for number in range(5000)]), "too_many_tests"),
    "endless limit": (ARBITER | {"batch.yaml": "memory_limit: 1e30"}, "bad_limits"),
    "long command": (ARBITER | folders.arbiter([folders.task_info(CCL="cpp@g++ " + "a" * 100_000)]), "read"),
    "the wrong roster": (
        ARBITER | {f"players/day1/A-{n}/a": "" for n in range(1000)}
        | {"player.info": "".join(f"B-{n}@x\n" for n in range(5000))},
        "read",
    ),
})  # fmt: skip
def test_batch_folders(tmp_path, files, expected):
    assert outcome("batch", write(tmp_path, files)) == expected


def one_member(content=b"", method=zipfile.ZIP_STORED):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", method) as archive:
        archive.writestr("a", content)
    return packed.getvalue()


def labelled_as(method):
    data = bytearray(one_member(b"0"))
    struct.pack_into("<H", data, data.index(b"PK\1\2") + 10, method)
    return bytes(data)


@pytest.mark.parametrize("method", [zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_a_member_expands_no_further_than_is_read(method):
    data = one_member(bytes(24 << 20), method)
    tracemalloc.start()
    try:
        assert only_file(data, 10) == ("a", bytes(11))
        assert tracemalloc.get_traced_memory()[1] < 16 << 20  # half of it for LZMA's dictionary
    finally:
        tracemalloc.stop()


def listed(times):
    """A zip whose list names one member many times."""
    data = one_member()
    start, end = data.index(b"PK\1\2"), data.index(b"PK\5\6")
    entries = data[start:end] * times
    return data[:start] + entries + struct.pack("<4s4H2LH", b"PK\5\6", 0, 0, 1, 1, len(entries), start, 0)


@pytest.mark.parametrize("reader", ["packages", "submitted_zip"])
def test_a_zip_of_very_many_entries(tmp_path, reader):
    assert outcome(reader, write(tmp_path, {"a.zip": listed(2_000_000)}) / "a.zip") == "bad_zip"


@pytest.mark.parametrize(
    ("make", "expected"),
    [
        (lambda path: path.write_bytes(labelled_as(DEFLATE64)), "bad_zip"),
        (lambda path: zipped(path, {"a/" * 900 + "a": ""}), "too_deep"),
        (lambda path: zipped(path, {f"{n}/" + "a/" * 45 + "a": "" for n in range(5000)}), "zip_too_large"),
    ],
    ids=["unknown method", "deep", "many folders"],
)
def test_zips(tmp_path, make, expected):
    make(tmp_path / "a.zip")
    assert outcome("packages", tmp_path / "a.zip") == expected


def sheet(*far_cell):
    with xlsxwriter.Workbook(packed := io.BytesIO()) as book:
        page = book.add_worksheet()
        page.write_row(0, 0, ["ana", "Ana"])
        page.write(*far_cell)
    return packed.getvalue()


@pytest.mark.parametrize(
    ("reader", "make", "expected"),
    [
        ("roster", lambda: sheet("XFD1048576", "x"), "bad_table"),
        ("roster", lambda: sheet("CV1000000", "x"), "too_large"),
        ("roster", lambda: sheet("H1000000", "x"), "too_large"),
        ("roster", lambda: sheet("A50000", "bia"), "read"),
        ("roster", lambda: b"a\n" * 2_500_000, "too_large"),
        ("roster", lambda: b"a," * 2_500_000, "bad_table"),
        ("roster", lambda: b'"' + b"a" * 5_000_000, "bad_table"),
        ("runs", lambda: bytes(65 << 20), "too_large"),
    ],
    ids=[
        "last cell",
        "farther than memory",
        "far cell",
        "far row",
        "many rows",
        "many columns",
        "open quote",
        "huge",
    ],
)
def test_tables(tmp_path, reader, make, expected):
    assert outcome(reader, write(tmp_path, {"table": make()}) / "table") == expected


def test_sources(tmp_path):
    openings = ["{", "(*", "/*", "\\'", '\\"', '"""', "public ", " ", "#coding", "assign(a,'b')", 'target("']
    files = {str(number): text * (100_000 // len(text)) for number, text in enumerate(openings)}
    files["long literal"] = '"' + "a" * 8_000_000
    assert outcome("source", write(tmp_path, files)) == "read"
