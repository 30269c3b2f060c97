"""The Contest API over HTTP, with a real daemon and grader."""

import base64
import io
import json
import zipfile
from concurrent.futures import ThreadPoolExecutor
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import pytest

import mojlib
from mojlib.grading.zips import zipped
from tests.clics_schemas import check_if_possible
from tests.daemon import Daemon, eventually
from tests.table import ADD, PASSWORD, make_contest


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with Daemon(make_contest(tmp_path_factory.mktemp("clics") / "camp", manual_verdict=False)) as daemon:
        yield daemon
    assert "Traceback" not in daemon.log.read_text()


def call(daemon, path, login="", body=None, password=PASSWORD, content_type="application/json"):
    headers = {"Content-Type": content_type}
    if login:
        headers["Authorization"] = "Basic " + base64.b64encode(f"{login}:{password}".encode()).decode()
    data = json.dumps(body).encode() if isinstance(body, dict) else body
    try:
        return urlopen(Request(f"{daemon.url}/api{path}", data, headers), timeout=60)
    except HTTPError as error:
        return error


def get(daemon, path, login=""):
    with call(daemon, path, login) as response:
        assert response.status == 200
        return json.load(response)


def submission(text, **changes):
    files = [{"data": base64.b64encode(zipped([("a.py", text.encode())])).decode()}]
    return {"problem_id": "A", "language_id": "python", "files": files} | changes


def test_a_client_submits_polls_and_fetches_its_source(served):
    check_if_possible("api_information", get(served, "/"))
    assert [contest["id"] for contest in get(served, "/contests")] == ["1"]
    with call(served, "/contests/1/submissions", "t1", submission(ADD)) as response:
        run = json.load(response)
        assert (response.status, response.headers["Location"]) == (
            201,
            f"/api/contests/1/submissions/{run['id']}",
        )
    [judgement] = eventually(lambda: get(served, f"/contests/1/judgements?submission_id={run['id']}", "t1"))
    assert judgement["judgement_type_id"] == "AC"
    assert get(served, "/contests/1/judgements?submission_id=999", "t1") == []
    assert get(served, f"/contests/1/submissions/{run['id']}", "t1") == run

    with call(served, "/" + run["files"][0]["href"], "t1") as response:
        archive = zipfile.ZipFile(io.BytesIO(response.read()))
    assert [archive.read(name).decode() for name in archive.namelist()] == [ADD]
    for login, status in {"t2": 404, "": 404, "j1.judge": 404, "tv.screen": 403, "chief.cjudge": 200}.items():
        assert call(served, "/" + run["files"][0]["href"], login).status == status


def test_a_form_is_taken_as_domjudge_s_client_sends_it(served):
    parts = {'name="problem"': "B", 'name="language"': "python", 'name="code[]"; filename="b.py"': ADD}
    form = "".join(
        f"--x\r\nContent-Disposition: form-data; {name}\r\n\r\n{value}\r\n" for name, value in parts.items()
    )
    body, kind = f"{form}--x--\r\n".encode(), "multipart/form-data; boundary=x"
    run = json.load(call(served, "/v4/contests/1/submissions", "t2", body, content_type=kind))
    assert served.connect("t2").submission(int(run["id"])).source == ADD


@pytest.mark.parametrize(
    ("login", "body", "status"),
    [
        ("", submission(ADD), 401),
        ("tv.screen", submission(ADD), 403),
        ("t3", submission(ADD, team_id="t1"), 403),
        ("t3", submission(ADD, time="2027-01-01T10:00:00Z"), 400),
        ("t3", submission(ADD, problem_id="Z"), 400),
        ("t3", submission(ADD, language_id="cobol"), 400),
        ("t3", submission(ADD, files=[{"data": "bm90IGEgemlw"}]), 400),
        ("t3", submission("#" * 300_000), 413),
        ("t3", b"{", 400),
    ],
)
def test_bad_submissions_are_refused_in_the_api_s_own_shape(served, login, body, status):
    response = call(served, "/contests/1/submissions", login, body)
    refusal = json.load(response)
    assert (response.status, refusal["code"], bool(refusal["message"])) == (status, status, True)
    assert get(served, "/contests/1/submissions", "t3") == []


def test_what_does_not_exist(served):
    for path in (
        "/contests/9",
        "/contests/x",
        "/contests/1/teams/x",
        "/contests/1/runs",
        "/contests/9/event-feed",
    ):
        assert json.load(call(served, path))["code"] == 404, path
    assert call(served, "/contests/1/event-feed?since_token=1").status == 400
    assert call(served, "/contests/1/scoreboard?group_id=x").status == 400


def test_a_password_is_hashed_once_for_any_number_of_polls(served):
    def sessions():
        return [
            each.last_login_at for each in mojlib.attach(served.folder).accounts() if each.login == "j2.judge"
        ]

    with ThreadPoolExecutor(8) as threads:
        accounts = list(threads.map(lambda _: get(served, "/contests/1/account", "j2.judge"), range(8)))
    assert {account["username"] for account in accounts} == {"j2.judge"}
    first = sessions()
    get(served, "/contests/1/account", "j2.judge")
    assert sessions() == first

    wrong = call(served, "/contests/1/account", "j2.judge", password="wrong")
    assert (wrong.status, wrong.headers["WWW-Authenticate"][:5]) == (401, "Basic")
    mojlib.attach(served.folder).revoke_logins("j2.judge")
    get(served, "/contests/1/account", "j2.judge")
    assert sessions() > first


def test_the_feed_follows_the_round_and_ends_with_it(served):
    """Last, since it closes the round."""
    admin = mojlib.attach(served.folder)
    with call(served, "/contests/1/event-feed", "tv.screen") as feed:
        events = (json.loads(line) for line in feed if line.strip())
        assert next(event for event in events if event["type"] == "state")["data"]["ended"] is None
        run = str(served.connect("t3").submit("A", text="print(0)", language="python"))
        ours = (event for event in events if event["id"] == run)
        assert [next(ours)["type"], next(ours)["data"]["judgement_type_id"]] == ["submissions", "WA"]
        admin.end_round()
        eventually(lambda: [each.code for each in admin.blockers()] == ["no_next_round"])
        admin.close_round()
        rest = list(events)
    assert rest[-1]["type"] == "state"
    assert rest[-1]["data"]["end_of_updates"]
    check_if_possible("event-feed-array", rest)
    assert call(served, "/contests/1/submissions", "t1", submission(ADD)).status == 400
