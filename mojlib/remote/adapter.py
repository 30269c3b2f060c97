"""What the adapters share: HTTP, logging in again, and telling apart the ways in which a request can fail."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from fractions import Fraction
from time import time
from typing import Any, TypeVar

import requests
from requests.adapters import HTTPAdapter
from urllib3.exceptions import ConnectTimeoutError

from mojlib.grading.job import Job
from mojlib.grading.languages import jvm
from mojlib.grading.languages.definitions import LANGUAGES
from mojlib.i18n import _
from mojlib.remote.judges import RemoteJudge
from mojlib.rules.verdicts import Verdict
from mojlib.text import decode_source

T = TypeVar("T")

TIMEOUTS_SECONDS = (5, 20)  # to connect, and to answer
MAX_MESSAGE_LENGTH = 300


class RemoteError(Exception):
    """Never the team's fault. Its message is fit to show: it holds no credential."""


class Outage(RemoteError):
    """The judge took nothing, and may be asked again."""

    def __init__(self, message: str, wait_seconds: float = 0) -> None:
        super().__init__(message)
        self.wait_seconds = wait_seconds


class Rejected(RemoteError):
    """The judge will not grade this run, however often it is asked."""


class Unsure(RemoteError):
    """The request may or may not have taken effect."""


class _Denied(Rejected):
    """Perhaps only because the login has lapsed."""


class _Missing(Rejected):
    pass


@dataclass(frozen=True)
class RemoteResult:
    verdict: Verdict
    words: str  # the remote judge's own
    share: Fraction | None = None  # of full marks, if it says
    score: Fraction | None = None  # if it gives one without saying what full marks are


class _Pinned(HTTPAdapter):
    def __init__(self, fingerprint: str) -> None:
        self._fingerprint = fingerprint
        super().__init__()

    def init_poolmanager(self, *arguments: Any, **named: Any) -> None:
        super().init_poolmanager(*arguments, **named, assert_fingerprint=self._fingerprint)


class Adapter(ABC):
    def __init__(self, judge: RemoteJudge) -> None:
        self.judge = judge
        self.secrets = {judge.secret}
        self.session = requests.Session()
        self.session.trust_env = False  # no .netrc and no proxy: credentials go only to the address given
        self.session.headers["Connection"] = "close"  # on a reused one, a failure would always be Unsure
        if judge.fingerprint:
            self.session.verify = False
            self.session.mount("https://", _Pinned(judge.fingerprint))
        self._logged_in = False

    @abstractmethod
    def _log_in(self) -> None: ...

    @abstractmethod
    def _send(self, problem: str, job: Job) -> str: ...

    @abstractmethod
    def _poll(self, problem: str, submission: str) -> RemoteResult | None: ...

    def log_in(self) -> None:
        self._logged_in = False
        try:
            with self._expecting_sense():
                self._log_in()
        except (Rejected, Unsure) as failure:
            wait_seconds = 60 if isinstance(failure, _Denied) else 0  # more tries could lock the account
            raise Outage(_("Cannot log in. {cause}").format(cause=failure), wait_seconds) from None
        self._logged_in = True

    def send(self, problem: str, job: Job) -> str:
        """Returns the submission's id there."""
        return self._as_user(lambda: self._send(problem, job))

    def poll(self, problem: str, submission: str) -> RemoteResult | None:
        """None while it is pending. Asking does no harm, so all but a lost submission is an Outage."""
        try:
            return self._as_user(lambda: self._poll(problem, submission))
        except (Rejected, Unsure) as failure:
            if isinstance(failure, _Missing):
                raise
            raise Outage(str(failure)) from None

    def _as_user(self, action: Callable[[], T]) -> T:
        try:
            with self._expecting_sense():
                if self._logged_in:
                    with suppress(_Denied):
                        return action()
                self.log_in()
                return action()
        except Unsure:
            self._logged_in = False  # so a harmless request finds out whether it is back
            raise

    @contextmanager
    def _expecting_sense(self) -> Iterator[None]:
        try:
            yield
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
            raise Unsure(_("Its answer makes no sense. Check the address and the kind of judge.")) from None

    def request(self, method: str, url: str, **options: Any) -> requests.Response:
        try:
            response = self.session.request(
                method, url, timeout=TIMEOUTS_SECONDS, allow_redirects=False, **options
            )
        except requests.RequestException as error:
            cause = getattr(error.args[0], "reason", None) if error.args else None
            message = _("No answer: {error}").format(error=self.excerpt(str(cause or error)))
            raise (Outage if isinstance(cause, ConnectTimeoutError) else Unsure)(message) from None
        status = response.status_code
        if status < 300:
            return response
        message = _("It answered {status}: {text}").format(status=status, text=self.excerpt(response.text))
        if status in (429, 503):
            raise Outage(message, _seconds_asked(response.headers.get("Retry-After", "")))
        if status in (401, 403) or "login" in response.headers.get("Location", ""):
            raise _Denied(message)
        if status >= 500 or status in (302, 303):  # a form that has been taken often redirects
            raise Unsure(message)
        raise _Missing(message) if status == 404 else Rejected(message)

    def excerpt(self, text: str) -> str:
        """Of something that the judge said, which could repeat what it was sent."""
        for secret in filter(None, {*self.secrets, *self.session.cookies.values()}):
            text = text.replace(secret, "…")
        return " ".join(re.sub(r"<[^<>]*>", " ", text[:20_000]).split())[:MAX_MESSAGE_LENGTH]

    def no_such_problem(self, problem: str) -> RemoteError:
        return Rejected(_("Its contest shows no problem {problem}.").format(problem=problem))

    def missing(self, cause: str = "") -> RemoteError:
        """For a submission whose verdict will never come."""
        return _Missing(cause or _("It no longer lists the submission."))

    def names_of(self, language: str) -> tuple[str, ...]:
        """What this kind of judge may call one of our languages, the likeliest first."""
        if chosen := self.judge.languages.get(language):
            return (chosen,)
        return LANGUAGES[language].names_at(self.judge.kind) if language in LANGUAGES else ()

    def language(self, job: Job, offered: Container[str] | None = None) -> str:
        for name in self.names_of(job.language):
            if offered is None or name in offered or job.language in self.judge.languages:
                return name
        raise Rejected(
            _("It has no language for {language}. Name one with mojlib remote add --language.").format(
                language=job.language
            )
        )


def _seconds_asked(retry_after: str) -> float:
    with suppress(ValueError):
        if retry_after.isdecimal():
            return float(retry_after)
        return parsedate_to_datetime(retry_after).timestamp() - time()
    return 0


def file_and_entry(job: Job) -> tuple[str, str]:
    """A name for the source that its compiler will accept, and what starts the program."""
    extension = LANGUAGES[job.language].extensions[0] if job.language in LANGUAGES else ".txt"
    if job.language not in ("java", "kotlin"):
        return (f"main{extension}",) * 2
    source = decode_source(job.source)
    code = jvm.code_of(source)
    package = re.search(r"\bpackage\s+([\w.]+)", code)
    prefix = f"{package[1]}." if package else ""
    if job.language == "kotlin":
        return "Main.kt", f"{prefix}MainKt"
    main = _class_with_main(code)
    return f"{jvm.public_class(source) or main}.java", prefix + main


def _class_with_main(code: str) -> str:
    depth, outermost = 0, "Main"
    for found in re.finditer(
        r"[{}]|\b(?:class|enum|record|interface)\s+([\w$]{1,60})|\bvoid\s+main\s*\(", code
    ):
        if found[1] and depth == 0:
            outermost = found[1]
        elif found[0].startswith("void") and depth == 1:
            return outermost
        depth += {"{": 1, "}": -1}.get(found[0], 0)
    return "Main"
