"""Each release leaves a small contest in `released/`, made by `keep_release`. They are never made again."""

import json
import tarfile
from pathlib import Path

import pytest

from mojlib.contest.people.logins import Logins
from tests.table import ADD, PASSWORD, Table

RELEASED = sorted(Path(__file__).with_name("released").glob("*.tar.xz"))


def holds(now, then):
    """Whether all that was there then is there now. Records may have gained fields."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


def test_there_is_one():
    assert RELEASED


@pytest.mark.parametrize("archive", RELEASED, ids=lambda path: path.name)
def test_it_opens_whole_and_goes_on(archive, tmp_path):
    with tarfile.open(archive) as tar:
        for member in filter(tarfile.TarInfo.isfile, tar):
            (tmp_path / member.name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / member.name).write_bytes(tar.extractfile(member).read())
    then = json.loads((tmp_path / "readings.json").read_text())
    table = Table(tmp_path / "camp")
    with table.contest:
        table.now = then["now"]
        for view, arguments, value in then["readings"]:
            assert holds(getattr(table.admin, view)(**arguments), value), (view, arguments)
        for each in table.admin.rounds() if archive.name.startswith(("0.1.", "0.2.")) else ():
            plan = table.admin.round_plan(each.id)
            assert (plan.homework, plan.groups, plan.logins) == (False, [], [])
            assert (plan.own_rules, plan.rules.feedback) == (["feedback"], "verdict")
        assert Logins(table.contest).log_in("sim01", PASSWORD, "desk")
        team = table.as_("sim01")
        table.grade(run := team.submit("A", None, "python", ADD, round=team.overview().round.id), "WA")
        table.admin.decide(run, "WA")
        assert team.submission(run).verdict == "WA"
        table.admin.open_round(table.admin.add_round("Bank", homework=True, scoring="points"))
        for view, arguments, value in then["readings"]:
            if view == "camp_standings" or (view == "board" and arguments["round"] < 3):
                assert holds(getattr(table.admin, view)(**arguments), value), (view, arguments)
