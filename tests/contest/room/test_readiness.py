"""Every test starts from a warm-up in which all went well, breaks one thing, and sees its line fail."""

import json
import shutil
import subprocess
import time
from collections import Counter
from concurrent.futures import Future
from contextlib import closing
from dataclasses import replace
from fractions import Fraction
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect
from pypdf import PdfWriter

from mojlib.contest.engine.context import Caller
from mojlib.contest.people.logins import Logins
from mojlib.contest.room.readiness import probes
from mojlib.contest.room.readiness.report import CHECKS
from mojlib.grading.job import Result
from mojlib.grading.languages.definitions import LANGUAGES
from mojlib.rules.verdicts import Verdict
from tests.daemon import MOJLIB, Daemon, eventually
from tests.notebooks.running import run_notebook
from tests.table import ADD, PASSWORD, IdleGraders, Table, make_contest, refusal_of, write_problem

KINDS = ("info_sheet", "booklet", "time_limits")


def package(folder, name, solution=ADD):
    path = write_problem(folder, name)
    (path / "submissions/accepted").mkdir(parents=True)
    (path / "submissions/accepted/add.py").write_text(solution)
    return path


def really(table, command, **arguments):
    """With real graders in place of the table's idle ones."""
    table.contest.graders = None
    try:
        return command(**arguments)
    finally:
        table.contest.graders = IdleGraders()


def log_in(table, login):
    return Logins(table.contest).log_in(login, PASSWORD, "127.0.0.1", "en")


@pytest.fixture(scope="module")
def rehearsed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rehearsed")
    table = Table(make_contest(folder / "camp", warmup=True))
    with closing(table.contest):
        table.admin.configure(languages=["python", "c"])
        really(table, table.admin.add_round, name="Day 1", problems=[package(folder, "next")])
        for team, pair in {"t1": ("j1", "j2"), "t2": ("j1", "j3"), "t3": ("j2", "j3")}.items():
            log_in(table, team)
            run = table.run(team=team, language="c" if team == "t3" else "python")
            for judge in pair:
                getattr(table, judge).note_opened(run)
            table.vote(run, **dict.fromkeys(pair, "AC"))
        table.admin.sound_alarm_drill()
        table.chief.acknowledge_alarm_drill(heard=True)
        really(table, table.chief.run_readiness_checks)
        really(table, table.admin.verify_problems, round=2)
        table.wait(60)
        table.admin.end_round()
        table.admin.back_up()
    return table


def free_gib(monkeypatch, gib):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=gib * 2**30))


@pytest.fixture
def ready(rehearsed, tmp_path, monkeypatch):
    free_gib(monkeypatch, 50)
    table = Table(shutil.copytree(rehearsed.folder, tmp_path / "camp"))
    table.now = rehearsed.now
    table.contest.present = Counter(["chief.cjudge", "j1.judge", "j2.judge"])
    monkeypatch.setattr("mojlib.contest.room.readiness.setup.backup_warnings", lambda tx: [])  # of one disk
    table.admin.configure(backup_folder=str(tmp_path))
    table.admin.back_up()
    yield table
    table.contest.close()


def report(table):
    table.wait(5)
    return {line.key: line for line in table.chief.readiness().lines}


def trouble(table):
    return {key: line.status for key, line in report(table).items() if line.status != "pass"}


def publish_all(table, tmp_path):
    writer = PdfWriter()
    writer.add_blank_page(100, 100)
    writer.write(tmp_path / "sheet.pdf")
    for kind in KINDS:
        table.chief.upload_document(kind, tmp_path / "sheet.pdf")
        table.chief.publish_document(kind)


def test_both_questions_turn_green(ready, tmp_path):
    assert trouble(ready) == {}
    lines = report(ready)
    assert (ready.chief.readiness().question, ready.chief.readiness().status) == ("promote", "pass")
    assert lines["teams_accepted"].evidence == "3 of 3. By language: Python 3 (2), C (1)."
    assert "Ready to promote? <span" in ready.screen(ready.chief, "chief", "tab=readiness")

    ready.admin.promote()
    assert trouble(ready) == {"documents": "fail"}
    assert "?tab=documents" in ready.screen(ready.admin, "admin", "tab=readiness")
    publish_all(ready, tmp_path)
    assert (ready.chief.readiness().question, ready.chief.readiness().status) == ("start", "pass")
    assert {*lines, *report(ready), "rehearsal", "clock", "secrets", "line_ups"} == set(CHECKS)

    ready.admin.edit_problem("A", cpu_seconds=3)
    assert trouble(ready) == {"documents": "fail", "problems": "fail"}
    assert report(ready)["documents"].missing == ["booklet", "time_limits"]


def test_blockers(ready):
    ready.admin.extend_round(30)
    ready.run()
    assert trouble(ready) == {"blockers": "fail"}
    assert report(ready)["blockers"].missing == ["not_ended", "open_items", "pending_verdicts"]
    assert "?tab=clock" in ready.screen(ready.admin, "admin", "tab=readiness")


def test_judges_present(ready):
    ready.contest.present = Counter(["j1.judge", "j2.judge"])
    assert trouble(ready) == {"judges_present": "warn"}
    ready.contest.present = Counter({"j1.judge": 3, "admin.admin": 1, "t1": 1})
    assert trouble(ready) == {"judges_present": "fail"}


def test_options(ready):
    ready.chief.set_options([each for each in ready.chief.options() if each.verdict != "MLE"])
    assert trouble(ready) == {"options": "fail"}
    assert report(ready)["options"].missing == ["MLE"]


def test_matrix(ready):
    ready.chief.set_matrix([{"verdict": "CE"}, {"verdict": "WA", "language": "c"}, {"problem": "A"}])
    assert report(ready)["matrix"].evidence == "Released without a vote: WA (in part), CE."
    ready.admin.promote()
    assert trouble(ready)["matrix"] == "warn"
    ready.chief.set_matrix([{}])
    assert trouble(ready)["matrix"] == "fail"


def test_a_new_judge_must_open_vote_and_meet_the_others(ready):
    ready.admin.add_account("j4.judge", "Fourth")
    assert trouble(ready) == dict.fromkeys(["judges_opened", "judges_voted", "judges_paired"], "fail")
    ready.admin.extend_round(30)
    fourth, run = ready.as_("j4.judge"), ready.submit()
    fourth.note_opened(run)  # it has no log yet
    assert report(ready)["judges_opened"].missing == ["j4.judge"]
    ready.grade(run)
    assert 'data-when-shown="note_opened"' in ready.screen(fourth, "judge", f"tab=review&id={run}")
    fourth.note_opened(run)
    fourth.claim(run)
    fourth.vote(run, "AC")
    ready.vote(run, j2="AC")
    assert trouble(ready) == {"blockers": "fail", "judges_paired": "fail"}
    assert report(ready)["judges_paired"].missing == ["j1.judge + j4.judge", "j3.judge + j4.judge"]


def test_alarm(ready):
    ready.admin.sound_alarm_drill()
    assert trouble(ready) == {"alarm": "fail"}
    assert 'data-alarm="drill-2"' in ready.screen(ready.chief, "judge")
    assert refusal_of(ready.admin.acknowledge_alarm_drill, True) == "no_alarm_drill"
    ready.chief.acknowledge_alarm_drill(heard=False)
    assert report(ready)["alarm"].evidence == "chief.cjudge heard nothing."
    assert trouble(ready) == {"alarm": "fail"}
    ready.chief.sound_alarm_drill()
    ready.wait(125)
    assert refusal_of(ready.chief.acknowledge_alarm_drill, True) == "no_alarm_drill"


def test_a_reset_password_must_be_tried_again(ready):
    ready.admin.reset_passwords(["t2"])
    assert trouble(ready) == {"teams_logged_in": "fail"}
    assert report(ready)["teams_logged_in"].missing == ["t2"]


def test_an_accept_lapses_with_its_language(ready):
    ready.admin.configure(languages=["python"])
    assert trouble(ready) == {"teams_accepted": "fail"}
    assert report(ready)["teams_accepted"].missing == ["t3"]


def test_graders(ready):
    ready.submit()  # late, so it blocks nothing
    ready.wait(61)
    assert trouble(ready) == {"graders": "fail"}
    ready.contest.graders = None
    assert report(ready)["graders"].evidence == "No grader is alive."


def test_self_tests_lapse_with_their_language_and_fail_if_it_is_broken(ready, monkeypatch):
    monkeypatch.setitem(LANGUAGES, "c", replace(LANGUAGES["c"], self_test="int main() { return 0; }"))
    assert trouble(ready) == {"self_tests": "fail"}
    assert report(ready)["self_tests"].evidence.startswith("C: Lapsed")
    really(ready, ready.chief.run_readiness_checks)
    assert trouble(ready) == {"self_tests": "fail"}
    assert report(ready)["self_tests"].evidence.startswith("C: A correct program got WA")


class Answering(IdleGraders):
    def __init__(self, verdict, message=""):
        self.result = Result(Verdict(verdict), Fraction(100), message=message)

    def submit(self, job, on_status=None):
        (future := Future()).set_result(self.result)
        return future


def test_the_canary_fails_with_the_graders_or_the_release(ready, monkeypatch):
    ready.contest.graders = Answering("JE", "The sandbox is gone.")
    ready.chief.run_readiness_checks()
    assert (trouble(ready)["canary"], report(ready)["canary"].evidence) == ("fail", "The sandbox is gone.")
    ready.contest.graders = Answering("AC")
    monkeypatch.setattr(probes, "record_result", lambda *given: None)
    ready.chief.run_readiness_checks()
    assert trouble(ready) == {"canary": "fail"}


@pytest.mark.parametrize("manual", [True, False])
def test_the_canary_leaves_no_trace(ready, manual):
    def contents():
        with Caller(ready.contest).reading() as tx:
            tables = set(tx.column("SHOW TABLES")) - {"probes", "events"}
            events = tx.rows("SELECT * FROM events WHERE kind != 'probed'")
            return events, {name: tx.rows(f"SELECT * FROM {name} ORDER BY ALL") for name in tables}

    ready.admin.configure(manual_verdict=manual)
    ready.contest.graders, before = Answering("AC"), contents()
    assert set(ready.chief.run_readiness_checks().values()) == {""}
    assert contents() == before


def test_problems(ready, tmp_path):
    ready.admin.add_problems([write_problem(tmp_path, "bare")], round=2)
    assert trouble(ready) == {"problems": "warn"}
    ready.admin.replace_package("A", [package(tmp_path, "next", "print(3)\n")], round=2)
    assert report(ready)["problems"].evidence.startswith("Not verified with the present tests and limits: A.")
    really(ready, ready.admin.verify_problems, problem="A", round=2)
    assert trouble(ready) == {"problems": "fail"}
    assert report(ready)["problems"].evidence.startswith("Failed: A.")


def test_a_problem_that_nothing_confirms_is_no_plain_go(ready, tmp_path):
    def line_for(path):
        ready.admin.replace_package("A", [path], round=2)
        really(ready, ready.admin.verify_problems, problem="A", round=2)
        line = report(ready)["problems"]
        return line.status, line.evidence

    unconfirmed = package(tmp_path, "unconfirmed", "print(0)\n")
    (unconfirmed / "submissions/accepted").rename(unconfirmed / "submissions/wrong_answer")
    (unconfirmed / "statement.md").unlink()
    status, evidence = line_for(unconfirmed)
    assert status == "warn"
    assert evidence.startswith("No correct solution confirms the answers: A. No statement: A.")

    faulty = tmp_path / "faulty"
    write_problem(faulty / "data", "secret").joinpath("statement.md").unlink()
    (faulty / "problem.yaml").write_text("name: Faulty\n")
    (faulty / "input_validators").mkdir()
    (faulty / "input_validators/rejects_all.py").write_text("raise SystemExit(43)\n")
    assert line_for(faulty)[0] == "fail"


@pytest.mark.parametrize(("gib", "status"), [(1, "warn"), (0.1, "fail")])
def test_disk(ready, monkeypatch, gib, status):
    free_gib(monkeypatch, gib)
    assert trouble(ready) == {"disk": status}


def test_backup(ready):
    ready.wait(1000)
    ready.chief.post_news("A change")
    assert trouble(ready) == {}
    ready.wait(1000)
    assert trouble(ready) == {"backup": "fail"}
    ready.admin.back_up()
    assert trouble(ready) == {}
    ready.admin.configure(backup_folder="")
    assert trouble(ready) == {"backup": "warn"}
    shutil.rmtree(ready.folder / "backups")
    assert trouble(ready) == {"backup": "fail"}


def test_tests_of_the_machine_do_not_last_until_tomorrow(ready):
    ready.wait(13 * 3600)
    assert trouble(ready) == dict.fromkeys(["alarm", "self_tests", "canary"], "fail")


def test_a_new_warm_up_asks_for_new_evidence(ready):
    ready.admin.edit_round(2, warmup=True)
    ready.admin.promote()
    assert "judges_voted" not in report(ready)
    ready.admin.start_round()
    assert {"judges_opened", "judges_voted", "judges_paired", "teams_accepted"} <= set(trouble(ready))


def test_a_day_from_a_batch_is_no_rehearsal_even_when_it_is_replaced(ready, tmp_path):
    ready.admin.promote()
    before, exam = trouble(ready), tmp_path / "exam"
    for name, text in {
        "evaldata/sum1.in": "1 2",
        "evaldata/sum1.ans": "3",
        "players/t1/sum/sum.c": "?",
    }.items():
        (exam / name).parent.mkdir(parents=True, exist_ok=True)
        (exam / name).write_text(text)
    ready.wait(60)
    ready.contest.graders = Answering("CE")
    ready.admin.grade_batch(batch := ready.admin.add_batch(exam))
    for _ in range(2):
        ready.admin.add_batch_round(batch)
    assert (trouble(ready), ready.chief.readiness().rehearsals) == (before, [1])


def test_the_canary_flies_between_two_rounds(ready):
    ready.admin.close_round()
    ready.contest.graders = Answering("AC")
    ready.chief.run_readiness_checks()
    assert trouble(ready) == {}
    assert ready.admin.rounds()[0].state == "closed"


def test_an_ungraded_run_in_an_archive_holds_nobody_up(ready):
    ready.submit()  # late
    ready.admin.promote()
    ready.wait(61)
    assert "graders" not in trouble(ready)


def test_with_no_warm_up_and_no_manual_verdicts(tmp_path):
    table = Table(make_contest(tmp_path / "camp", start=None, manual_verdict=False))
    with closing(table.contest):
        assert trouble(table)["rehearsal"] == "warn"
        assert not any(key.startswith("judges") for key in report(table))


def test_the_notebook(ready, tmp_path):
    ready.admin.add_account("t4", "Latecomer")
    ready.contest.close()
    shown = run_notebook("warm_up_readiness", ready.folder, tmp_path)
    assert all(each in shown for each in ("Ready to promote?", "No-go", "Missing: t4.", "<svg", "j3.judge"))


@pytest.mark.slow
def test_the_drill_in_a_browser_and_the_exit_status(tmp_path, room):
    folder = make_contest(tmp_path / "camp", ["admin.admin", "chief.cjudge", "t1"], start=None)
    table = Table(folder)
    with closing(table.contest):
        table.now = time.time()
        table.admin.configure(languages=["python"], manual_verdict=False)
        publish_all(table, tmp_path)

    def mojlib_ready(*options):
        return subprocess.run(
            [MOJLIB, "ready", folder, *options], capture_output=True, text=True, check=False
        )

    with Daemon(folder) as daemon:
        admin = daemon.connect("admin.admin")
        daemon.connect("t1")
        admin.back_up()
        chief = room.visit(daemon.url, "chief.cjudge", "/contest/chief/?tab=readiness")
        chief.evaluate("window.tunes = []; addEventListener('sounded', (event) => tunes.push(event.detail))")
        eventually(lambda: admin.graders().capacity)
        refused = mojlib_ready("--run")
        assert refused.returncode == 1
        assert "No drill has been sounded." in refused.stdout

        chief.get_by_role("button", name="Sound the alarm drill").click()
        chief.get_by_role("button", name="I heard it").click()
        expect(chief.locator("#readiness h1")).to_have_text("Ready to start? Go, with warnings")
        assert chief.evaluate("tunes") == ["alarm"]
        assert mojlib_ready().returncode == 0
        strict = mojlib_ready("--strict", "--json")
        assert (strict.returncode, json.loads(strict.stdout)["status"]) == (1, "warn")

        admin.reset_passwords(["chief.cjudge"])
        assert "has since left" in next(
            line.evidence for line in admin.readiness().lines if line.key == "alarm"
        )
