import socket
from fractions import Fraction
from time import time

import pytest
from pydantic import ValidationError

from mojlib.formats.contest_api import absolute_time
from mojlib.grading.job import Job
from mojlib.grading.problem import Problem
from mojlib.remote.adapter import Outage, Rejected, Unsure, file_and_entry
from mojlib.remote.adapters import adapter_for
from mojlib.remote.judges import RemoteJudge
from mojlib.server import tls
from mojlib.server.relay import result_of
from tests.remote.servers import HANG_UP, LOGIN, SECRET, Domjudge, Kattis, Moj, serving

SOURCE = "print(1)  # 中文\r\n".encode("gbk")


def job(language="python", source=SOURCE):
    return Job(Problem("p", "P", ()), language, "source", source)


def account(server, **changes):
    settings = {"kind": server.kind, "url": server.url, "contest": server.contest}
    return RemoteJudge(**{"name": "far", "login": LOGIN, "secret": SECRET} | settings | changes)


@pytest.fixture(params=[Domjudge, Kattis, Moj])
def server(request):
    with serving(request.param()) as server:
        yield server


VERDICTS = {
    "clics": {
        "AC": "AC",
        "APE": "AC",
        "RE": "WA",
        "RTE": "RE",
        "WTL": "TLE",
        "CE": "CE",
        "JE": "JE",
        "X": "JE",
    },
    "kattis": {
        16: "AC",
        14: "WA",
        13: "RE",
        12: "TLE",
        11: "OLE",
        10: "MLE",
        9: "RE",
        8: "CE",
        6: "JE",
        15: "JE",
    },
    "moj": {
        "Accepted": "AC",
        "Accepted (Ignored)": "AC",
        "Wrong Answer": "WA",
        "Time Limit Exceeded": "TLE",
        "Memory Limit Exceeded": "MLE",
        "Runtime Error": "RE",
        "Compilation Error": "CE",
        "Judge Error": "JE",
        "Wrong package format: no tests": "JE",
    },
}


def test_a_source_arrives_byte_for_byte_and_each_verdict_comes_back(server):
    adapter = adapter_for(account(server))
    sent = adapter.send("hello", job())
    language = {"clics": "python3", "kattis": "Python 3", "moj": "py"}[server.kind]
    assert server.received == [("hello", language, "main.py", "", SOURCE)]
    assert adapter.poll("hello", sent) is None
    for theirs, ours in VERDICTS[server.kind].items():
        server.verdicts[1] = theirs
        assert adapter.poll("hello", sent).verdict == ours


def test_java_goes_under_its_classs_name(server):
    adapter_for(account(server)).send("hello", job("java", b"public class Sum { static void main() {} }"))
    assert server.received[0][2:4] == ("Sum.java", "" if server.kind == "moj" else "Sum")


@pytest.mark.parametrize(
    ("language", "source", "expected"),
    [
        ("java", "class Util { } class Solution { public static void main(String[] a) {} }", "Solution"),
        ("java", "package a.b; /* class X { void main( */ public class Main { void main() {} }", "a.b.Main"),
        ("java", "class Outer { class Inner { } static void main(String[] a) {} }", "Outer"),
        ("kotlin", "package day1\nfun main() {}", "day1.MainKt"),
    ],
)
def test_entry_points(language, source, expected):
    assert file_and_entry(job(language, source.encode()))[1] == expected


def test_a_lapsed_login_is_renewed(server):
    adapter = adapter_for(account(server))
    adapter.send("hello", job())
    server.session = "session-2"
    sent = adapter.send("hello", job())
    server.session = "session-3"
    assert (adapter.poll("hello", sent), len(server.received)) == (None, 2)


def test_a_wrong_password_is_an_outage_with_a_long_wait(server):
    with pytest.raises(Outage, match=r"Cannot log in. It answered 40") as caught:
        adapter_for(account(server, secret="wrong")).send("hello", job())
    assert caught.value.wait_seconds == 60


def test_an_unknown_problem_is_rejected(server):
    with pytest.raises(Rejected, match=r"(?i)problem"):
        adapter_for(account(server)).send("nothing", job())


@pytest.mark.parametrize(
    ("faults", "failure", "wait_seconds"),
    [
        ([(429, "Slow down", {"Retry-After": "30"})], Outage, 30),
        ([(503, "Maintenance", {"Retry-After": "soon"})], Outage, 0),
        ([(413, "Too large")], Rejected, None),
        ([(403, "The contest has ended")] * 2, Rejected, None),
        ([(502, "Bad gateway")], Unsure, None),
        ([(303, "", {"Location": "/elsewhere"})], Unsure, None),
        ([HANG_UP], Unsure, None),
    ],
)
def test_each_fault_says_whether_the_run_may_be_sent_again(server, faults, failure, wait_seconds):
    server.faults = list(faults)
    adapter = adapter_for(account(server))
    adapter.log_in()
    with pytest.raises(failure) as caught:
        adapter.send("hello", job())
    assert getattr(caught.value, "wait_seconds", None) == wait_seconds
    assert len(server.received) == (faults == [HANG_UP])


def test_a_closed_port_is_an_outage():
    with serving(Moj()) as server:
        adapter = adapter_for(account(server))
        adapter.log_in()
    with socket.socket() as placeholder:  # nobody else can take the port meanwhile
        placeholder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        placeholder.bind(("127.0.0.1", int(server.url.rpartition(":")[2])))
        with pytest.raises(Outage, match="No answer"):
            adapter.send("hello", job())


def test_a_judge_that_repeats_the_credentials_is_not_quoted(server):
    server.faults = [(400, f"<b>Bad</b> request from {SECRET}")]
    with pytest.raises(Rejected, match=r"^It answered 400: Bad request from …$"):
        adapter_for(account(server)).send("hello", job())


@pytest.mark.parametrize("kind", [Kattis, Moj])
def test_a_submission_that_has_vanished_is_rejected(kind):
    with serving(kind()) as server, pytest.raises(Rejected):
        adapter_for(account(server)).poll("hello", "7")


def test_kattis_out_of_tokens():
    with serving(Kattis()) as server:
        server.faults = [
            (200, "You are out of submission tokens. Your next token will regenerate in 35 seconds.")
        ]
        with pytest.raises(Outage) as caught:
            adapter_for(account(server)).send("hello", job())
    assert caught.value.wait_seconds == 36


def test_moj_partial_scores():
    with serving(Moj()) as server:
        adapter = adapter_for(account(server))
        sent = adapter.send("hello", job())
        server.verdicts[1], server.summary = "Wrong Answer", {"score": 30, "score_max": 120}
        assert adapter.poll("hello", sent).share == Fraction(1, 4)


@pytest.mark.parametrize("problem", ["h", "hello", "club/hello", "club#hello"])
def test_moj_is_sent_a_problems_full_id(problem):
    with serving(Moj()) as server:
        assert adapter_for(account(server)).send(problem, job())


@pytest.mark.parametrize(
    "summary",
    [
        {"score": 37, "score_max": 37, "score_kind": "rank"},
        {"score": 100, "score_max": 100, "heur_score": 37},
    ],
)
def test_an_accept_on_a_moj_ranking_problem_is_worth_its_score(summary):
    with serving(Moj()) as server:
        adapter = adapter_for(account(server))
        sent = adapter.send("hello", job())
        server.verdicts[1], server.summary = "Accepted", summary
        assert result_of(adapter.poll("hello", sent), job()).score == 37


def test_domjudge_calls_go_golang():
    with serving(Domjudge()) as server:
        adapter_for(account(server)).send("hello", job("go"))
    assert server.received[0][1] == "golang"


def test_a_run_from_before_the_end_is_awaited_for_a_while():
    with serving(Domjudge()) as server:
        adapter = adapter_for(account(server))
        sent = adapter.send("hello", job())
        server.received_at = absolute_time(time() - 7200)
        server.ended = absolute_time(time() - 60)
        assert adapter.poll("hello", sent) is None
        server.ended = absolute_time(time() - 3600)
        with pytest.raises(Rejected, match="has ended"):
            adapter.poll("hello", sent)


def test_clics_labels_languages_rejudges_and_scores():
    with serving(Domjudge()) as server:
        adapter = adapter_for(account(server, url=f"{server.url}/api/", languages={"cpp": "cxx"}))
        with pytest.raises(Rejected, match="no language for rust"):
            adapter.send("h", job("rust"))
        sent = adapter.send("h", job("cpp"))
        assert server.received[0][:2] == ("hello", "cxx")
        replaced = {"judgement_type_id": "WA", "current": False}
        server.verdicts[1] = [replaced, {"judgement_type_id": None}]
        assert adapter.poll("h", sent) is None
        server.verdicts[1] = [
            {"judgement_type_id": "TLE", "score": 20},
            {"judgement_type_id": "AC", "valid": False},
        ]
        judgement = adapter.poll("h", sent)
    assert (judgement.verdict, judgement.share) == ("TLE", Fraction(2, 5))


def test_a_self_made_certificate_is_trusted_only_by_its_fingerprint(tmp_path):
    context, fingerprint = tls.server_context(tls.own_certificate(tmp_path), None)
    with serving(Moj(), context) as server:
        for wrong in ("", "00" * 32):
            with pytest.raises(Outage):
                adapter_for(account(server, fingerprint=wrong)).log_in()
        assert server.requests == 0
        assert adapter_for(account(server, fingerprint=fingerprint)).send("hello", job())


@pytest.mark.parametrize(
    "url", ["", "127.0.0.1", "ftp://127.0.0.1", "http://a:b@127.0.0.1", "http://127.0.0.1:x"]
)
def test_bad_addresses(url):
    with pytest.raises(ValidationError) as caught:
        RemoteJudge(name="far", kind="kattis", url=url, login=LOGIN, secret=SECRET)
    assert SECRET not in str(caught.value)
