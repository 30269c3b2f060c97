"""What every request goes through: who sent it, from where, and how a refusal is answered."""

import json
import traceback
from enum import Enum, auto
from functools import cached_property
from types import TracebackType
from typing import Any
from urllib.parse import urlsplit

from tornado.web import HTTPError, RequestHandler

from mojlib.contest.engine.context import User
from mojlib.contest.people.logins import owner_as, session_of
from mojlib.dashboards.addresses import url, use_prefix
from mojlib.dashboards.markup import render
from mojlib.i18n import _, nearest_locale, use_locale
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import Role
from mojlib.server.proxy import Visit, visit_of
from mojlib.server.services import Services

STATUSES = {
    "login_required": 401,
    "bad_login": 401,
    "forbidden": 403,
    "other_machine": 403,
    "cross_site": 403,
    "not_found": 404,
    "unknown_operation": 404,
    "bad_argument": 400,
    "bad_request": 400,
    "too_large": 413,
    "throttled": 429,
    "too_fast": 429,
    "internal": 500,
    "panels_down": 503,
}
POLICY = (
    "default-src 'self'; script-src 'self'{scripts}; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
    "font-src 'self' data:; base-uri 'none'; form-action 'self'; frame-ancestors 'self'"
)


class Listener(Enum):
    """The socket by which a request came."""

    NETWORK = auto()  # a token, in a header or a cookie
    KERNELS = auto()  # private: a panel's kernel names the login that opened it, and never holds the token
    OWNER = auto()  # private: whoever may open the contest's folder is its admin, or the login that they give


def wrong_role() -> Refused:
    return Refused("forbidden", "This page is not for your role.")


def refusal_body(refusal: Refused, locale: str) -> bytes:
    with use_locale(locale):
        return json.dumps({"code": refusal.code, "message": refusal.sentence(_)}).encode()


class Handler(RequestHandler):
    answers_json = False
    leads_to_login = False  # it is then counted apart from what else its address sends

    @property
    def services(self) -> Services:
        services: Services = self.settings["services"]
        return services

    @cached_property
    def visit(self) -> Visit:
        return visit_of(self.request, self.settings["proxy"])

    def url(self, path: str) -> str:
        with use_prefix(self.visit.prefix):
            return url(path)

    def redirect(self, url: str, permanent: bool = False, status: int | None = None) -> None:
        super().redirect(self.url(url), permanent, status)

    @property
    def cookie_name(self) -> str:
        """Cookies ignore ports, and two contests may share a laptop."""
        return f"mojlib-{self.settings['port']}"

    @property
    def browser_locale(self) -> str:
        return nearest_locale(
            self.get_cookie("mojlib-locale") or self.request.headers.get("Accept-Language", "")
        )

    @property
    def user(self) -> User:
        """As of now: a socket that stays open renews its login, and sees it revoked."""
        scheme, _, secret = self.request.headers.get("Authorization", "").partition(" ")
        logins = self.services.logins
        match self.settings["listener"]:
            case Listener.OWNER:
                return owner_as(self.services.contest, secret, self.browser_locale)
            case Listener.KERNELS:
                user = logins.user(secret)
            case _:
                token = secret if scheme == "Bearer" else self.get_cookie(self.cookie_name)
                user = logins.use(session_of(token), self.visit.address) if token else None
        return user or User("", "", Role.PUBLIC, self.browser_locale)

    def set_default_headers(self) -> None:
        self.clear_header("Server")
        self.set_header("Content-Security-Policy", POLICY.format(scripts=""))
        self.set_header("X-Content-Type-Options", "nosniff")
        self.set_header("Referrer-Policy", "same-origin")
        self.set_header("Cache-Control", "no-store")

    def compute_etag(self) -> None:
        return None

    def prepare(self) -> None:
        origin = self.request.headers.get("Origin")
        if origin is not None and urlsplit(origin).netloc.lower() != self.visit.host.lower():
            raise Refused("cross_site", "This request came from another site. Use the contest's own pages.")
        self.count_request()

    def count_request(self) -> None:
        if self.settings["listener"] is Listener.NETWORK:
            self.services.limits.count_request(self.user, self.visit.address, self.leads_to_login)

    def render_page(self, template: str, **context: object) -> None:
        with use_locale(self.user.locale), use_prefix(self.visit.prefix):
            self.finish(render(template, user=self.user, now=self.services.contest.clock(), **context))

    def log_exception(
        self, typ: type[BaseException] | None, value: BaseException | None, tb: TracebackType | None
    ) -> None:
        if not isinstance(value, Refused | HTTPError):
            super().log_exception(typ, value, tb)

    def write_error(self, status_code: int, **kwargs: Any) -> None:
        refusal = kwargs.get("exc_info", (None, None))[1]
        if isinstance(refusal, Refused):
            self.set_status(STATUSES.get(refusal.code, 409))
        elif status_code == 404:
            refusal = Refused("not_found", "There is nothing at this address.")
        elif status_code < 500:
            refusal = Refused("bad_request", "This address does not take such a request.")
        else:
            refusal = Refused(
                "internal", "Something failed on our side, and nothing was changed. Tell the staff."
            )
        if self.answers_json:
            self.set_header("Content-Type", "application/json")
            self.finish(refusal_body(refusal, self.user.locale))
        else:
            self.render_page("refused.html", refusal=refusal)
        _let_go(kwargs.get("exc_info", (None, None))[1])


def _let_go(error: BaseException | None) -> None:
    """Its frames hold the request, in a cycle that would wait for a full collection."""
    if error:
        traceback.clear_frames(error.__traceback__)
        error.__traceback__ = error.__context__ = None


class NotFound(Handler):
    def prepare(self) -> None:
        raise HTTPError(404)
