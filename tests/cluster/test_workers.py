import csv
import json
import signal
import socket
import ssl
import subprocess
from contextlib import ExitStack

import psutil
import pytest

from mojlib.client import attach
from mojlib.cluster import borrowed_graders, credentials
from tests.cluster.machines import Network, await_python, invite, running, states, worker
from tests.daemon import MOJLIB, Daemon, eventually
from tests.table import ADD, make_contest, refusal_of

ADD_IN_C = (
    '#include <stdio.h>\nint main(void) { int a, b; scanf("%d %d", &a, &b); printf("%d\\n", a + b); }\n'
)


def verdict(client, run):
    return eventually(lambda: client.submission(run).verdict)


def listening(pid: int) -> set[int]:
    return {each.laddr.port for each in psutil.Process(pid).net_connections() if not each.raddr}


def batch_totals(tmp_path, contest) -> dict[str, str]:
    """By a relative path, which means nothing to the daemon."""
    redirect = '{ freopen("sum.in", "r", stdin); freopen("sum.out", "w", stdout);'
    source = ADD_IN_C.replace("{", redirect)
    files = {
        "evaldata/sum1.in": "1 2\n",
        "evaldata/sum1.ans": "3\n",
        "players/right/sum/sum.c": source,
        "players/wrong/sum/sum.c": source.replace("a + b", "a - b"),
    }
    for name, text in files.items():
        (path := tmp_path / "exam" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    subprocess.run(
        [MOJLIB, "batch", "exam", "--cluster", contest, "--out", "out.csv"], cwd=tmp_path, check=True
    )
    rows = csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    return {row["id"]: row["total"] for row in rows}


def test_a_worker_from_invitation_to_goodbye(tmp_path):
    folder = make_contest(tmp_path / "camp", manual_verdict=False)
    assert refusal_of(credentials.invite, folder) == "no_cluster_port"
    with Daemon(folder, "--cluster-port", "0", graders=0) as daemon:
        team, admin, invitation = daemon.connect("t1"), attach(folder), invite(folder)
        port = json.loads(invitation.read_text())["port"]
        assert invitation.stat().st_mode & 0o777 == 0o600
        assert refusal_of(borrowed_graders(folder).__enter__) == "grading_down"
        in_python, in_cpp = (
            team.submit("A", text=ADD, language="python"),
            team.submit("A", None, "cpp", ADD_IN_C),
        )

        with worker(invitation, "spare", without=["cpp"]) as process:
            assert verdict(team, in_python) == "AC"
            [judging] = admin.timeline(in_python).judgings
            assert (judging.machine, judging.compiler[:8]) == ("spare", "Python 3")
            assert judging.speed > 0
            assert [run.id for run in admin.summary().ungradable] == [in_cpp]
            assert (listening(daemon.process.pid), listening(process.pid)) == ({daemon.port, port}, set())

            assert batch_totals(tmp_path, folder) == {"right": "100", "wrong": "0"}

            daemon.kill()
            daemon.options[1] = str(port)
            daemon.start()
            assert verdict(team, team.submit("A", None, "c", ADD_IN_C)) == "AC"
            process.send_signal(signal.SIGINT)
            assert process.wait(20) == 0
            assert eventually(lambda: states(daemon.connect("tv.screen")) == {})
    assert "Traceback" not in daemon.log.read_text() + (tmp_path / "spare.log").read_text()


def shakes_hands(port: int, identity, tmp_path) -> bool:
    """Whether the hub goes on to speak. We do not check it in turn, so the refusal is the hub's."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    if identity:
        (chain := tmp_path / "chain.pem").write_text(identity.certificate + identity.key)
        context.load_cert_chain(chain)
    try:
        with context.wrap_socket(socket.create_connection(("127.0.0.1", port), 30)) as connection:
            return bool(connection.recv(1))
    except (ssl.SSLError, ConnectionError):
        return False


def test_only_this_contests_invitation_gets_in(tmp_path):
    folder, other = make_contest(tmp_path / "camp"), tmp_path / "other"
    other.mkdir()
    with Daemon(folder, "--cluster-port", "0", graders=0):
        ours = credentials.invite(folder)
        foreign = credentials.issue(other, for_hub=False)
        assert [shakes_hands(ours.port, each, tmp_path) for each in (ours.identity, foreign, None)] == [
            True,
            False,
            False,
        ]
        credentials.note_address(other, "127.0.0.1", ours.port)
        with worker(invite(other), "stranger") as process:
            assert process.wait(60) == 1
        assert (
            "This invitation is not for the contest at 127.0.0.1" in (tmp_path / "stranger.log").read_text()
        )
        assert attach(folder).graders().machines == []


@pytest.fixture
def network():
    with ExitStack() as resources:
        try:
            network = Network(resources)
            spokes = [network.spoke() for _spoke in range(3)]
        except (OSError, subprocess.CalledProcessError):
            pytest.skip("this user cannot make network namespaces")
        yield network, spokes


@pytest.mark.slow
def test_killing_one_worker_and_cutting_off_another_loses_and_doubles_nothing(tmp_path, network):
    network, spokes = network
    folder = make_contest(tmp_path / "camp", manual_verdict=False)
    serve = [
        *network.hub,
        MOJLIB,
        "serve",
        folder,
        "--host",
        network.HUB,
        "--graders",
        "0",
        "--cluster-port",
        "0",
    ]
    with ExitStack() as processes:
        processes.enter_context(running(serve, log := tmp_path / "camp.log"))
        eventually(lambda: "Serving at" in log.read_text())
        admin, invitation = attach(folder), invite(folder)
        names = ("killed", "cut", "steady")
        killed, *_others = [
            processes.enter_context(worker(invitation, name, without=["cpp"], prefix=spoke))
            for name, spoke in zip(names, spokes, strict=True)
        ]
        processes.callback(killed.kill)
        await_python(admin, *names)
        expected = {}
        for n in range(200):
            if n == 100:
                network.ip(spokes[1], "link set cable down")
                killed.send_signal(signal.SIGSTOP)  # so that it surely holds a job when it dies
            if n == 150:
                eventually(lambda: admin.summary().released > 100, 120)
                killed.kill()
            source, outcome = ("print(3)", "WA") if n % 4 else (ADD, "AC")
            expected[admin.submit("A", None, "python", f"{source}# {n}")] = outcome
        eventually(lambda: states(admin) == {"killed": "lost", "cut": "lost", "steady": "ready"})
        network.ip(spokes[1], "link set cable up")
        await_python(admin, "cut")
        eventually(lambda: admin.summary().released == len(expected), 120)
        assert {run.id: run.verdict for run in admin.submissions()} == expected
        for run in expected:
            assert [event.kind for event in admin.timeline(run).events] == ["submit", "graded", "release"]
    assert all(f"{name} went away with run" in log.read_text() for name in ("killed", "cut"))
