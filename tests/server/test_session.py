"""Whom `mojlib.session()` acts for in a notebook of one's own."""

import pytest

import mojlib
from tests.table import make_contest, refusal_of


@pytest.fixture(autouse=True)
def nobody_named(monkeypatch):
    monkeypatch.delenv("MOJLIB_LOGIN", raising=False)


def test_it_acts_under_a_login_of_the_contest(served, monkeypatch):
    monkeypatch.setenv("MOJLIB_DIR", str(served.folder))
    assert mojlib.session().overview().login == mojlib.attach().overview().login == "chief.cjudge"
    assert mojlib.attach(served.folder).overview().login == "admin.admin"
    assert refusal_of(mojlib.session, "nobody.cjudge") == "unknown_account"
    monkeypatch.setenv("MOJLIB_LOGIN", "J1.judge")
    judge = mojlib.session()
    assert next(judge.watch("overview")).login == "j1.judge"
    assert refusal_of(judge.snapshot) == "forbidden"


def test_among_several_chiefs_it_only_reads_until_one_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("MOJLIB_DIR", str(make_contest(tmp_path / "camp", ["a.cjudge", "b.cjudge"])))
    unnamed, named = mojlib.session(), mojlib.session("b.cjudge")
    assert len(unnamed.problems()) == 2
    assert refusal_of(unnamed.log_out) == "login_required"
    assert named.overview().login == "b.cjudge"
