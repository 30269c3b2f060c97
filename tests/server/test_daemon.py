import random
import re
import ssl
import subprocess
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from http.client import HTTPSConnection

import mojlib
from mojlib.contest import Contest
from mojlib.server.tls import is_loopback, own_certificate
from tests.daemon import MOJLIB, Daemon, eventually
from tests.processes import descendants, wait_until_gone
from tests.server.web import FORM, Visitor
from tests.table import ADD, LOGINS, PASSWORD, make_contest, refusal_of, write_problem


def test_twenty_racing_judges_never_break_the_cap_or_release_twice(tmp_path):
    judges = [f"racer{number}.judge" for number in range(20)]
    with Daemon(make_contest(tmp_path / "camp", [*LOGINS, *judges])) as daemon:
        team, chief = daemon.connect("t1"), daemon.connect("chief.cjudge")
        chief.set_quorum(3)
        runs = [team.submit("A", text=f"{ADD}# {number}", language="python") for number in range(12)]
        eventually(lambda: len(chief.queue()) == len(runs))

        def race(login):
            judge, chance = daemon.connect(login), random.Random(login)
            while queue := judge.queue():
                assert all(len(item.holders) <= min(2, 3 - item.votes) for item in queue)
                with suppress(mojlib.Refused):
                    judge.claim(run := queue[0].id)
                    if chance.random() < 0.1:
                        chief.decide(run, "AC")
                    judge.give_up(run) if chance.random() < 0.2 else judge.vote(run, "AC")

        with ThreadPoolExecutor(20) as threads:
            list(threads.map(race, judges))
    with Contest(daemon.folder) as contest, contest.database.reading() as sql:
        assert sorted(sql.column("SELECT submission_id FROM releases")) == runs
        live, votes = Counter(), Counter()
        for run, kind in sql.tuples("SELECT submission_id, kind FROM events ORDER BY id"):
            live[run] += {"claim": 1, "vote": -1, "claim_ended": -1}.get(kind, 0)
            votes[run] += kind == "vote"
            assert live[run] <= min(2, 3 - votes[run])


def test_everything_resumes_after_kill_9(daemon):
    team, judge = daemon.connect("t1"), daemon.connect("j1.judge")
    first = team.submit("A", text=ADD, language="python")
    eventually(judge.queue)
    judge.claim(first)
    slow = [
        team.submit("B", text=f"import time; time.sleep(0.2); {ADD}# {n}", language="python")
        for n in range(3)
    ]
    children = descendants(daemon.process.pid)
    daemon.kill()
    assert refusal_of(team.submissions) == "unreachable"
    daemon.start()
    wait_until_gone(children)
    eventually(lambda: [item.id for item in judge.queue()] == [first, *slow])
    assert {item.machine for item in judge.queue()} == {"AC"}
    judge.vote(first, "AC")


def test_a_second_serve_is_told_why_not(daemon):
    second = subprocess.run([MOJLIB, "serve", daemon.folder, "--port", "0"], capture_output=True, text=True)
    assert (second.returncode, "Another mojlib has" in second.stderr) == (1, True)
    assert mojlib.attach(daemon.folder).overview().role == "admin"


def test_tls_with_its_own_certificate(tmp_path):
    assert [is_loopback(host) for host in ("localhost", "::1", "0.0.0.0", "", "laptop")] == [
        True,
        True,
        False,
        False,
        False,
    ]
    folder = make_contest(tmp_path / "camp")
    with Daemon(folder, "--certificate", own_certificate(folder), graders=0) as daemon:
        fingerprint = re.search(r"(\w\w:){31}\w\w", daemon.said)[0]
        assert refusal_of(daemon.connect, "t1") == "untrusted"
        assert refusal_of(daemon.connect, "t1", fingerprint="00" * 32) == "untrusted"
        assert next(daemon.connect("t1", fingerprint=fingerprint).watch("submissions")) == []
        assert Visitor(daemon).get("/").getheader("Location") == f"{daemon.url}/"
        unchecked = HTTPSConnection("127.0.0.1", daemon.port, context=ssl._create_unverified_context())
        with closing(unchecked):
            unchecked.request("POST", "/", f"login=t1&password={PASSWORD}", FORM)
            assert "Secure" in unchecked.getresponse().getheader("Set-Cookie")


def test_from_init_to_a_verdict_in_the_terminal(tmp_path):
    def run(*arguments):
        return subprocess.run(
            [MOJLIB, *arguments], cwd=tmp_path, capture_output=True, text=True, check=True
        ).stdout

    (tmp_path / "roster.csv").write_text(f"login,name,password\n007,Bond,{PASSWORD}\nana.judge,Ana,\n")
    (tmp_path / "a.py").write_text(ADD)
    deep = tmp_path / ("第一场 " * 15) / "camp"
    assert "A  Problem add" in run(
        "init", deep, "--roster", "roster.csv", "--problems", write_problem(tmp_path), "--start", "now"
    )
    lines = (deep / "credentials.csv").read_text().splitlines()
    assert [line.split(",")[0] for line in lines] == ["login", "admin.admin", "007", "ana.judge"]
    assert [problem.letter for problem in mojlib.attach(deep).problems()] == ["A"]
    with Daemon(deep) as daemon:
        said = run("submit", "a", "a.py", "--url", daemon.url, "--login", "007", "--password", PASSWORD)
        assert said == "Run 1 is safely stored.\nAC  Accepted\n"
        admin = mojlib.connect(daemon.url, "admin.admin", lines[1].split(",")[2])
        admin.add_round("Day 1", problems=[write_problem(tmp_path, "next")], minutes=300)
        admin.end_round()
        admin.promote()
        assert [problem.name for problem in mojlib.attach(deep).problems()] == ["next"]


def test_a_watcher_hears_only_of_what_it_may_see(daemon):
    team, chief = daemon.connect("t1"), daemon.connect("chief.cjudge")
    changes = team.watch("submissions")
    assert next(changes) == []
    run = team.submit("A", text="syntax error", language="python")
    assert [each.status for each in next(changes)] == ["Pending"]
    eventually(chief.queue)
    chief.decide(run, "CE")
    assert [each.status for each in next(changes)] == ["CE"]
