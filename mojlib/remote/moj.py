"""MOJ's API, version 1."""

import base64
from fractions import Fraction
from pathlib import PurePath
from typing import Any

from requests import Response

from mojlib.grading.job import Job
from mojlib.remote.adapter import Adapter, Judgement, file_and_entry
from mojlib.rules.verdicts import Verdict

PENDING = ("Not Answered Yet", "On queue", "Running")
VERDICTS = {
    "Accepted": Verdict.AC,
    "Wrong Answer": Verdict.WA,
    "Time Limit Exceeded": Verdict.TLE,
    "Memory Limit Exceeded": Verdict.MLE,
    "Runtime Error": Verdict.RE,
    "Compilation Error": Verdict.CE,
}


class Moj(Adapter):
    def _call(self, path: str, body: Any = None, **query: str) -> Response:
        url = f"{self.judge.url.rstrip('/').removesuffix('/api/v1')}/api/v1/{path}"
        return self.request(
            "POST" if body else "GET", url, params={"contest": self.judge.contest} | query, json=body
        )

    def _log_in(self) -> None:
        answer = self._call(
            "auth/login", {"username": self.judge.login, "password": self.judge.secret}
        ).json()
        self.secrets.add(answer["token"])
        self.session.headers["Authorization"] = f"Bearer {answer['token']}"

    def _send(self, problem: str, job: Job) -> str:
        """MOJ knows a language by its extension."""
        name = PurePath(file_and_entry(job)[0])
        extension = self.language(job, "py" if job.language == "pypy" else name.suffix[1:])
        submission = {
            "problem_id": problem,
            "filename": f"{name.stem}.{extension}",
            "code_b64": base64.b64encode(job.source).decode(),
        }
        return str(self._call("submit", submission).json()["submission_id"])

    def _poll(self, problem: str, submission: str) -> Judgement | None:
        """A line is time:user:problem:language:verdict:epoch:id, and the verdict may hold colons."""
        for line in self._call("contest/history").content.decode(errors="replace").splitlines():
            _time, _user, _problem, _language, *verdict, _epoch, found = line.split(":")
            if found == submission:
                return self._judgement(submission, ":".join(verdict))
        raise self.missing()

    def _judgement(self, submission: str, words: str) -> Judgement | None:
        if words.startswith(PENDING):
            return None
        verdict = VERDICTS.get(words.removesuffix(" (Ignored)"), Verdict.JE)
        if verdict in (Verdict.AC, Verdict.CE, Verdict.JE):
            return Judgement(verdict, words)
        summary = self._call("submission/summary", ids=submission).json().get(submission, {})
        score, most = summary.get("score"), summary.get("score_max")
        return Judgement(
            verdict, words, Fraction(str(score)) / Fraction(str(most)) if score and most else None
        )
