import asyncio
from concurrent.futures import Future
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from mojlib.cluster import credentials, transfer
from mojlib.cluster.fleet import Fleet
from mojlib.cluster.node import Lost, Profile
from mojlib.contest.engine.context import Caller
from mojlib.contest.runs import jobs
from mojlib.formats import read_problem
from mojlib.grading.job import Job, Result
from mojlib.grading.problem import Checker, File, Problem, Program, Protocol
from mojlib.rules.verdicts import Verdict
from mojlib.server.dispatcher import Dispatcher
from mojlib.server.services import Services
from tests.contest.rejudging.test_rejudging import change_problem
from tests.table import refusal_of, write_problem


class Simulated:
    """A machine whose jobs end when the test says so."""

    def __init__(self, name, cores=1, speed=10.0, architecture="x86_64", flags="-O2", **versions):
        self.profile = Profile(
            name, "worker", cores, architecture, speed, versions, dict.fromkeys(versions, flags)
        )
        self.languages = frozenset(versions)
        self.jobs = []

    def submit(self, job, on_status=None):
        self.jobs.append(Future())
        return self.jobs[-1]


def fleet_of(*machines):
    fleet = Fleet()
    for machine in machines:
        fleet.join(machine)
    return fleet


def job(language):
    return Job(Problem("p", "P", ()), language, "source", b"")


def test_jobs_go_to_free_cores_with_their_language_and_outlive_a_machine():
    testing, small, large = (
        Simulated("testing", 8),
        Simulated("small", c="1", java="1"),
        Simulated("large", 2, c="1"),
    )
    fleet = fleet_of(testing, small, large)
    futures = [fleet.submit(job(language)) for language in ("java", "c", "c", "c")]
    assert [len(each.jobs) for each in (testing, small, large)] == [0, 1, 2]
    fleet.part(large, lost=True)
    for future in large.jobs:
        future.set_exception(Lost())
    for index in range(4):
        small.jobs[index].set_result(Result(Verdict.AC))
    assert [future.result(0).verdict for future in futures] == ["AC"] * 4


def test_a_fault_in_sending_a_job_is_a_judge_error_and_frees_its_core():
    fleet = fleet_of(only := Simulated("only", c="1"))
    first, _second = fleet.submit(job("c")), fleet.submit(job("c"))
    only.jobs[0].set_exception(ValueError("unpicklable"))
    assert (first.result(0).verdict, len(only.jobs)) == ("JE", 2)


def test_with_no_machine_left_a_job_is_a_judge_error():
    fleet = fleet_of(only := Simulated("only", c="1"))
    running, waiting = fleet.submit(job("c")), fleet.submit(job("c"))
    fleet.part(only, lost=True)
    only.jobs[0].set_exception(Lost())
    assert (running.result(0).verdict, waiting.result(0).verdict) == ("JE", "JE")


@pytest.mark.parametrize(
    ("facts", "said"),
    [
        ({"speed": 9.0, "cpp": "g++ 12", "rust": "not in this contest"}, None),
        ({"speed": 5.0, "cpp": "g++ 12"}, "b runs at 50% of the speed of a"),
        ({"speed": 13.0, "cpp": "g++ 12"}, "b runs at 130% of the speed of a"),
        ({"speed": None, "cpp": "g++ 12"}, "The speed of b is unknown"),
        ({"cpp": "g++ 14"}, "is “g++ 14” on b, and “g++ 12” on a"),
        ({"cpp": "g++ 12", "flags": "-O0"}, "has other flags on b than on a"),
        ({"cpp": "g++ 12", "architecture": "aarch64"}, "b has an aarch64 processor"),
    ],
)
def test_differences_that_could_change_a_verdict(table, facts, said):
    table.contest.graders = fleet_of(Simulated("a", cpp="g++ 12", rust="1"), Simulated("b", **facts))
    assert [said in each for each in table.tv.graders().differences] == ([True] if said else [])


def test_a_lost_machine_is_shown_until_it_is_back(table):
    fleet = table.contest.graders = fleet_of(lost := Simulated("a", c="1"), left := Simulated("b", c="1"))
    fleet.part(lost, lost=True)
    fleet.part(left, lost=False)
    assert [(each.name, each.state) for each in table.chief.graders().machines] == [("a", "lost")]
    fleet.join(Simulated("a"))
    assert [(each.name, each.state) for each in table.tv.graders().machines] == [("a", "testing")]


def test_a_machine_leaves_a_problem_whose_checker_only_another_can_build(table):
    checker = Checker(Program("check", (File("check.cpp", Path(__file__)),)), Protocol.TESTLIB)
    change_problem(table, lambda problem: replace(problem, checker=checker))
    checked, plain = table.submit(), table.submit(problem="B")
    with Caller(table.contest).reading() as tx:
        offered = [jobs.next_tickets(tx, 9, {"python"}, elsewhere=other) for other in ({"cpp"}, {"java"})]
    assert [[ticket.run.id for ticket in tickets] for tickets in offered] == [[plain], [checked, plain]]


def test_each_file_travels_once_and_whole(tmp_path):
    package = write_problem(tmp_path)
    (package / "2.in").write_bytes(large := bytes(range(256)) * (transfer.CHUNK_BYTES // 128))
    (package / "2.ans").write_text("3\n")  # as the sample's
    outbox, fetched = transfer.Outbox(tmp_path / "stored"), []
    parcel = outbox.pack(Job(read_problem(package), "python", "a.py", b""))

    async def fetch(digest, offset):
        fetched.append((digest, offset))
        await asyncio.sleep(0)
        return outbox.chunk(digest, offset)

    async def unpack_together(folder):
        inbox = transfer.Inbox(tmp_path / folder)
        return await asyncio.gather(inbox.unpack(parcel, fetch), inbox.unpack(parcel, fetch))

    for _life_of_the_worker in range(2):
        arrived, _again = asyncio.run(unpack_together("cache"))
    assert large in [test.input.read_bytes() for test in arrived.problem.tests]
    assert len(fetched) == len(set(fetched))
    assert len({digest for digest, _offset in fetched}) == 3  # and no statement
    (package / "2.ans").write_text("4\n")
    (package / "sample1.ans").write_text("4\n")
    with pytest.raises(OSError, match="changed on its way"):
        asyncio.run(unpack_together("another"))


def test_an_invitation_survives_an_editor_and_anything_else_is_refused(tmp_path):
    credentials.issue(tmp_path, for_hub=True)
    credentials.note_address(tmp_path, "127.0.0.1", 8786)
    invitation, file = credentials.invite(tmp_path), tmp_path / "invitation"
    text = invitation.model_dump_json(indent=2)
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        file.write_text(text, encoding, newline="\r\n")
        assert credentials.Invitation.read(file) == invitation
    for broken in ("", "login,name", text[:500], text.replace("BEGIN PRIVATE", "BEGIN")):
        file.write_text(broken)
        assert refusal_of(credentials.Invitation.read, file) == "bad_invitation"


def test_a_broken_machine_does_not_use_up_a_runs_retries(table, tmp_path):
    broken, sound = Simulated("broken", python="3"), Simulated("sound", python="3")
    run = table.submit()

    async def grade():
        with closing(Services(table.contest, tmp_path)) as services:
            dispatching = asyncio.create_task(Dispatcher(services, fleet_of(broken, sound)).run())
            async with asyncio.timeout(60):
                while not table.chief.queue():
                    for machine, verdict in ((broken, Verdict.JE), (sound, Verdict.AC)):
                        if machine.jobs and not machine.jobs[-1].done():
                            machine.jobs[-1].set_result(Result(verdict))
                    await asyncio.sleep(0.01)
            dispatching.cancel()
            await asyncio.wait([dispatching])

    asyncio.run(grade())
    [judging] = table.chief.timeline(run).judgings
    assert (len(broken.jobs), judging.verdict, judging.machine, judging.compiler) == (1, "AC", "sound", "3")
