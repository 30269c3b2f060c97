"""Every address that the daemon answers."""

from importlib.metadata import distribution
from typing import Any

from tornado.web import Application

from mojlib.dashboards.markup import STATIC
from mojlib.rules.dashboards import PANELS
from mojlib.server import api, clics, exports, forwarding, pages, panels, push
from mojlib.server.handler import Listener, NotFound
from mojlib.server.proxy import Proxy
from mojlib.server.services import Services

FONTS = distribution("ziamath").locate_file("ziamath/fonts")
API: list[Any] = [
    *clics.ROUTES,
    (r"/api/log_in", api.LogIn),
    (r"/api/(\w+)", api.Call),
    (r"/upload/([^/]+)", api.Upload),
    (r"/watch", push.Watch),
]
BROWSER: list[Any] = [
    (r"/", pages.Front),
    (rf"/contest/({'|'.join(PANELS)})/", panels.Panel),
    (r"/contest/dashboards/([^/]+)/", panels.OwnDashboard),
    (r"/contest/(\w+)/", pages.ContestPage),
    (r"/contest/(?:\w+|dashboards/[^/]+)", pages.AddSlash),
    (r"/contest/ajuda/(\w+)\.html", pages.Help),
    (r"/export/(camp|people|round|event-feed)(\.\w+)", exports.Exported),
    (r"/live/(\w+)", push.Live),
    (r"/static/fonts/(STIXTwoMath-Regular\.ttf)", pages.Static, {"path": str(FONTS)}),
    (r"/static/css/all\.css", pages.Styles),
    (r"/static/(.*)", pages.Static, {"path": str(STATIC)}),
    (r"/panel/api/kernels/[\w-]+/channels", forwarding.KernelSocket),
    (r"/panel/(?:api/kernels|voila)/.*", forwarding.Forward),
]
ROUTES = {
    Listener.NETWORK: API + BROWSER,
    Listener.KERNELS: [(r"/api/notebook_failed", panels.NotebookFailed), *API],
    Listener.OWNER: API,
}


def application(services: Services, listener: Listener, port: int, proxy: Proxy | None = None) -> Application:
    return Application(
        ROUTES[listener],
        default_handler_class=NotFound,
        services=services,
        listener=listener,
        port=port,
        proxy=proxy if listener is Listener.NETWORK else None,
        websocket_max_message_size=2**20,
        websocket_ping_interval=30,
        log_function=lambda handler: None,
    )
