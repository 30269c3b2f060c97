import pytest

from mojlib.contest.engine.context import Caller
from tests.table import make_contest, refusal_of


def test_accepting_pe_passes_no_run_whose_grading_stopped_at_one(table):
    stopped, misread = table.run("PE"), table.run("WA", team="t2")
    table.admin.configure(accept_pe=True)
    for run in (stopped, misread):
        table.vote(run, j1="PE", j2="PE")
    assert [run.verdict for run in table.chief.submissions()] == ["PE", "AC"]


def test_a_remote_judges_pe_can_be_accepted(table):
    run = table.run("PE")
    with Caller(table.contest).writing() as tx:
        tx.run("INSERT INTO remote_problems SELECT problem_id, 'far', '1' FROM submissions")
    table.admin.configure(accept_pe=True, manual_verdict=False)
    assert table.t1.submission(run).verdict == "AC"


def test_an_unknown_setting_is_refused_whatever_its_name(table):
    for name in ("freeze", "tx", "self"):
        assert refusal_of(table.admin.configure, **{name: 1}) == "bad_argument"


@pytest.mark.parametrize("quorum", [0, 6])
def test_a_new_contest_needs_an_n_from_one_to_five(tmp_path, quorum):
    assert refusal_of(make_contest, tmp_path / "camp", quorum=quorum) == "bad_argument"


@pytest.mark.parametrize(
    ("options", "code"),
    [({"languages": ["cobol"]}, "unknown_language"), ({"start": "2020-01-31 14:30"}, "bad_time")],
)
def test_a_new_contest_refuses_what_could_not_be_played(tmp_path, options, code):
    assert refusal_of(make_contest, tmp_path / "camp", ["t1"], **options) == code
    assert not (tmp_path / "camp").exists()
