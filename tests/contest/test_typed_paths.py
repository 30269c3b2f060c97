import pytest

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
