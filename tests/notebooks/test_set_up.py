import pytest

import mojlib
from tests.notebooks.running import run_notebook


@pytest.mark.slow
def test_the_guide_sets_up_a_day(tmp_path):
    shown = run_notebook("set_up", None, tmp_path, twice="me.import_roster", TMPDIR=str(tmp_path))
    assert "Fit for a contest: {'A': True}" in shown
    assert "too_few_judges" in shown

    [folder] = tmp_path.glob("set-up-*/camp")
    me = mojlib.attach(folder)
    assert [(each.name, each.state, each.warmup) for each in me.rounds()] == [
        ("Warm-up", "live", True),
        ("Day 1", "planned", False),
    ]
    assert len(me.accounts()) == 7
    assert len((folder / "slips.csv").read_text().splitlines()) == 1 + 6
    assert me.packages(round=2)[0].verification.agree > 0
