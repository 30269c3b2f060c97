"""The real clock of a contest, on a machine whose time of day, uptime and boot the test sets."""

import shutil
import time
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest

from mojlib.client import Client
from mojlib.client.direct import DirectTransport
from mojlib.contest import Contest
from mojlib.contest.engine import timekeeping
from mojlib.contest.engine.context import Caller, User
from mojlib.rules.roles import Role
from tests.table import IdleGraders, make_contest, refusal_of

HOUR = 3600
STEPS = pytest.mark.parametrize("step", [6 * HOUR, -6 * HOUR], ids=["forward", "back"])


class Laptop:
    def __init__(self, folder):
        self.folder, self.contest = folder, None
        self.time, self.uptime, self.boot = time.time(), timekeeping.uptime(), timekeeping.boot_id()

    def wait(self, seconds):
        self.time += seconds
        self.uptime += seconds
        self.contest.topics.touch("*")

    def restart(self, step=0, down=0, reboot=False):
        if self.contest:
            with Caller(self.contest).writing() as tx:
                timekeeping.note_time(tx)
            self.contest.close()
            self.wait(down)
        self.time += step
        if reboot:
            self.boot, self.uptime = f"after {self.boot}", 30
        self.contest = Contest(self.folder)
        self.contest.graders = IdleGraders()
        self.admin = Client(DirectTransport(self.contest))

    def in_hours(self, hours):
        return datetime.fromtimestamp(self.time + hours * HOUR, UTC).isoformat()

    def clock(self):
        """The phase, and the minutes to the next one."""
        round_ = self.admin.overview().round
        next_at = {"waiting": round_.starts_at, "running": round_.ends_at}.get(round_.phase)
        return round_.phase, next_at and round((next_at - self.time) / 60)


@pytest.fixture(scope="module")
def waiting(tmp_path_factory):
    return make_contest(tmp_path_factory.mktemp("waiting") / "camp", logins=[], start=None)


@pytest.fixture
def laptop(waiting, tmp_path, monkeypatch):
    laptop = Laptop(shutil.copytree(waiting, tmp_path / "camp"))
    monkeypatch.setattr(timekeeping, "time", SimpleNamespace(time=lambda: laptop.time))
    monkeypatch.setattr(timekeeping, "uptime", lambda: laptop.uptime)
    monkeypatch.setattr(timekeeping, "boot_id", lambda: laptop.boot)
    laptop.restart()
    yield laptop
    laptop.contest.close()


@STEPS
def test_a_corrected_clock_neither_starts_nor_ends_a_round(laptop, step):
    laptop.admin.start_round(laptop.in_hours(4))
    laptop.restart(step, down=HOUR)
    assert laptop.clock() == ("waiting", 180)
    laptop.wait(4 * HOUR)
    laptop.restart(step, down=600)
    assert laptop.clock() == ("running", 230)
    laptop.wait(4 * HOUR)
    laptop.restart(step)
    assert laptop.clock() == ("ended", None)


@STEPS
def test_a_start_is_scheduled_by_the_corrected_clock(laptop, step):
    laptop.time += step
    assert refusal_of(laptop.admin.start_round, laptop.in_hours(4)) == "clock_changed"
    laptop.restart()
    laptop.admin.start_round(laptop.in_hours(4))
    assert laptop.clock() == ("waiting", 240)


@STEPS
def test_after_a_reboot_a_running_round_is_held_for_the_admin(laptop, step):
    laptop.admin.start_round()
    laptop.wait(HOUR)
    laptop.restart(step, down=600, reboot=True)
    assert laptop.clock() == ("paused", None)
    laptop.restart(reboot=True)
    assert [held.left_seconds for held in laptop.admin.held_rounds()] == [pytest.approx(4 * HOUR)]
    laptop.admin.release_clock(minutes=10)
    assert laptop.clock() == ("running", 230)
    assert refusal_of(laptop.admin.release_clock) == "not_held"


@STEPS
def test_a_held_round_can_go_by_the_machines_clock_once_that_is_right(laptop, step):
    laptop.admin.start_round(laptop.in_hours(4))
    laptop.restart(step, down=HOUR, reboot=True)
    assert laptop.clock() == ("waiting", None)
    laptop.restart(-step)
    laptop.admin.release_clock()
    assert laptop.clock() == ("waiting", 180)


def test_rounds_keep_their_order_though_the_clock_goes_back(laptop):
    second = laptop.admin.add_round("Second")
    laptop.admin.end_round()
    laptop.admin.promote()
    laptop.restart(-6 * HOUR)
    laptop.admin.end_round()
    laptop.admin.close_round()
    assert laptop.admin.overview().round.id == second


def test_an_old_run_is_no_repeat_once_the_clock_has_gone_back(laptop):
    first = laptop.admin.submit("A", text="print(3)", language="python")
    laptop.restart(-6 * HOUR, down=600)
    assert laptop.admin.submit("A", text="print(3)", language="python") > first


def test_a_scheduled_start_that_is_held_is_a_no_go(laptop):
    def statuses():
        return [line.status for line in laptop.admin.readiness().lines if line.key == "clock"]

    laptop.admin.start_round(laptop.in_hours(12))
    laptop.restart(down=11 * HOUR, reboot=True)
    assert statuses() == ["fail"]
    laptop.admin.release_clock()
    assert statuses() == []


def test_a_missed_start_is_made_up_whole_and_an_ended_round_stays_ended(laptop):
    laptop.admin.start_round(laptop.in_hours(1))
    laptop.restart(down=9 * HOUR, reboot=True)
    laptop.admin.release_clock()
    assert laptop.clock() == ("running", 300)
    laptop.wait(6 * HOUR)
    laptop.restart(-4 * HOUR, reboot=True)
    assert (laptop.clock(), laptop.admin.held_rounds()) == (("ended", None), [])


def test_a_reboot_holds_each_round_that_could_end_but_no_problem_bank(laptop):
    admin = laptop.admin
    admin.start_round()
    week = admin.add_round("Week", homework=True, deadline=laptop.in_hours(30))
    for each in (week, admin.add_round("Bank", homework=True)):
        admin.open_round(each)
        admin.start_round(round=each)
    laptop.restart(down=HOUR, reboot=True)
    assert [each.id for each in laptop.admin.held_rounds()] == [1, week]
    assert refusal_of(laptop.admin.release_clock) == "which_round"
    laptop.admin.release_clock(round=week)
    assert [each.phase for each in laptop.admin.rounds()] == ["paused", "running", "running"]


@STEPS
@pytest.mark.parametrize(("reboot", "minutes_left"), [(False, 180), (True, 240)])
def test_a_virtual_run_keeps_its_time(laptop, step, reboot, minutes_left):
    def team():
        return Client(DirectTransport(laptop.contest, User("t1", "One", Role.TEAM)))

    laptop.admin.add_account("t1", "One")
    laptop.admin.start_round()
    laptop.wait(5 * HOUR)
    laptop.admin.close_round()
    laptop.admin.allow_virtual(1)
    team().start_virtual(1)
    laptop.wait(HOUR)
    laptop.restart(step, down=HOUR, reboot=reboot)
    assert round((team().overview().round.ends_at - laptop.time) / 60) == minutes_left
