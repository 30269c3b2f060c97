"""MOJ's API, version 1."""

import base64
from fractions import Fraction
from pathlib import PurePath
from typing import Any

from requests import Response

from mojlib.grading.job import Job
from mojlib.grading.languages.definitions import LANGUAGES
from mojlib.remote.adapter import Adapter, RemoteResult, file_and_entry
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
        extension = self.language(job)
        submission = {
            "problem_id": self._full_id(problem),
            "filename": f"{name.stem}.{extension}",
            "code_b64": base64.b64encode(job.source).decode(),
        }
        return str(self._call("submit", submission).json()["submission_id"])

    def names_of(self, language: str) -> tuple[str, ...]:
        """One that the user added goes by its own extension."""
        names = super().names_of(language)
        if names == (language,) and language in LANGUAGES:
            return (LANGUAGES[language].extensions[0][1:],)
        return names

    def _full_id(self, problem: str) -> str:
        """MOJ takes a run for any id, but grades only `collection#name`. A letter or a bare name is looked up."""
        if "#" in problem:
            return problem
        for each in self._call("contest/problems").json()["problems"]:
            full_id = str(each["problem_id"])
            names = (each["short_name"], full_id.partition("#")[2], full_id.replace("#", "/"))
            if problem.casefold() in map(str.casefold, names):
                return full_id
        raise self.no_such_problem(problem)

    def _poll(self, problem: str, submission: str) -> RemoteResult | None:
        """A line is time:user:problem:language:verdict:epoch:id, and the verdict may hold colons."""
        for line in self._call("contest/history").content.decode(errors="replace").splitlines():
            _time, _user, _problem, _language, *verdict, _epoch, found = line.split(":")
            if found == submission:
                return self._judgement(submission, ":".join(verdict))
        raise self.missing()

    def _judgement(self, submission: str, words: str) -> RemoteResult | None:
        if words.startswith(PENDING):
            return None
        verdict = VERDICTS.get(words.removesuffix(" (Ignored)"), Verdict.JE)
        if verdict in (Verdict.CE, Verdict.JE):
            return RemoteResult(verdict, words)
        summary = self._call("submission/summary", ids=submission).json().get(submission, {})
        # A ranking problem has no full marks: its score_max only repeats its score.
        ranking = summary.get("score" if summary.get("score_kind") == "rank" else "heur_score")
        if ranking is not None:
            return RemoteResult(verdict, words, score=Fraction(str(ranking)))
        score, most = summary.get("score"), summary.get("score_max")
        share = Fraction(str(score)) / Fraction(str(most)) if most and score is not None else None
        return RemoteResult(verdict, words, share)
