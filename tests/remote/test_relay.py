import subprocess

import pytest

from mojlib.client import attach
from mojlib.remote.judges import FILE, RemoteJudge, save_judges
from mojlib.server.relay import Relay
from tests.daemon import MOJLIB, Daemon, eventually
from tests.remote.servers import HANG_UP, LOGIN, SECRET, Domjudge, serving
from tests.table import ADD, PASSWORD, make_contest, refusal_of


class Far:
    """Problem C of a table, graded by a simulated judge."""

    def __init__(self, table, server):
        self.table, self.server = table, server
        self.set_up()
        assert table.admin.add_remote_problem("far", "hello", "Hello") == "C"
        self.restart()

    def set_up(self, secret=SECRET):
        judge = RemoteJudge(
            name="far", kind="clics", url=self.server.url, contest="demo", login=LOGIN, secret=secret
        )
        save_judges(self.table.folder, {"far": judge})

    def restart(self):
        self.table.restart()
        self.relay = Relay(self.table.contest, "far")

    def after(self, seconds):
        self.table.wait(seconds)
        while self.relay.step():
            pass


@pytest.fixture
def far(table):
    with serving(Domjudge()) as server:
        yield Far(table, server)


def test_a_remote_verdict_is_reviewed_like_any_other_and_a_restart_sends_nothing_twice(far, table):
    run = table.submit(problem="C")
    with pytest.raises(StopIteration):
        table.ticket(run)
    far.after(0)
    far.restart()
    far.after(10)
    far.server.verdicts[1] = "AC"
    far.after(10)
    assert len(far.server.received) == 1
    assert [(item.id, item.machine) for item in table.j1.queue()] == [(run, "AC")]
    assert "far judged it as submission 1: AC." in table.screen(table.j1, "judge", f"tab=review&id={run}")
    table.vote(run, j1="AC", j2="AC")
    assert table.public.board().rows[0].solved == 1
    assert "Sent to far, as submission 1" in table.screen(table.chief, "chief", f"tab=timeline&id={run}")
    assert "Hello" in table.screen(table.t1, "team", "tab=problems&problem=C")
    assert "remote-C" in table.screen(table.admin, "admin", "tab=packages")

    rejudge = table.chief.rejudge(problem="C")
    far.server.verdicts[2] = [{"judgement_type_id": "AC", "score": 20}]
    far.after(10)
    far.after(10)
    assert [change.after for change in table.chief.rejudge_preview(rejudge).changes] == ["WA"]


def test_a_team_that_comes_late_is_sent_before_those_that_flood(far, table):
    for team in ("t1", "t2") * 4:
        table.submit(team, "C")
    for _sent in range(3):
        far.after(5)
    late = table.submit("t3", "C")
    far.after(5)
    assert table.rows("SELECT submission_id FROM events WHERE kind = 'sent_remote' ORDER BY id")[3:] == [
        {"submission_id": late}
    ]


def test_a_score_with_no_maximum_is_out_of_the_problems_points(far, table):
    table.admin.configure(manual_verdict=False, scoring="points")
    far.server.max_score = None
    for number, score in enumerate(["60.000000000", "100.000000000", "150.000000000"], 1):
        table.submit(problem="C")
        far.server.verdicts[number] = [{"judgement_type_id": "AC", "score": score}]
        far.after(10)
    far.after(10)
    assert [(run.verdict, run.score) for run in table.t1.submissions()] == [
        ("WA", 60),
        ("AC", 100),
        (None, None),
    ]

    for points in (7.5, 150):
        table.admin.move_remote_problem("C", "far", "hello", points=points)
        assert [each.points for each in table.admin.remote_problems()] == [points]
    table.chief.grade_again()
    far.server.verdicts[4] = far.server.verdicts[3]
    far.after(10)
    far.after(10)
    assert [(run.score, run.stale) for run in table.chief.submissions()] == [
        (60, True),
        (100, True),
        (150, False),
    ]


def test_a_run_sent_after_the_remote_contests_end_comes_to_the_chief(far, table):
    far.server.ended, far.server.received_at = "2099-01-01T10:00:00+02:00", "2099-01-01T08:00:01Z"
    run = table.submit(problem="C")
    far.after(0)
    far.after(10)
    assert [alarm.id for alarm in table.chief.alarms()] == [run]
    assert "Its contest has ended." in table.chief.evidence(run).log.message


def test_a_run_that_is_never_judged_comes_to_the_chief(far, table):
    run = table.submit(problem="C")
    for seconds in (0, 10, 3500):
        far.after(seconds)
    assert table.chief.alarms() == []
    far.after(200)
    assert [alarm.id for alarm in table.chief.alarms()] == [run]
    assert "no verdict there after 60 minutes" in table.chief.evidence(run).log.message


@pytest.mark.parametrize("fault", ["slow", "failing"])
def test_asking_after_one_run_does_not_keep_the_next_from_being_sent(far, table, monkeypatch, fault):
    table.submit(problem="C")
    far.after(0)
    answer = far.server.answer

    def troubled(request, path, query, body):
        if query.get("submission_id") == "1":
            if fault == "failing":
                return 500, "Internal error"
            table.now += 3
        return answer(request, path, query, body)

    monkeypatch.setattr(far.server, "answer", troubled)
    second = table.submit("t2", "C")
    far.server.verdicts[2] = "AC"
    for _step in range(8):
        table.wait(60)
        far.relay.step()
    assert [item.id for item in table.j1.queue()] == [second]


def test_a_lost_source_stops_no_other_run(far, table):
    lost, _sound = table.submit(problem="C"), table.submit(problem="C")
    table.contest.files.path(table.t1.submission(lost).receipt).unlink()
    far.after(0)
    assert ([alarm.id for alarm in table.chief.alarms()], len(far.server.received)) == ([lost], 1)


def test_submissions_are_spaced_and_a_judges_own_wait_is_kept(far, table):
    for _run in range(3):
        table.submit(problem="C")
    counts = []
    for seconds in (0, 4, 1):
        far.after(seconds)
        counts.append(len(far.server.received))
    far.server.faults = [(429, "Slow down", {"Retry-After": "100"})]
    for seconds in (5, 99, 1):
        far.after(seconds)
        counts.append(len(far.server.received))
    assert counts == [1, 1, 2, 2, 2, 3]


def test_an_outage_keeps_runs_pending_and_is_tried_ever_less_often(far, table):
    table.admin.configure(manual_verdict=False)
    run = table.submit(problem="C")
    far.server.down = True
    for _second in range(31):
        far.after(1)
    assert far.server.requests == 5  # after 0, 2, 6, 14 and 30 seconds
    assert (table.t1.submission(run).status, table.chief.alarms()) == ("Pending", [])
    assert "waiting for the remote judge far" in table.screen(table.chief, "chief")
    assert [(each.name, each.state) for each in table.tv.graders().machines] == [("far", "lost")]
    far.server.down, far.server.verdicts = False, {1: "WA"}
    far.after(60)
    far.after(2)
    assert (table.t1.submission(run).verdict, table.chief.remote_outages()) == ("WA", [])


def test_a_corrected_password_is_used_at_once(far, table):
    far.set_up(secret="wrong")
    table.submit(problem="C")
    far.after(0)
    assert "Cannot log in" in table.chief.remote_outages()[0].message
    far.set_up()
    far.after(0)
    assert len(far.server.received) == 1


def test_a_run_that_may_have_arrived_goes_to_the_chief(far, table):
    run = table.submit(problem="C")
    far.server.faults = [HANG_UP]
    far.after(0)
    far.after(100)
    assert (len(far.server.received), table.t1.submission(run).verdict) == (1, None)
    assert "may or may not have reached far" in table.chief.evidence(run).log.message
    table.chief.grade_again(run)
    far.after(0)
    assert len(far.server.received) == 2


def test_dying_while_sending_sends_nothing_twice(far, table, monkeypatch):
    run = table.submit(problem="C")

    def die(*_arguments):
        raise SystemExit

    with monkeypatch.context() as patches:
        patches.setattr("mojlib.remote.adapter.Adapter.send", die)
        with pytest.raises(SystemExit):
            far.after(0)
    far.restart()
    far.after(10)
    assert (far.server.received, [alarm.id for alarm in table.chief.alarms()]) == ([], [run])


def test_remote_problems_never_share_a_name(far, table):
    table.admin.remove_problem("A")
    table.admin.add_remote_problem("far", "other", "Other")
    assert sorted(row.name for row in table.rows("SELECT name FROM problems")) == [
        "remote3",
        "remote4",
        "sum",
    ]


def test_an_empty_statement_is_refused(far, table, tmp_path):
    (empty := tmp_path / "hello.pdf").touch()
    assert refusal_of(table.admin.add_remote_problem, "far", "x", "X", empty) == "bad_statement"


def test_a_wrong_problem_id_can_be_corrected(far, table):
    assert refusal_of(table.admin.add_remote_problem, "nowhere", "x", "X") == "unknown_judge"
    assert refusal_of(table.admin.move_remote_problem, "A", "far", "x") == "not_remote"
    table.admin.move_remote_problem("C", "far", "helo")
    run = table.submit(problem="C")
    far.after(0)
    assert "no problem helo" in table.chief.evidence(run).log.message
    table.admin.move_remote_problem("C", "far", "hello")
    table.chief.grade_again()
    far.after(5)
    assert len(far.server.received) == 1


def test_one_mojlib_judges_for_another(daemon, tmp_path):
    daemon.connect("admin.admin").configure(manual_verdict=False)
    folder = make_contest(tmp_path / "near", manual_verdict=False)
    robot = attach(daemon.folder).add_account("robot")
    (statement := tmp_path / "far.MD").write_text("Add *two* numbers.")

    def add(secret):
        options = ["--url", daemon.url, "--contest", "1", "--login", "robot", "--seconds-between", "0"]
        command = [MOJLIB, "remote", "add", folder, "far", "--kind", "clics", *options]
        return subprocess.run(command, input=secret + "\n", capture_output=True, text=True)

    with Daemon(folder, graders=0) as near:
        admin, team = near.connect("admin.admin"), near.connect("t1")
        assert "far was not added. Cannot log in." in add(PASSWORD).stderr
        assert add(robot.password).returncode == 0
        letter = admin.add_remote_problem("far", "B", "Far sum", statement)
        assert "<em>two</em>" in team.statement(letter).html
        sources = {ADD: "AC", "print(0)": "WA", "1 / 0": "RE", "def": "CE"}
        for source in sources:
            team.submit(letter, text=source, language="python")
        eventually(lambda: all(run.verdict for run in team.submissions()))
        assert [run.verdict for run in team.submissions()] == list(sources.values())
        assert [run.problem for run in attach(daemon.folder).submissions()] == ["B"] * 4
        assert robot.password not in str(admin.remote_judges())

    files = [path for path in (near.log, *folder.rglob("*")) if path.is_file()]
    assert [path.name for path in files if robot.password.encode() in path.read_bytes()] == [FILE]
    assert (folder / FILE).stat().st_mode & 0o777 == 0o600
    assert "Traceback" not in near.log.read_text()
