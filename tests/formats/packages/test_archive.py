import random
import zipfile
from pathlib import Path

import pytest

from mojlib.formats import find_problems, read_problem, scratch
from mojlib.formats.packages import archive
from tests.formats.samples import names, pairs, refusal, under, write, zipped

FILES = {"problem.yaml": "name: Sum", **pairs("data/sample/1", "data/secret/2")}


@pytest.mark.parametrize(
    "files",
    [
        FILES,
        under("sum", FILES) | {"__MACOSX/sum/data/secret/._2.in": ""},
        under("export/sum", FILES),
        {name.replace("/", "\\"): contents for name, contents in FILES.items()},
    ],
)
def test_a_zip_is_read_as_its_folder(tmp_path, files):
    problem = read_problem(zipped(tmp_path / "sum.zip", files))
    assert (problem.name, problem.title, names(problem)) == ("sum", "Sum", ["sample/1", "secret/2"])
    assert problem.tests[1].input.read_text() == "data/secret/2\n"


def packed_with(method, path, answer):
    with zipfile.ZipFile(path, "w", method) as packed:
        packed.writestr("1.ans", answer)
        packed.writestr("1.in", "")
    return path


@pytest.mark.parametrize("method", [zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_the_other_methods_that_7_zip_offers(tmp_path, method):
    answer = random.Random(1).randbytes(100_000) + b"1 2\n" * 700_000
    [test] = read_problem(packed_with(method, tmp_path / "a.zip", answer)).tests
    assert (test.input.read_bytes(), test.answer.read_bytes()) == (b"", answer)


@pytest.mark.parametrize("method", [zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
@pytest.mark.parametrize("damaged", ["checksum", "packed size", "size", "content"])
def test_damage_shows_under_those_methods(tmp_path, method, damaged):
    path = packed_with(method, tmp_path / "a.zip", b"%d" % 7**999)
    data = bytearray(path.read_bytes())
    entry = data.index(b"PK\1\2")
    place = {"checksum": entry + 16, "packed size": entry + 21, "size": entry + 26, "content": 60}[damaged]
    data[place] ^= 1
    path.write_bytes(data)
    assert refusal(path).code == "bad_zip"


def test_a_zip_of_folders_and_zips(tmp_path):
    inner = zipped(tmp_path / "b.zip", FILES).read_bytes()
    contest = zipped(tmp_path / "day.zip", under("day/a", FILES) | {"day/b.zip": inner})
    assert [read_problem(path).name for path in find_problems(contest)] == ["a", "b"]


def test_names_in_a_chinese_code_page(tmp_path):
    name = "第一场模拟".encode("gbk")
    path = zipped(tmp_path / "a.zip", pairs("@" * len(name) + "/1"))
    path.write_bytes(path.read_bytes().replace(b"@" * len(name) + b"/1.", name + b"/1."))
    assert read_problem(path).name == "第一场模拟"


def test_links_inside_a_zip_share_a_test(tmp_path):
    links = {"data/secret/3.in": Path("2.in"), "data/secret/3.ans": Path("2.ans")}
    _sample, second, third = read_problem(zipped(tmp_path / "sum.zip", FILES | links)).tests
    assert third.input == second.input


@pytest.mark.parametrize("name", ["../x", "a/../../x", "..\\x", "{outside}/x"])
def test_a_name_outside_the_zip_is_refused(tmp_path, name):
    assert (
        refusal(zipped(tmp_path / "a.zip", FILES | {name.format(outside=tmp_path): ""})).code == "zip_escapes"
    )
    assert not (tmp_path / "x").exists()


def test_nothing_is_read_or_written_through_a_link(tmp_path):
    outside = write(tmp_path / "outside", {"secret": ""})
    assert refusal(zipped(tmp_path / "a.zip", FILES | {"attachments": outside})).code == "zip_escapes"
    assert (
        refusal(zipped(tmp_path / "b.zip", {"door": outside, "door/x": "", "door/y": Path("x")})).code
        == "bad_zip"
    )
    assert [path.name for path in outside.iterdir()] == ["secret"]


def test_the_size_limit_covers_zips_inside_zips(tmp_path, monkeypatch):
    monkeypatch.setattr(archive, "MAX_EXPANDED_MIB", 1)
    assert refusal(zipped(tmp_path / "a.zip", FILES | {"big": bytes(2 << 20)})).code == "zip_too_large"
    half = zipped(tmp_path / "half.zip", FILES | {"big": bytes(600 << 10)})
    assert read_problem(half).title == "Sum"
    both = zipped(tmp_path / "b.zip", {"x.zip": half.read_bytes(), "y.zip": half.read_bytes()})
    assert refusal(both).code == "zip_too_large"
    wrapped = zipped(tmp_path / "wrapped.zip", {"x.zip": half.read_bytes()}).read_bytes()
    assert refusal(zipped(tmp_path / "c.zip", {"x.zip": wrapped, "y.zip": wrapped})).code == "zip_too_large"


@pytest.mark.parametrize(
    "damage", [lambda data: data[:-30], lambda data: data[:45] + b"junk" + data[49:], lambda _data: b""]
)
def test_a_damaged_zip_is_refused(tmp_path, damage):
    path = zipped(tmp_path / "a.zip", FILES)
    path.write_bytes(damage(path.read_bytes()))
    assert refusal(path).code == "bad_zip"


def test_what_was_unpacked_can_be_removed_before_the_process_ends(tmp_path):
    kept = read_problem(zipped(tmp_path / "a.zip", FILES))
    with scratch.removed_afterwards():
        problem = read_problem(tmp_path / "a.zip")
        assert problem.tests[0].input.exists()
    assert (problem.tests[0].input.exists(), kept.tests[0].input.exists()) == (False, True)
