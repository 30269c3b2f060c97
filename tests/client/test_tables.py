import copy
import json
import pickle

import pandas as pd
import pytest

from mojlib.client.decoding import decoded
from mojlib.client.tables import SHOWN_ROWS

HOSTILE = "<img src=x onerror=alert(1)>"


def test_a_list_is_a_frame_with_real_times_and_only_what_the_role_sees(table):
    table.run()
    frame = table.j1.queue().df
    assert frame.machine.tolist() == ["AC"]
    assert frame.submitted_at[0].timestamp() == pytest.approx(table.now, abs=1e-5)
    assert frame.conflict_at[0] is pd.NaT
    assert "login" not in frame
    assert table.chief.queue().df.login.tolist() == ["t1"]


def test_an_empty_list_has_its_columns(table):
    assert table.j1.queue().df.query("claimable and votes > 0").submitted_at.dt.hour.tolist() == []


def test_nested_fields_are_columns_even_where_they_are_missing(table):
    table.chief.decide(table.run(), "AC")
    assert table.desk.balloons().df.problem_letter.tolist() == ["A"]
    documents = table.t1.documents().df
    assert "published" not in documents
    assert documents.published_made_at.isna().all()


def test_a_board_has_columns_for_every_problem(table):
    table.chief.decide(table.run("WA"), "WA")
    table.wait(600)
    table.chief.decide(table.run(), "AC")
    table.run(team="t2")
    board = table.public.board()
    frame = board.df.set_index("login")
    assert frame.loc["t1", ["rank", "penalty", "A_minute", "A_rejections"]].tolist() == [1, 30, 10, 1]
    assert (frame.A_pending.tolist(), frame.B_rejections.tolist()) == ([0, 1, 0], [0, 0, 0])
    assert "<td>+1 (10)</td>" in board._repr_html_()
    assert "<td>?1</td>" in board._repr_html_()


def test_a_log_has_a_row_for_each_test(table):
    log = table.j1.evidence(table.run("WA", compiler_output=HOSTILE)).log
    assert log.df.set_index("name").verdict.dropna().to_dict() == {"2": "WA"}
    assert "&lt;img" in log._repr_html_()


def test_text_stays_text(table):
    table.admin.edit_account("t1", name=HOSTILE)
    table.admin.edit_round(name=HOSTILE)
    for result in (table.admin.accounts(), table.public.board()):
        assert "&lt;img" in result._repr_html_()
        assert "<img" not in result._repr_html_()


def test_a_long_list_shows_its_start_and_its_length():
    blockers = decoded("blockers", [{"code": "x", "message": "y"}] * 1000)
    assert blockers._repr_html_().count("<td>x</td>") == SHOWN_ROWS
    assert f"{SHOWN_ROWS} / 1000" in blockers._repr_html_()
    assert len(blockers.df) == 1000


def test_what_only_a_newer_daemon_knows_is_kept():
    assert decoded("claim", {"id": 1, "more": [{"x": 2}]}).more[0].x == 2
    assert decoded("unheard_of", [{"a": {"b": 1}}]).df.a_b.tolist() == [1]


def test_results_are_still_dicts_and_lists(table):
    table.run()
    for result in (table.chief.queue(), table.public.board()):
        assert result == json.loads(json.dumps(result)) == copy.deepcopy(result)
        assert pickle.loads(pickle.dumps(result)).df.equals(result.df)
