import pytest

import mojlib
from mojlib.batch import check_folder
from mojlib.contest.creation import create_contest
from mojlib.contest.engine.context import OWNER
from tests.table import refusal_of


@pytest.mark.parametrize(
    ("command", "parameter"),
    [("add_batch", "folder"), ("add_problems", "problems"), ("add_loose_files", "files")],
)
def test_a_home_that_does_not_exist_is_refused_as_any_missing_path_is(
    table, tmp_path, monkeypatch, command, parameter
):
    def refusal(path):
        return refusal_of(table.contest.call, OWNER, command, {parameter: [path]})

    monkeypatch.chdir(tmp_path)
    assert refusal("~no-such-user/exam") == refusal("absent/exam")


def test_so_it_is_among_the_problems_of_a_new_contest(tmp_path, monkeypatch):
    def refusal(path):
        return refusal_of(create_contest, tmp_path / "camp", problems=[path])

    monkeypatch.chdir(tmp_path)
    assert refusal("~no-such-user/add") == refusal("absent/add")


@pytest.mark.parametrize(
    "use",
    [
        lambda table, path: mojlib.attach(path).overview(),
        lambda table, path: mojlib.load(path),
        lambda table, path: table.t1.submit("A", path),
        lambda table, path: check_folder(path),
    ],
)
def test_so_it_is_in_a_notebook(table, tmp_path, monkeypatch, use):
    monkeypatch.chdir(tmp_path)
    assert refusal_of(use, table, "~no-such-user/a") == refusal_of(use, table, "absent/a")
