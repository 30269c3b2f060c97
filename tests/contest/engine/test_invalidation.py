"""A view is kept for as long as it is right, and no longer."""

import random
import shutil
from contextlib import suppress
from copy import copy

import pytest

from mojlib import Refused
from mojlib.contest.engine.arguments import Download
from mojlib.contest.engine.context import User
from mojlib.contest.engine.operations import OPERATIONS
from mojlib.memo import Memo
from mojlib.rules.roles import Role
from mojlib.server.readings import Readings
from mojlib.store import changes
from mojlib.store.changes import ResultCache
from mojlib.store.transaction import Memory
from tests.batch.conftest import grader, own_ledger  # noqa: F401
from tests.batch.folders import data, source, write
from tests.contest.engine.random_calls import Calls
from tests.table import IdleGraders, write_problem

ENDINGS = {"end_round", "pause_round", "promote", "close_round", "remove_problem"}
"""They wait for the last passes, since little can be done after them."""
FIRST = dict.fromkeys(("vote", "extend", "give_up"), lambda judge: {"submission": judge.claim_next().id})
"""What chance alone would seldom do before a command, and the arguments that come of it."""
CONSTANT = {"operations", "openapi"}
PASSES, TRIES = 4, 8


@pytest.fixture(autouse=True)
def steady_disk(tmp_path, monkeypatch):
    disk = shutil.disk_usage(tmp_path)
    monkeypatch.setattr(shutil, "disk_usage", lambda _path: disk)  # which changes by itself


def with_nothing_cached(contest):
    fresh = copy(contest)
    fresh.views, fresh.memo, fresh.database = ResultCache(0), Memo(), copy(contest.database)
    fresh.database._memory = Memory(contest.database._memory.schema)
    return fresh


class Watchers:
    """One for each view. Those that are refused try other arguments, and downloads are never cached."""

    def __init__(self, table, calls):
        self.table, self.calls = table, calls
        self.asking = {
            name: None for name, each in OPERATIONS.items() if not each.writes and name not in CONSTANT
        }
        self.answers = {}

    def compare(self, after):
        contest, fresh = self.table.contest, with_nothing_cached(self.table.contest)
        for name, asked in list(self.asking.items()):
            if asked is None:
                user = self.calls.chance.choice(self.calls.users(OPERATIONS[name]))
                asked = user, name, self.calls.arguments(OPERATIONS[name], optional=0)
            try:
                result = contest.call(*asked)
            except Refused:
                self.asking[name] = None
                continue
            if isinstance(result, Download):
                del self.asking[name]
                continue
            if result is self.answers.get(name):
                assert result.value == fresh.call(*asked).value, f"{asked} is stale after {after}"
            self.asking[name], self.answers[name] = asked, result


def test_every_cached_view_equals_a_fresh_one_after_any_operation(table, tmp_path, monkeypatch, grader):  # noqa: F811
    chance = random.Random(16)
    calls = Calls(table, chance, write(tmp_path / "mock", data() | source("t1")))
    watchers, untried = Watchers(table, calls), [each for each in OPERATIONS.values() if each.writes]
    table.admin.configure(languages=["python"])
    for team in ("t1", "t2") * 3:
        table.run(chance.choice(["AC", "WA"]), team)
    monkeypatch.setattr(grader, "languages", IdleGraders.languages, raising=False)

    def succeeds(operation):
        for _ in range(TRIES):
            user, arguments = chance.choice(calls.users(operation)), calls.arguments(operation)
            if first := FIRST.get(operation.name):
                with suppress(Refused):
                    arguments |= first(table.as_(user.login))
                    watchers.compare(after=f"preparing for {operation.name}")
            table.contest.graders = grader if operation.slow else IdleGraders()
            try:
                table.contest.call(user, operation.name, arguments)
            except Refused as refusal:
                refusals.setdefault(operation.name, set()).add(refusal.code)
            else:
                return True
            finally:
                table.contest.graders = IdleGraders()
        return False

    refusals, commands = {}, len(untried)
    for number in range(PASSES):
        for operation in chance.sample(untried, len(untried)):
            if operation.name in ENDINGS and number < PASSES // 2:
                continue
            if not succeeds(operation):
                continue
            untried.remove(operation)
            watchers.compare(after=operation.name)
            if chance.random() < 0.1:
                with suppress(Refused):
                    table.submit(chance.choice(["t1", "t2"]))
                for ticket in table.tickets():
                    table.grade(ticket.run.id, chance.choice(["AC", "WA"]), ticket=ticket)
                table.wait(chance.choice([5, 301]))
                watchers.compare(after="grading and a wait")
    assert [each.name for each in untried if refusals[each.name] == {"bad_argument"}] == []
    assert len(untried) < commands / 2


def test_they_also_do_after_the_steps_that_chance_seldom_reaches(table, tmp_path):
    admin, watchers = table.admin, Watchers(table, Calls(table, random.Random(16), tmp_path))
    admin.configure(manual_verdict=False, freeze_minutes=300)
    day = admin.add_round("Day 2", [write_problem(tmp_path)], freeze_minutes=0)
    run, printout = table.run("WA"), table.t1.request_printout(text="notes").id
    rejudge = admin.rejudge(run)
    steps = [
        lambda: table.grade(run, "AC"),
        lambda: admin.apply_rejudge(rejudge),
        lambda: table.desk.take_printout(printout),
        lambda: table.desk.finish_printout(printout),
        admin.end_round,
        admin.reveal_next,
        admin.unfreeze,
        admin.promote,
        admin.start_round,
        lambda: table.wait(600),
        lambda: admin.amend_entrant("t1", 1, "A visitor", guest=True),
        admin.end_round,
        admin.close_round,
        lambda: admin.allow_virtual(day),
        lambda: table.t2.start_virtual(day),
        lambda: table.t2.end_virtual(day),
        lambda: admin.open_round(admin.add_round("Day 3")),
    ]
    watchers.compare(after="the start")
    for number, step in enumerate(steps):
        step()
        watchers.compare(after=f"step {number}")


def test_a_correction_reaches_the_next_runs_evidence(table):
    first, second = table.run("WA"), table.run("WA")
    table.chief.decide(first, "WA")
    assert table.j1.evidence(second).previous.verdict == "WA"
    table.chief.correct(first, "AC", "A second look")
    assert table.j1.evidence(second).previous.verdict == "AC"


def test_a_vote_reaches_the_rounds_totals(table):
    run = table.run()
    before = table.admin.round_totals(1)
    table.vote(run, j1="AC")
    assert table.admin.round_totals(1) != before


@pytest.mark.parametrize("manual", [True, False])
def test_what_one_team_does_leaves_anothers_pages_alone(table, manual):
    table.admin.configure(manual_verdict=manual)
    table.chief.post_news("Lunch")
    own = table.run("CE", "t2")
    if manual:
        table.chief.decide(own, "CE")
    readings = Readings(table.contest, User("t2", "Name of t2", Role.TEAM))
    for name in ("overview", "problems", "my_round", "submissions", "unread", "documents"):
        readings.value(name, {})
    readings.value("submission", {"submission": own})
    run = table.run("AC", "t1")
    if manual:
        table.vote(run, j1="AC", j2="AC")
    table.t1.mark_read()
    table.t1.set_locale("pt_BR")
    assert not readings.are_stale()
    table.submit("t2")
    assert readings.are_stale()


def test_a_change_that_the_log_has_forgotten_still_counts(table, monkeypatch):
    monkeypatch.setattr(changes, "KEPT_TOPICS", 0)
    assert table.t1.my_round().count == 0
    table.submit("t1")
    table.submit("t2")
    assert table.t1.my_round().count == 1
