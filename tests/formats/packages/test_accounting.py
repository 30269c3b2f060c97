import pytest

from mojlib.formats.packages import accounting
from mojlib.formats.packages.package import Package
from mojlib.formats.packages.settings import Config
from mojlib.rules.refusal import Refused


def package_of(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("1\n")
    return Package(folder)


def test_a_file_is_used_or_harmless_or_refused(tmp_path):
    package = package_of(tmp_path, "data/used", "data/tools/a.py", "data/seen", "data/deep/notes.in", "other")
    package.path(package.folder / "data/used")
    package.harmless(package.folder / "data/tools")
    package.peek(package.folder / "data/seen")
    with pytest.raises(Refused, match=r"with \S+/data/deep/notes.in, \S+/data/seen, which"):
        accounting.check(package, ["da*"])


def test_clutter_is_never_refused(tmp_path):
    clutter = ("README", "readme.zh.txt", ".git/config", "editorial/a.cpp", "a/b.PNG", "Thumbs.db", "1.in~")
    package = package_of(tmp_path, *clutter, "rules")
    assert list(accounting.unaccounted(package, [package.folder])) == [package.folder / "rules"]


def test_a_setting_is_known_or_refused():
    settings = Config("conf", {"time": "1", "author": "x", "blank": "", "retries": "2"})
    with pytest.raises(Refused, match="conf, mojlib cannot follow the setting retries"):
        settings.allow_only(["time"], ["author"])
