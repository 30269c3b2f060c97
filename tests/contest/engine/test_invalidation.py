"""A view is kept for as long as it is right, and no longer."""

import random
import shutil
from contextlib import suppress
from copy import copy
from dataclasses import asdict

import pytest

from mojlib import Refused
from mojlib.contest import Contest
from mojlib.contest.engine.arguments import Download
from mojlib.contest.engine.context import Caller, User
from mojlib.contest.engine.lookups import find_round
from mojlib.contest.engine.operations import OPERATIONS
from mojlib.contest.people.logins import Logins
from mojlib.contest.review.intake import RETRIES
from mojlib.memo import Memo
from mojlib.remote.judges import RemoteJudge, save_judges
from mojlib.rules.roles import Role
from mojlib.server.readings import Readings
from mojlib.store import changes
from mojlib.store.changes import ResultCache
from mojlib.store.transaction import Memory
from tests.batch.conftest import grader, own_ledger  # noqa: F401
from tests.batch.folders import data, source, write
from tests.contest.engine.random_calls import Calls
from tests.contest.messages.test_documents import blank_pdf
from tests.contest.rejudging.test_rejudging import fail
from tests.contest.runs.test_hunting import accept, hunt
from tests.grading.generate.doubling import RIGHT_PYTHON, WEAK_PYTHON, doubling
from tests.table import ADD, PASSWORD, IdleGraders, write_problem

ENDINGS = {"end_round", "pause_round", "promote", "close_round", "remove_problem"}
"""They wait for the last passes, since little can be done after them."""
REVIEW = {"claim", "claim_next", "extend", "give_up", "vote"}
"""Chance alone would seldom leave them a run to act on."""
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
            name: None
            for name, each in sorted(OPERATIONS.items())
            if not each.writes and name not in CONSTANT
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


def prepare_review(table, name, judge):
    """Returns the arguments that come of it."""
    table.admin.configure(manual_verdict=True)
    table.admin.hold_problem("A", held=False)
    run = table.run("WA")
    if name.startswith("claim"):
        return {"submission": run} if name == "claim" else {}
    return {"submission": judge.claim_next().id}


def test_every_cached_view_equals_a_fresh_one_after_any_operation(table, tmp_path, monkeypatch, grader):  # noqa: F811
    chance = random.Random(16)
    calls = Calls(table, chance, write(tmp_path / "mock", data() | source("t1")))
    watchers, untried = (
        Watchers(table, calls),
        [each for _name, each in sorted(OPERATIONS.items()) if each.writes],
    )
    table.admin.configure(languages=["python"])
    for team in ("t1", "t2") * 3:
        table.run(chance.choice(["AC", "WA"]), team)
    monkeypatch.setattr(grader, "languages", IdleGraders.languages, raising=False)

    def succeeds(operation):
        for _ in range(TRIES):
            user, arguments = chance.choice(calls.users(operation)), calls.arguments(operation)
            if operation.name in REVIEW:
                with suppress(Refused):
                    arguments |= prepare_review(table, operation.name, table.as_(user.login))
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
    assert REVIEW.isdisjoint(each.name for each in untried)
    assert len(untried) < commands / 2


@pytest.fixture
def watched(table, tmp_path, monkeypatch):
    """For the commands that chance seldom gets to succeed: the views are compared after each that a test calls."""
    table.admin.configure(manual_verdict=False)
    watchers, call = Watchers(table, Calls(table, random.Random(16), tmp_path)), Contest.call

    def watched_call(contest, user, name, *arguments, **named):
        result = call(contest, user, name, *arguments, **named)
        if OPERATIONS[name].writes:
            watchers.compare(after=name)
        return result

    watchers.compare(after="the start")
    monkeypatch.setattr(Contest, "call", watched_call)
    return watchers


def test_they_also_do_through_a_day_and_after_it(table, watched, tmp_path):
    admin = table.admin
    admin.configure(freeze_minutes=300)
    day = admin.add_round("Day 2", [write_problem(tmp_path)], freeze_minutes=0)
    admin.move_round(admin.add_round("Day 3"), 2)
    rejudge = admin.rejudge(run := table.run("WA"))
    table.grade(run, "AC")
    watched.compare(after="grading")
    admin.apply_rejudge(rejudge)
    admin.pause_round()
    admin.resume_round()
    admin.end_round()
    admin.reveal_next()
    admin.unfreeze()
    admin.promote()
    admin.start_round()
    table.wait(600)
    watched.compare(after="a wait")
    admin.amend_entrant("t1", 1, "A visitor", guest=True)
    admin.leave_out_round(1, "A power cut")
    admin.count_round(1, "It was brief")
    admin.end_round()
    admin.close_round()
    admin.allow_virtual(day)
    table.t2.start_virtual(day)
    table.t2.end_virtual(day)
    admin.count_virtual(day, "t2")
    admin.open_practice(1)
    table.t1.practise(1, "A", text=ADD, language="python")
    admin.open_round(admin.successor())


def test_they_also_do_through_the_jurys_work(table, watched):
    chief, runs = table.chief, [fail(table, team) for team in ("t1", "t2", "t3")]
    chief.clear_test("A", "2")
    chief.drop_rejudge(chief.rejudge())
    chief.correct(runs[0], "TLE", "A second look")
    drill = chief.send_drill("Morning", [{"submission": runs[1]}])
    table.j1.answer_drill(table.j1.my_drills()[0].id, "WA")
    chief.close_drill(drill)
    run = table.submit()
    for _attempt in range(1 + RETRIES):
        table.grade(run, "JE")
    watched.compare(after="grading")
    chief.grade_again()
    chief.reserve_question(question := table.t1.ask("May a be 0?"))
    chief.free_question(question)
    chief.reserve_question(question)
    chief.answer_question(question, "No")
    chief.edit_answer(question, "Yes", public=True)
    chief.sound_alarm_drill()
    chief.acknowledge_alarm_drill(heard=True)


def test_they_also_do_through_a_review(table, watched):
    table.admin.configure(manual_verdict=True)
    run = table.run("WA")
    watched.compare(after="grading")
    table.j1.extend(table.j1.claim_next().id)
    table.j1.give_up(run)
    table.vote(run, j1="WA", j2="WA")


def test_they_also_do_in_the_room(table, watched):
    table.run("AC")
    watched.compare(after="grading")
    table.desk.deliver_balloon("t1", "A")
    table.desk.take_back_balloon("t1", "A")
    printout = table.t1.request_printout(text="notes").id
    for step in (table.desk.take_printout, table.desk.free_printout, table.desk.finish_printout):
        step(printout)
    table.t1.cancel_printout(table.t1.request_printout(text="more notes").id)
    logins = Logins(table.contest)
    logins.log_in("t1", PASSWORD, "a")
    logins.save()
    watched.compare(after="a login")
    table.admin.release_machine("t1")
    with Caller(table.contest).writing() as tx:  # as a restart of the machine does
        tx.update("rounds", 1, **asdict(find_round(tx, 1).clock.held(tx.now)))
    watched.compare(after="a restart")
    table.admin.release_clock()


def test_they_also_do_while_a_round_is_set_up(table, watched, tmp_path):
    admin = table.admin
    admin.upload_document("booklet", pdf := blank_pdf(tmp_path / "ours.pdf"))
    admin.show_round_file(admin.add_round_file(pdf), "start")
    admin.make_problem(admin.add_loose_files([write_problem(tmp_path, "loose")]))
    admin.discard_draft(admin.add_loose_files([pdf]))
    (header := tmp_path / "testlib.h").write_text("void registerTestlibCmd();\n")
    admin.set_testlib(header)
    (checker := tmp_path / "check.py").write_text("exit(42)\n")
    admin.set_checker("C", [checker], "kattis")
    admin.match_ghosts(admin.import_ghosts(1, [watched.calls.past], preview=True).id)
    far = RemoteJudge(name="far", kind="clics", url="http://127.0.0.1:1", contest="c", login="l", secret="s")
    save_judges(table.folder, {"far": far})
    admin.reread_remote_judges()
    admin.move_remote_problem(admin.add_remote_problem("far", "hello", "Hello"), "far", "again", points=50)


def test_they_also_do_through_the_hunts(table, watched, tmp_path):
    table.admin.add_problems([doubling(tmp_path / "twice")])
    for number in range(3):  # or the weak runs would outvote the model solution
        accept(table, "t3", f"{RIGHT_PYTHON}\n# {number}\n")
    for team, settle in {"t1": table.chief.dismiss_weak_test, "t2": table.chief.add_weak_test}.items():
        accept(table, team, f"{WEAK_PYTHON}\n# {team}\n")
        hunt(table, tmp_path)
        watched.compare(after="a find")
        settle(table.chief.weak_tests()[0].id)


def test_they_also_do_when_a_student_asks_for_a_small_input(table, watched, tmp_path):
    table.admin.add_problems([doubling(tmp_path / "twice")])
    for step in (table.admin.end_round, table.admin.close_round):
        step()
    table.admin.open_practice(1)
    table.grade(run := table.t1.practise(1, "C", text=WEAK_PYTHON, language="python"), "WA")
    watched.asking["small_input"] = User("t1", "t1", Role.TEAM), "small_input", {"submission": run}
    watched.compare(after="grading")
    table.t1.find_small_input(run)


def test_they_also_do_as_a_batch_becomes_a_round(table, watched, tmp_path, monkeypatch, grader):  # noqa: F811
    monkeypatch.setattr(grader, "languages", IdleGraders.languages, raising=False)
    admin, table.contest.graders = table.admin, grader
    table.contest.topics.touch("graders")
    batch = admin.add_batch([folder := write(tmp_path / "mock", data() | source("t1"))])
    admin.grade_batch(batch)
    admin.add_batch_round(batch)
    admin.set_batch_score(batch, "t1", "sum", "An appeal", score=10)
    admin.replace_batch_file(batch, "sum", next(folder.rglob("sum.c")), "The wrong file", player="t1")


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
