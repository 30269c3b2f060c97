import copy
import pickle
import pydoc

import pytest

from mojlib.record import Restricted, Struct


class Run(Struct):
    id: int
    login: Restricted[str]


def test_declared_fields_and_other_keys_are_attributes():
    run = Run(id=7, extra="x")
    assert (run.id, run.extra, dir(run)) == (7, "x", ["extra", "id"])
    assert pickle.loads(pickle.dumps(run)).id == copy.deepcopy(run).id == 7


def test_a_field_hides_no_method_and_adds_nothing_to_help():
    class Page(Struct):
        items: list[Run]

    assert list(Page(items=[]).items()) == [("items", [])]
    assert "methodcaller" not in pydoc.render_doc(Run)


def test_a_field_that_is_left_out_is_no_attribute():
    assert not hasattr(Run(id=7), "login")
    with pytest.raises(KeyError):
        Run(id=7)["login"]
