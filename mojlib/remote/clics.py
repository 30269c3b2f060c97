"""The CLICS Contest API, as DOMjudge and mojlib serve it."""

import base64
from contextlib import suppress
from datetime import datetime
from fractions import Fraction
from time import time
from typing import Any
from urllib.parse import quote

from mojlib.formats.contest_api import VERDICTS
from mojlib.grading.job import Job
from mojlib.grading.zips import zipped
from mojlib.i18n import _
from mojlib.remote.adapter import Adapter, Rejected, RemoteResult, file_and_entry
from mojlib.rules.verdicts import Verdict

LAST_VERDICT_SECONDS = 1800  # after the end of its contest


class Clics(Adapter):
    def _url(self, endpoint: str) -> str:
        base = self.judge.url.rstrip("/")
        api = base if "api" in base.split("/")[3:] else f"{base}/api"
        return f"{api}/contests/{quote(self.judge.contest, safe='')}/{endpoint}"

    def _get(self, endpoint: str, **query: str) -> Any:
        return self.request("GET", self._url(endpoint), params=query).json()

    def _log_in(self) -> None:
        """The password goes with every request. This tries it, and learns what the contest offers."""
        basic = base64.b64encode(f"{self.judge.login}:{self.judge.secret}".encode()).decode()
        self.secrets.add(basic)
        self.session.headers["Authorization"] = f"Basic {basic}"
        self._languages = {each["id"]: each for each in self._get("languages")}
        problems = self._get("problems")
        self._problems = {each[key].casefold(): each for key in ("label", "id") for each in problems}

    def _send(self, problem: str, job: Job) -> str:
        names = self.names_of(job.language)
        if problem.casefold() not in self._problems or self._languages.keys().isdisjoint(names):
            self.log_in()  # its contest may have started or changed since
        if problem.casefold() not in self._problems:
            raise self.no_such_problem(problem)
        language = self.language(job, self._languages)
        name, entry_point = file_and_entry(job)
        submission = {
            "problem_id": self._problems[problem.casefold()]["id"],
            "language_id": language,
            "files": [{"data": base64.b64encode(zipped([(name, job.source)])).decode()}],
        }
        if self._languages.get(language, {}).get("entry_point_required"):
            submission["entry_point"] = entry_point
        return str(self.request("POST", self._url("submissions"), json=submission).json()["id"])

    def _poll(self, problem: str, submission: str) -> RemoteResult | None:
        """A rejudge there adds judgements. DOMjudge marks the one that counts `valid`, and the standard `current`."""
        counting = [
            each
            for each in self._get("judgements", submission_id=submission)
            if str(each["submission_id"]) == submission
            and False not in (each.get("current"), each.get("valid"))
        ]
        if not counting or not (type_id := counting[-1].get("judgement_type_id")):
            self._check_still_due(submission)
            return None
        verdict, given = VERDICTS.get(type_id, Verdict.JE), counting[-1].get("score")
        if given is None:
            return RemoteResult(verdict, type_id)
        if most := self._problems.get(problem.casefold(), {}).get("max_score"):
            return RemoteResult(verdict, type_id, share=Fraction(str(given)) / Fraction(str(most)))
        return RemoteResult(verdict, type_id, score=Fraction(str(given)))  # DOMjudge sends no max_score

    def _check_still_due(self, submission: str) -> None:
        """DOMjudge and mojlib take a run after their contest's end, and never show a verdict for it."""
        ended = None
        with suppress(Rejected):  # the standard lets a server leave this endpoint out
            ended = self._get("state").get("ended")
        if not ended:
            return
        ended_at = datetime.fromisoformat(ended).timestamp()
        sent_at = datetime.fromisoformat(
            self._get(f"submissions/{quote(submission, safe='')}")["time"]
        ).timestamp()
        if sent_at >= ended_at or time() > ended_at + LAST_VERDICT_SECONDS:
            raise self.missing(_("Its contest has ended. Have it extended, or move the problem to another."))
