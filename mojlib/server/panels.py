"""The pages that a notebook defines: the panels, and the organisers' own dashboards."""

import asyncio
import json
import logging
from http import HTTPStatus
from urllib.parse import quote, urlencode

from markupsafe import Markup
from pydantic import TypeAdapter
from tornado.httpclient import HTTPResponse
from tornado.web import HTTPError

from mojlib.dashboards.pages import PAGES, WALL, Page
from mojlib.rules.dashboards import PANELS, Failure, FailureReport
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import CHIEFS, Role
from mojlib.server.api import JsonHandler
from mojlib.server.forwarding import ask_gateway
from mojlib.server.handler import POLICY, Handler, wrong_role
from mojlib.server.pages import first_regions
from mojlib.server.readings import Readings
from mojlib.store.dashboards import Dashboard

REPORT = TypeAdapter(FailureReport)

log = logging.getLogger(__name__)


class NotebookPage(Handler):
    leads_to_login = True

    async def own_notebook(self, name: str) -> Dashboard | None:
        """As it is on the disk now."""
        dashboards = self.services.contest.dashboards
        await self.services.on(self.services.readers, dashboards.refresh)
        return dashboards.found.get(name)

    async def run(self, dashboard: Dashboard) -> HTTPResponse | None:
        """None if it fails, which is then noted for the chiefs."""
        name, version = dashboard.name, dashboard.version
        response = await ask_gateway(self, f"/panel/own?{urlencode({'name': name, 'version': version})}")
        failure = None
        if response.code == HTTPStatus.UNPROCESSABLE_ENTITY:
            failure = Failure(**json.loads(response.body))
        if failure or response.code == HTTPStatus.OK:
            self.services.contest.dashboards.note(name, version, self.user.role, failure)
        return None if failure else response

    def show(self, page: Page, response: HTTPResponse, regions: dict[str, Markup] | None = None) -> None:
        if response.code == HTTPStatus.TOO_MANY_REQUESTS:
            raise Refused("throttled", "Too many panels are open. Close one, then reload this page.")
        if response.code != HTTPStatus.OK:
            raise Refused("panels_down", "The panels are restarting. This page will try again by itself.")
        # Voilà compiles JSON schemas, and anywidget loads its module from a blob.
        self.set_header("Content-Security-Policy", POLICY.format(scripts=" 'unsafe-eval' blob:"))
        self.render_page("console.html", page=page, regions=regions, voila=Markup(response.body.decode()))


class Panel(NotebookPage):
    """The organisers' edit if there is one and it runs, and otherwise the stock panel."""

    async def get(self, name: str) -> None:
        page, role = PAGES[name], self.user.role
        if role is Role.PUBLIC:
            self.redirect(f"/?next={name}")
            return
        if role not in page.roles:
            raise wrong_role()
        edited = await self.own_notebook(name)
        response = (
            await self.run(edited) if edited and not edited.is_avoided_by(role, self.user.login) else None
        )
        stock = f"/panel/render/{name}"
        if response or page is WALL:  # nobody waits to act on the wall
            self.show(page, response or await ask_gateway(self, stock))
        else:
            self.show(page, *await asyncio.gather(ask_gateway(self, stock), first_regions(self, page)))


class OwnDashboard(NotebookPage):
    async def get(self, name: str) -> None:
        if name in PANELS:
            self.redirect(f"/contest/{name}/")
            return
        if (role := self.user.role) is Role.PUBLIC:
            self.redirect(f"/?{urlencode({'next': f'dashboards/{name}'})}")
            return
        if (dashboard := await self.own_notebook(name)) is None:
            raise HTTPError(404)
        if role not in (listing := dashboard.listing).roles:
            raise wrong_role()
        if not dashboard.fault and (response := await self.run(dashboard)):
            self.show(Page(f"dashboards/{quote(name)}", listing.title, listing.roles, ()), response)
            return
        readings = Readings(self.services.contest, self.user)
        failures = readings.value("dashboard_failures", {}) if role in CHIEFS else []
        self.set_status(HTTPStatus.INTERNAL_SERVER_ERROR)
        self.render_page(
            "refused.html",
            refusal=Refused(
                "bad_notebook", "This dashboard could not be drawn. The chief judge can see why."
            ),
            failures=[each for each in failures if each.name == name],
        )


class NotebookFailed(JsonHandler):
    """Only kernels can reach this. It is how a callback or a live function fails, once the cells have run."""

    def post(self) -> None:
        report, role = REPORT.validate_json(self.request.body), self.user.role
        if role is not Role.PUBLIC:
            log.error("A notebook failed for %s\n%s", self.user.login, report.failure.traceback)
            login = "" if role is Role.SCREEN else self.user.login  # nobody is at a projector to provoke it
            self.services.contest.dashboards.note(report.name, report.version, role, report.failure, login)
        self.answer(b"null")
