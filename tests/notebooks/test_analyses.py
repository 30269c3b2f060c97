import numpy as np
import pytest

import mojlib
from tests.analysis.simulation import simulate, store
from tests.notebooks.running import run_notebook

ON_A_BUSY_DAY = {
    "agreement": ("j1.judge differed from the final verdict", "Time from claim to vote"),
    "debrief": ("For the machine",),
    "console": ("Name of t1",),
}
ON_AN_EMPTY_CONTEST = {
    "agreement": ("Too few runs have two votes", "Nobody has voted yet."),
    "debrief": ("No team has submitted yet.", "No problem has been solved yet."),
    "console": ("No conflicts.", "There are no rows.", 'data-command="start_round"'),
    "warm_up_readiness": ("No team has submitted yet.", "No-go"),
}


@pytest.mark.parametrize("name", ON_A_BUSY_DAY)
def test_it_runs_on_a_busy_day(table, tmp_path, name):
    store(table.contest, simulate(np.random.default_rng(4), 300, [0.2, 0.03, 0.03, 0.03]), table.now)
    table.contest.close()
    shown = run_notebook(name, table.folder, tmp_path)
    assert [text for text in ON_A_BUSY_DAY[name] if text not in shown] == []
    assert "Traceback" not in shown


@pytest.mark.parametrize("name", ON_AN_EMPTY_CONTEST)
def test_it_runs_on_a_contest_with_no_team_judge_or_problem(tmp_path, name):
    mojlib.create_contest(folder := tmp_path / "camp")
    shown = run_notebook(name, folder, tmp_path)
    assert [text for text in ON_AN_EMPTY_CONTEST[name] if text not in shown] == []
    assert "Traceback" not in shown
