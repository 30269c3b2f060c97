"""Voilà's handlers in an application of ours, with only those routes that a panel needs.

Stock Voilà lets anyone attach to any kernel and open any notebook. What is used here is no promised API,
so Voilà is pinned and each refusal is a test.
"""

import logging
import os
import socket
from pathlib import Path
from typing import Any

from jinja2 import Environment, FunctionLoader
from jupyter_server.auth.authorizer import Authorizer
from jupyter_server.auth.identity import IdentityProvider, User
from jupyter_server.services.contents.filemanager import FileContentsManager
from tornado.httpserver import HTTPServer
from tornado.web import Application, HTTPError, authenticated
from traitlets.config import Config
from voila.app import Voila
from voila.shutdown_kernel_handler import VoilaShutdownKernelHandler

from mojlib import dashboards
from mojlib.rules.dashboards import PANELS
from mojlib.server.gateway.forks import ForkServer
from mojlib.server.gateway.kernels import Kernels, OneKernelSpec
from mojlib.server.gateway.rendering import Render, RenderOwn, note_cell, visitor_of

NOTEBOOKS = Path(dashboards.__file__).parent
KEPT_ROUTES = ("/panel/api/kernels/", "/panel/voila/static/", "/panel/voila/labextensions/")


class VouchedFor(IdentityProvider):
    def get_user(self, handler: Any) -> User:
        return User(visitor_of(handler).login)


class OwnKernelsOnly(Authorizer):
    def is_authorized(self, handler: Any, user: User, action: str, resource: str) -> bool:
        return bool(handler.kernel_manager.belongs(handler.path_kwargs.get("kernel_id"), visitor_of(handler)))


class Shutdown(VoilaShutdownKernelHandler):  # type: ignore[misc]
    @authenticated
    async def post(self, kernel_id: str) -> None:
        if not self.kernel_manager.belongs(kernel_id, visitor_of(self)):
            raise HTTPError(403)
        await self.kernel_manager.end(kernel_id)
        self.set_status(204)


def _voila(runtime: Path) -> Voila:
    config = Config()
    config.Voila.update(
        base_url="/panel/",
        root_dir=str(NOTEBOOKS),
        identity_provider_class=VouchedFor,
        authorizer_class=OwnKernelsOnly,
        log_level=logging.ERROR,
    )
    config.VoilaConfiguration.update(
        allow_template_override="NO",
        allow_theme_override="NO",
        multi_kernel_manager_class=Kernels,
        kernel_spec_manager_class=OneKernelSpec,
        extension_allowlist=[
            "@jupyter-widgets/jupyterlab-manager",
            "@voila-dashboards/widgets-manager8",
            "anywidget",
        ],
        http_keep_alive_timeout=60,
    )
    config.KernelManager.update(transport="ipc", autorestart=False)
    config.ZMQChannelsWebsocketConnection.limit_rate = False
    config.MappingKernelManager.buffer_offline_messages = False
    config.VoilaExporter.update(template_file="voila.html.j2", default_preprocessors=[])
    config.NotebookClient.on_cell_executed = note_cell
    config.NotebookNotary.update(db_file=":memory:", secret=os.urandom(32))
    voila = Voila(config=config)
    voila.load_config_file = lambda *args, **kwargs: None  # nobody's own Voilà settings apply here
    voila.initialize([])
    voila.connection_dir = str(runtime)
    voila.template_paths = [str(NOTEBOOKS / "templates")]
    return voila


def _application(voila: Voila) -> Application:
    no_pages = Environment(loader=FunctionLoader(lambda name: ""))  # the stock error pages load from a CDN
    settings = voila.init_settings() | {"jinja2_env": no_pages, "voila_jinja2_env": no_pages}
    settings["contest_contents"] = FileContentsManager(
        parent=voila, root_dir=str(Path(voila.connection_dir).resolve().parent)
    )
    routes = [route for route in voila.init_handlers() if route[0].startswith(KEPT_ROUTES)]
    routes.append((r"/panel/voila/api/shutdown/(.*)", Shutdown))
    arguments = {
        "template_paths": voila.template_paths,
        "config": voila.config,
        "voila_configuration": voila.voila_configuration,
    }
    routes += [
        (f"/panel/render/{name}", Render, arguments | {"notebook_path": f"{name}.ipynb"}) for name in PANELS
    ]
    routes.append(("/panel/own", RenderOwn, arguments))
    # The daemon has refused other sites' requests already.
    return Application(
        routes, **settings, disable_check_xsrf=True, ws_ping_interval=0, log_function=lambda handler: None
    )


async def serve(runtime: Path, fork_server: ForkServer, listener: socket.socket) -> None:
    logging.disable(logging.WARNING)  # each refusal would be one
    voila = _voila(runtime)
    listener.setblocking(False)
    HTTPServer(_application(voila)).add_socket(listener)
    await voila.kernel_manager.tend(fork_server)
