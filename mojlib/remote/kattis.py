"""Kattis, as its own submit client talks to it."""

import re

from mojlib.grading.job import Job
from mojlib.remote.adapter import Adapter, Outage, Rejected, RemoteResult, file_and_entry
from mojlib.rules.verdicts import Verdict

LAST_PENDING_STATUS = 5
STATUSES = {
    6: RemoteResult(Verdict.JE, "Judge Error"),
    8: RemoteResult(Verdict.CE, "Compile Error"),
    9: RemoteResult(Verdict.RE, "Run Time Error"),
    10: RemoteResult(Verdict.MLE, "Memory Limit Exceeded"),
    11: RemoteResult(Verdict.OLE, "Output Limit Exceeded"),
    12: RemoteResult(Verdict.TLE, "Time Limit Exceeded"),
    13: RemoteResult(Verdict.RE, "Illegal Function"),
    14: RemoteResult(Verdict.WA, "Wrong Answer"),
    16: RemoteResult(Verdict.AC, "Accepted"),
}


class Kattis(Adapter):
    def _url(self, path: str) -> str:
        return f"{self.judge.url.rstrip('/')}/{path}"

    def _log_in(self) -> None:
        self.session.headers["User-Agent"] = "kattis-cli-submit (mojlib)"
        form = {"user": self.judge.login, "token": self.judge.secret, "script": "true"}
        self.request("POST", self._url("login"), data=form)

    def _send(self, problem: str, job: Job) -> str:
        """A refusal has status 200 too, and differs only in its text."""
        name, entry_point = file_and_entry(job)
        form = {
            "submit": "true",
            "submit_ctr": "2",
            "script": "true",
            "problem": problem,
            "language": self.language(job),
            "mainclass": "" if entry_point == name else entry_point,
            "tag": "",
        }
        if self.judge.contest:
            form["contest"] = self.judge.contest
        files = {"sub_file[]": (name, job.source, "application/octet-stream")}
        text = self.request("POST", self._url("submit"), data=form, files=files).text
        if taken := re.search(r"Submission ID: (\d+)", text):
            return taken[1]
        if "out of submission tokens" in text:
            wait = re.search(r"(\d{1,6}) second", text)
            raise Outage(self.excerpt(text), int(wait[1]) + 1 if wait else 60)
        raise Rejected(self.excerpt(text))

    def _poll(self, problem: str, submission: str) -> RemoteResult | None:
        status = self.request("GET", self._url(f"submissions/{submission}?json")).json()["status_id"]
        if status <= LAST_PENDING_STATUS:
            return None
        return STATUSES.get(status, RemoteResult(Verdict.JE, f"status {status}"))
