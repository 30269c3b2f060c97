import numpy as np
import pytest

from tests.analysis.simulation import simulate, store
from tests.notebooks.running import run_notebook

NOTEBOOKS = {
    "judge_performance": ("Time from claim to vote", "Nobody has voted yet."),
    "agreement": ("j1.judge differed from the final verdict", "Too few runs have two votes"),
    "debrief": ("For the machine", "No team has submitted yet."),
}


@pytest.mark.parametrize("name", NOTEBOOKS)
@pytest.mark.parametrize("busy", [True, False])
def test_it_runs_on_a_busy_day_and_on_an_empty_one(table, tmp_path, name, busy):
    if busy:
        store(table.contest, simulate(np.random.default_rng(4), 300, [0.2, 0.03, 0.03, 0.03]), table.now)
    table.contest.close()
    shown = run_notebook(name, table.folder, tmp_path)
    of_a_busy_day, of_an_empty_one = NOTEBOOKS[name]
    assert (of_a_busy_day if busy else of_an_empty_one) in shown
    assert (of_an_empty_one in shown) is not busy
