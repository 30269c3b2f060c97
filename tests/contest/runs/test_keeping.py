"""Which rejudges keep results. `Table.grade` gives one for the test "2" alone."""

import pytest

from tests.table import write_problem


@pytest.fixture
def run(table, tmp_path):
    """Graded, before a test was added."""
    run, package = table.run("AC"), write_problem(tmp_path / "mended")
    (package / "3.in").write_text("5 5\n")
    (package / "3.ans").write_text("10\n")
    table.admin.replace_package("A", [package])
    return run


def test_only_a_stale_rejudge_keeps_results_and_the_log_says_so(table, run):
    for everything in ({"problem": "A"}, {"stale": True, "fresh": True}, {"stale": True, "submission": run}):
        rejudge = table.chief.rejudge(**everything)
        assert table.ticket(run).job.kept is None
        table.chief.drop_rejudge(rejudge)

    rejudge = table.chief.rejudge(stale=True)
    table.grade(run, "AC", tests=table.ticket(run).job.kept.tests)
    table.chief.apply_rejudge(rejudge)
    assert [each.name for each in table.chief.evidence(run).log.tests if each.kept] == ["2"]
    assert "with a dashed edge: 1." in table.screen(table.chief, "chief", f"tab=review&id={run}")


def test_a_lost_result_is_graded_afresh(table, run):
    [row] = table.rows("SELECT result_digest FROM judgings")
    table.contest.files.path(row.result_digest).unlink()
    table.restart()
    table.chief.rejudge(stale=True)
    assert table.ticket(run).job.kept is None
