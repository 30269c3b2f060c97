import pytest

import mojlib
from tests.notebooks.running import run_notebook


@pytest.mark.slow
def test_the_guide_goes_from_an_idea_to_a_round(tmp_path):
    shown = run_notebook("authoring", None, tmp_path, TMPDIR=str(tmp_path))
    assert "Fit for a contest: True" in shown
    assert "<Figure" in shown
    assert "WA on " in shown

    [folder] = tmp_path.glob("authoring-*/camp")
    me = mojlib.attach(folder)
    assert [(each.title, each.tests) for each in me.problems(round=me.rounds()[-1].id)] == [
        ("Best Stretch", 8)
    ]
