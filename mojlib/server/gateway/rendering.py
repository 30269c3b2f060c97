"""Running a notebook for one visitor. Only the daemon asks for this, once it has checked the role."""

import asyncio
import json
from dataclasses import asdict
from http import HTTPStatus
from typing import Any

from jupyter_server.services.contents.filemanager import FileContentsManager
from nbconvert.filters.ansi import strip_ansi
from tornado.web import HTTPError
from voila.tornado.handler import TornadoVoilaHandler

from mojlib.rules.dashboards import MAX_SECONDS, Failure, raised
from mojlib.server.gateway.kernels import Opening, Visitor, opening
from mojlib.store.layout import DASHBOARDS


def visitor_of(handler: Any) -> Visitor:
    headers = handler.request.headers
    return Visitor(headers["X-Login"], headers["X-Session"], headers["X-Prefix"])


def note_cell(cell: Any, cell_index: int, execute_reply: Any) -> None:
    """The reply holds the traceback even when the kernel publishes none."""
    current, reply = opening.get(), execute_reply["content"]
    current.shows |= any(output.output_type in ("execute_result", "display_data") for output in cell.outputs)
    if reply["status"] == "error":
        traceback = strip_ansi("\n".join(reply["traceback"]))  # type: ignore[no-untyped-call]
        current.failure = raised(reply["ename"], reply["evalue"], traceback, cell_index + 1)


class Render(TornadoVoilaHandler):  # type: ignore[misc]
    """A stock panel."""

    @property
    def base_url(self) -> str:
        """Voilà makes every address in the page from this."""
        return f"{visitor_of(self).prefix}{super().base_url}"

    async def get(self) -> None:
        opening.set(current := Opening(visitor_of(self)))
        html = await self._run(current)
        if not current.failure and not await self.kernel_manager.is_running(current.kernel_id):
            current.failure = Failure("died")
        if not current.failure and not current.shows:
            current.failure = Failure("empty")
        if current.failure:
            await self.kernel_manager.end(current.kernel_id)
            self.set_status(HTTPStatus.UNPROCESSABLE_ENTITY)
        self.finish(json.dumps(asdict(current.failure)) if current.failure else html)

    async def _run(self, current: Opening) -> str:
        return "".join([html async for html in self.get_generator()])


class RenderOwn(Render):
    """One of the contest's `dashboards/`. Whatever is wrong with it, we answer."""

    @property
    def contents_manager(self) -> FileContentsManager:
        manager: FileContentsManager = self.settings["contest_contents"]
        return manager

    async def _run(self, current: Opening) -> str:
        current.dashboard = self.get_query_argument("name", strip=False)
        current.version = self.get_query_argument("version")
        self.notebook_path = f"{DASHBOARDS}/{current.dashboard}.ipynb"
        try:
            async with asyncio.timeout(MAX_SECONDS):
                return await super()._run(current)
        except TimeoutError:
            current.failure = Failure("slow")
        except Exception as error:
            if isinstance(error, HTTPError) and error.status_code == 429:
                raise
            current.failure = Failure("unreadable", str(error)[:500])
        return ""
