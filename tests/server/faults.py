"""Kills the contest's own processes in the middle of work, and then audits what was acknowledged."""

import os
import random
import signal
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Event

from mojlib import Refused
from mojlib.contest import Contest
from tests.daemon import Daemon, eventually, process_of
from tests.server.panels import OpenPanel
from tests.server.web import Visitor
from tests.table import ADD

VICTIMS = {
    "daemon": None,
    "gateway": "mojlib.server.gateway",
    "kernel": "kernel-",
    "grader": "mojlib.grading",
}


def survive(folder, rounds: int) -> Counter:
    """Returns how much was killed and acknowledged."""
    stop, sources, votes, tally = Event(), {}, set(), Counter()

    def submit(team):
        while not stop.wait(0.15):
            with suppress(Refused):
                text = f"{ADD}# {time.time_ns()}\n"
                sources[team.submit("A", text=text, language="python")] = text

    def judge(login, client):
        while not stop.wait(0.02):
            with suppress(Refused):
                client.vote(run := client.claim_next().id, "AC")
                votes.add((run, login))

    with Daemon(folder) as daemon, ThreadPoolExecutor(3) as threads:
        chief, chance = daemon.connect("chief.cjudge"), random.Random(0)
        work = [threads.submit(submit, daemon.connect("t1"))]
        work += [threads.submit(judge, login, daemon.connect(login)) for login in ("j1.judge", "j2.judge")]
        try:
            for number in range(rounds):
                seen = len(votes)
                eventually(lambda seen=seen: len(votes) > seen, 120)  # it is at work again
                time.sleep(chance.uniform(0, 0.3))
                tally[victim := list(VICTIMS)[number % len(VICTIMS)]] += 1
                _kill(daemon, victim)
        finally:
            stop.set()
        for each in work:
            each.result()
        eventually(lambda: chief.summary().grading == 0, 120)
        assert {item.machine for item in chief.queue()} <= {"AC"}
        with OpenPanel(daemon, "chief.cjudge", "chief") as panel:
            assert panel.updates
    _audit(folder, sources, votes)
    return tally + Counter(submissions=len(sources), votes=len(votes))


def _kill(daemon, victim):
    if victim == "daemon":
        daemon.kill()
        daemon.start()
        return
    if victim == "kernel":
        judge = Visitor(daemon, "j3.judge")
        eventually(lambda: judge.get("/contest/judge/").status == 200)
    with suppress(ProcessLookupError):
        os.kill(eventually(lambda: process_of(daemon, VICTIMS[victim])), signal.SIGKILL)


def _audit(folder, sources, votes):
    with Contest(folder) as contest, contest.database.reading() as sql:
        stored = dict(sql.tuples("SELECT id, source_digest FROM submissions"))
        assert {run: contest.files.read(stored[run]).decode() for run in sources} == sources
        cast = sql.tuples("SELECT submission_id, judge FROM votes JOIN reviews r ON r.id = review_id")
        assert votes <= set(cast)
        assert len(set(cast)) == len(cast)
        agreed = sorted(run for run, count in Counter(run for run, _ in cast).items() if count == 2)
        assert sorted(sql.column("SELECT submission_id FROM releases")) == agreed
        assert sorted(sql.column("SELECT submission_id FROM reviews")) == sorted(stored)
