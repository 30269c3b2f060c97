"""Simulated judges on loopback. They follow Kattis's submit client, MOJ's API document and the CLICS standard."""

import base64
import io
import json
import threading
import zipfile
from contextlib import contextmanager
from email import message_from_bytes
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit

LOGIN, SECRET = "robot", "s3cret-çã"
HANG_UP = "hang up"


class Simulated:
    """`verdicts` holds, by submission number, what it answers in its own terms."""

    def __init__(self):
        self.received = []  # problem, language, file name, entry point, source
        self.verdicts = {}
        self.faults = []  # answers for the next submissions; HANG_UP takes the run and says nothing
        self.session = "session-1"
        self.requests = 0
        self.down = False

    def take(self, *submission) -> int:
        self.received.append(submission)
        return len(self.received)


class Kattis(Simulated):
    kind, contest = "kattis", ""

    def answer(self, request, path, query, body):
        if path == "/login":
            if dict(parse_qsl(body.decode())) != {"user": LOGIN, "token": SECRET, "script": "true"}:
                return 403, "Incorrect username or password/token"
            return 200, "Login successful", {"Set-Cookie": f"EduSiteCookie={self.session}"}
        if request.headers["Cookie"] != f"EduSiteCookie={self.session}":
            return 403, "Access denied"
        if path == "/submit":
            message = message_from_bytes(
                f"Content-Type: {request.headers['Content-Type']}\n\n".encode() + body
            )
            parts = {
                part.get_param("name", header="content-disposition"): part for part in message.get_payload()
            }
            file = parts.pop("sub_file[]")
            form = {name: part.get_payload() for name, part in parts.items()}
            assert (form["submit"], form["submit_ctr"], form["script"]) == ("true", "2", "true")
            if form["problem"] != "hello":
                return 200, "Problem not found.<br />"
            source = file.get_payload(decode=True)
            number = self.take("hello", form["language"], file.get_filename(), form["mainclass"], source)
            return 200, f"Submission received. Submission ID: {number}.<br />"
        number = int(path.removeprefix("/submissions/"))
        if number > len(self.received) or "json" not in query:
            return 404, "<h1>Not Found</h1>"
        return 200, {"status_id": self.verdicts.get(number, 5), "testcase_index": 1, "row_html": "<tr></tr>"}


class Moj(Simulated):
    kind, contest = "moj", "camp"
    summary = None

    def answer(self, request, path, query, body):
        def error(status, code):
            return status, {"success": False, "error": {"message": "Não foi possível", "code": code}}

        if query.get("contest") != "camp":
            return error(400, "contest_missing")
        if path == "/api/v1/auth/login":
            if json.loads(body) != {"username": LOGIN, "password": SECRET}:
                return error(401, "bad_creds")
            return 200, {"success": True, "token": self.session}
        if request.headers["Authorization"] != f"Bearer {self.session}":
            return error(401, "auth_required")
        if path == "/api/v1/contest/problems":
            return 200, {"success": True, "problems": [{"short_name": "H", "problem_id": "club#hello"}]}
        if path == "/api/v1/submit":
            sent = json.loads(body)
            assert sent["problem_id"] == "club#hello"
            name = sent["filename"]
            number = self.take("hello", name.rpartition(".")[2], name, "", base64.b64decode(sent["code_b64"]))
            return 200, {"success": True, "submission_id": f"{number:032x}", "status": "queued"}
        if path == "/api/v1/submission/summary":
            return 200, {query["ids"]: self.summary or {}}
        assert path == "/api/v1/contest/history"
        numbers = range(1, len(self.received) + 1)
        lines = [f"9:robot:hello:PY:{self.verdicts.get(n, 'Not Answered Yet')}:9:{n:032x}\n" for n in numbers]
        return 200, "".join(lines)


class Domjudge(Simulated):
    """Its verdicts are a judgement type, or the whole list of judgements."""

    kind, contest = "clics", "demo"
    max_score = 50  # which DOMjudge itself leaves out
    ended = None
    received_at = "2026-07-01T12:00:00.000+02:00"

    def answer(self, request, path, query, body):
        if (
            request.headers["Authorization"]
            != "Basic " + base64.b64encode(f"{LOGIN}:{SECRET}".encode()).decode()
        ):
            return 401, {"code": 401, "message": "Unauthorized"}
        endpoint = path.removeprefix("/api/contests/demo/")
        if endpoint == "languages":
            return 200, [
                {"id": each, "entry_point_required": each == "java"} for each in ("python3", "java", "golang")
            ]
        if endpoint == "problems":
            return 200, [
                {"id": "hello", "label": "H"} | ({"max_score": self.max_score} if self.max_score else {})
            ]
        if endpoint == "state":
            return 200, {"ended": self.ended}
        if endpoint.startswith("submissions/"):
            return 200, {"time": self.received_at}
        if endpoint == "submissions":
            sent = json.loads(body)
            assert not sent.keys() & {"id", "time", "team_id"}
            with zipfile.ZipFile(io.BytesIO(base64.b64decode(sent["files"][0]["data"]))) as archive:
                [name] = archive.namelist()
                details = sent["language_id"], name, sent.get("entry_point", ""), archive.read(name)
            return 200, {"id": str(self.take(sent["problem_id"], *details))}
        found = self.verdicts.get(int(query["submission_id"]), [])
        judgements = [{"judgement_type_id": found}] if isinstance(found, str) else found
        return 200, [each | query for each in judgements]


@contextmanager
def serving(judge: Simulated, tls=None):
    class Handler(BaseHTTPRequestHandler):
        def respond(self):
            judge.requests += 1
            address = urlsplit(self.path)
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            is_submission = self.command == "POST" and "login" not in address.path
            fault = judge.faults.pop(0) if is_submission and judge.faults else None
            query = dict(parse_qsl(address.query, keep_blank_values=True))
            if judge.down:
                self.send(503, "Maintenance")
            elif fault == HANG_UP:
                judge.answer(self, address.path, query, body)
            else:
                self.send(*fault or judge.answer(self, address.path, query, body))

        def send(self, status, content, headers=()):
            data = (content if isinstance(content, str) else json.dumps(content)).encode()
            self.send_response(status)
            usual = {"Content-Length": str(len(data)), "Content-Type": "text/plain; charset=utf-8"}
            for name, value in (usual | dict(headers)).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(data)

        def log_message(self, *_arguments):
            pass

        do_GET = do_POST = respond

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        judge.url = f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield judge
        finally:
            server.shutdown()
