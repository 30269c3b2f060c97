"""The login form, and each role's pages."""

import secrets
from typing import Any
from urllib.parse import quote

from markupsafe import Markup
from tornado.web import HTTPError, RequestHandler, StaticFileHandler

from mojlib.dashboards.console import PlainPage
from mojlib.dashboards.markup import all_styles
from mojlib.dashboards.pages import PAGES, Page, home_of
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import MEMBERS, Role, role_of
from mojlib.server.api import token_for
from mojlib.server.handler import STATUSES, Handler, wrong_role
from mojlib.server.readings import Readings

COOKIE_SECONDS = 365 * 86_400


async def _overview(handler: Handler) -> Any:
    services, readings = handler.services, Readings(handler.services.contest, handler.user)
    return await services.on(services.readers, lambda: readings.value("overview", {}))


async def first_regions(handler: Handler, page: Page) -> dict[str, Markup]:
    """The screen at the request's address, as the daemon draws it."""
    services, readings = handler.services, Readings(handler.services.contest, handler.user)
    drawing = PlainPage(page, handler.visit.prefix, in_daemon=True)
    drawing.receive({"route": handler.request.query})
    first = await services.on(services.renderers, lambda: drawing.changes(readings.value))
    return {name: Markup(html) for name, [html] in first["regions"].items()}


class Front(Handler):
    leads_to_login = True

    def count_request(self) -> None:
        """Wrong passwords have a throttle of their own, and a right one always passes."""
        if self.request.method != "POST":
            super().count_request()

    async def get(self) -> None:
        if self.user.role is Role.PUBLIC:
            await self._form()
        else:
            self._go_on(self.user.role)

    async def post(self) -> None:
        login = self.get_body_argument("login", "")
        password = self.get_body_argument("password", "", strip=False)
        browser = self.get_cookie(f"{self.cookie_name}-browser") or secrets.token_urlsafe(32)
        try:
            token = await token_for(self, login, password, browser)
        except Refused as refusal:
            self.set_status(STATUSES.get(refusal.code, 409))
            await self._form(login=login, refusal=refusal)
            return
        self._keep(self.cookie_name, token)
        self._keep(f"{self.cookie_name}-browser", browser)
        self._go_on(role_of(login.strip()))

    def _keep(self, name: str, secret: str) -> None:
        """A page's socket cannot renew a cookie, so it is the daemon that ends a login."""
        self.set_cookie(
            name,
            secret,
            max_age=COOKIE_SECONDS,
            path=self.url("/"),
            httponly=True,
            samesite="Lax",
            secure=self.visit.secure,
        )

    async def _form(self, login: str = "", refusal: Refused | None = None) -> None:
        self.render_page("login.html", me=await _overview(self), login=login, refusal=refusal)

    def _go_on(self, role: Role) -> None:
        own = self.services.contest.dashboards.found
        roles_of = {name: page.roles for name, page in PAGES.items()} | {
            f"dashboards/{name}": each.listing.roles for name, each in own.items()
        }
        wanted = self.get_query_argument("next", "")
        name = wanted if role in roles_of.get(wanted, ()) else home_of(role).name
        self.redirect(f"/contest/{quote(name)}/", status=303)


class ContestPage(Handler):
    def prepare(self) -> None:
        page = PAGES.get(self.path_args[0])
        self.leads_to_login = page is not None and Role.PUBLIC not in page.roles
        super().prepare()

    async def get(self, name: str) -> None:
        if name not in PAGES:
            raise HTTPError(404)
        page, role = PAGES[name], self.user.role
        if role is Role.PUBLIC and (self.leads_to_login or (await _overview(self)).private_board):
            self.redirect(f"/?next={quote(name)}")
        elif role not in page.roles:
            raise wrong_role()
        else:
            self.render_page("console.html", page=page, regions=await first_regions(self, page))


class AddSlash(Handler):
    def get(self) -> None:
        self.redirect(f"{self.request.path}/?{self.request.query}".removesuffix("?"), permanent=True)


class Help(Handler):
    def get(self, role: str) -> None:
        if role not in MEMBERS:
            raise HTTPError(404)
        self.render_page("help.html", role=role)


class Styles(RequestHandler):
    """In one answer, since twenty would cost every page as many requests."""

    def get(self) -> None:
        self.set_header("Content-Type", "text/css; charset=UTF-8")
        self.set_header("Cache-Control", "no-cache")
        self.finish(all_styles())


class Static(StaticFileHandler):
    def set_extra_headers(self, path: str) -> None:
        self.set_header("Cache-Control", "no-cache")
        self.set_header("X-Content-Type-Options", "nosniff")
