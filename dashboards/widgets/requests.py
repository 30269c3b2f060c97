"""What a widget asks of its kernel in JupyterLab, where the browser has no way to the daemon."""

import base64
from collections.abc import Callable, Mapping
from typing import Any

from mojlib.client.transport import Transport
from mojlib.dashboards.markup import SCRIPTS, STATIC, all_styles, render
from mojlib.i18n import use_locale

PAGE_SCRIPT = "console.js"  # it would take over JupyterLab's address bar


def assets(transport: Transport) -> dict[str, Any]:
    return {
        "styles": all_styles(),
        "scripts": {
            name: (STATIC / "js" / name).read_text("utf-8") for name in SCRIPTS if name != PAGE_SCRIPT
        },
    }


def frame(transport: Transport) -> str:
    """The element that a page has once and each widget here has for itself, with its dialogs."""
    me = transport.post("overview", {}).value()
    with use_locale(me.locale):
        return render("widgets/frame.html", login=me.login)


def call(transport: Transport, name: str, arguments: Mapping[str, Any]) -> Any:
    return transport.post(name, arguments).value()


def download(transport: Transport, name: str, arguments: Mapping[str, Any]) -> dict[str, str]:
    answer = transport.post(name, arguments).checked()
    return {"name": answer.filename or name, "data": base64.b64encode(answer.body).decode()}


HANDLERS: dict[str, Callable[..., Any]] = {each.__name__: each for each in (assets, frame, call, download)}
