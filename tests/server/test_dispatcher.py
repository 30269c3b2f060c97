"""The real dispatcher, with runs that arrive while others are graded, on simulated cores and the table's clock."""

import asyncio
from concurrent.futures import Future
from contextlib import closing
from hashlib import sha256

import pytest

from mojlib.contest.engine.side_jobs import SideJob
from mojlib.grading.job import Job, Result
from mojlib.rules.fairness import Priority, Share
from mojlib.rules.verdicts import Verdict
from mojlib.server.dispatcher import Dispatcher
from mojlib.server.services import Services
from tests.cluster.test_fleet import Simulated, fleet_of


class Cores(Simulated):
    """A source is a team, the seconds that its grading takes, and a number."""

    def __init__(self, table, cores):
        super().__init__("cores", cores, python="3")
        self.table, self.began_at = table, table.now
        self.running = {}  # when each job ends
        self.starts = []  # (second, team)

    @property
    def second(self):
        return round(self.table.now - self.began_at)

    def submit(self, job, on_status=None):
        team, seconds, _number = job.source.decode().split()
        self.starts.append((self.second, team))
        self.running[future := Future()] = self.second + int(seconds)
        return future

    def finish_due(self):
        for future in [future for future, end in self.running.items() if end <= self.second]:
            del self.running[future]
            future.set_result(Result(Verdict.AC))

    async def settled(self):
        """Until each result is stored, and no core is free while a run waits."""
        async with asyncio.timeout(60):
            while True:
                queued = len(self.table.rows("SELECT id FROM judgings WHERE state = 'queued'"))
                graded, cores = min(queued, self.profile.cores), self.profile.cores
                aside = min(
                    len(self.table.contest.side_jobs.unfinished()), cores - graded, max(1, cores // 2)
                )
                if len(self.table.contest.in_flight) == len(self.running) - aside == graded:
                    return
                await asyncio.sleep(0.002)


def play(table, arrivals, until, cores=2, others=()):
    """Each arrival is (second, team, seconds of grading). Returns each start."""
    machine = Cores(table, cores)

    async def run():
        with closing(Services(table.contest, table.folder)) as services:
            dispatching = asyncio.create_task(Dispatcher(services, fleet_of(machine, *others)).run())
            while machine.second < until:
                for number, (second, team, seconds) in enumerate(arrivals):
                    if second == machine.second:
                        table.submit(team, text=f"{team} {seconds} {number}")
                await machine.settled()
                table.now += 1
                machine.finish_due()
                await machine.settled()
            dispatching.cancel()
            await asyncio.wait([dispatching])

    asyncio.run(run())
    return machine.starts


def test_a_team_with_nothing_waiting_starts_at_the_next_free_core(table):
    floods = [(0, team, 4) for team in ("t1", "t2") * 15]
    starts = play(table, [*floods, (5, "t3", 20), (29, "t3", 1)], until=33)
    assert [second for second, team in starts if team == "t3"] == [8, 32]  # though it has used the most


def test_teams_get_equal_time_and_not_equal_turns(table):
    starts = play(table, [(0, "t1", 6)] * 6 + [(1, "t2", 1)] * 20, until=28, cores=1)
    turns = [team for second, team in starts if second < 28]
    assert abs(6 * turns.count("t1") - turns.count("t2")) <= 6


def test_a_stream_of_single_runs_does_not_starve_a_team_with_several(table):
    singles = [(second, ("t2", "t3")[second // 10 % 2], 10) for second in range(0, 100, 10)]
    starts = play(table, [(0, "t1", 5)] * 2 + singles, until=80, cores=1)
    assert [second for second, team in starts if team == "t1"] == [0, 65]


@pytest.mark.parametrize("lost", ["source", "test", "package"])
def test_a_lost_file_is_a_judge_error_for_its_run_alone(table, lost, tmp_path):
    (package := tmp_path / "own").mkdir()
    (package / "1.in").write_text("7 7\n")
    (package / "1.ans").write_text("14\n")
    table.admin.add_problems([package])
    run = table.submit(problem="C", text="t1 1 lost")
    digest = {
        "source": sha256(b"t1 1 lost").hexdigest(),
        "test": sha256(b"14\n").hexdigest(),
        "package": table.ticket(run).package_digest,
    }[lost]
    table.contest.files.path(digest).unlink()
    table.restart()
    starts = play(table, [(0, "t2", 1)], until=2, others=[Simulated("idle", java="1")])
    assert starts == [(0, "t2")]
    assert [alarm.id for alarm in table.chief.alarms()] == [run]
    assert f"files/{digest} is missing" in table.screen(table.chief, "chief", "tab=conflicts")
    table.chief.void(run)


def side_job(table, name, seconds):
    job = Job(None, "python", "source.py", f"{name} {seconds} 0".encode())
    share = Share(Priority.AWAITED, name)
    table.contest.side_jobs.add(SideJob(name, share, lambda grade: grade(job).verdict, {"python"}))


@pytest.mark.parametrize(("cores", "expected"), [(1, [0, 3, 6, 8]), (2, [0, 0, 3, 5]), (4, [0, 0, 0, 0])])
def test_side_jobs_wait_behind_submissions_and_leave_half_the_cores(table, cores, expected):
    side_job(table, "a", 2)
    side_job(table, "b", 2)
    starts = play(table, [(0, "t1", 3), (0, "t2", 3)], until=11, cores=cores)
    seconds = {name: second for second, name in starts}
    assert [seconds[name] for name in ("t1", "t2", "a", "b")] == expected
    assert table.contest.side_jobs.get("b").result is Verdict.AC
