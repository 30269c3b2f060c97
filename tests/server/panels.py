"""A panel with its real kernel, held open without a browser."""

import json
import re
import threading
import uuid
from contextlib import ExitStack, suppress

from websockets.exceptions import ConnectionClosed

from tests.daemon import eventually
from tests.server.web import Visitor


def kernel_of(page: str) -> str:
    return re.search(r'"kernelId": "([\w-]+)"', page)[1]


def send(socket, kind, **content):
    header = {
        "msg_id": uuid.uuid4().hex,
        "msg_type": kind,
        "session": "test",
        "username": "",
        "version": "5.3",
    }
    socket.send(
        json.dumps(
            {"channel": "shell", "header": header, "parent_header": {}, "metadata": {}, "content": content}
        )
    )


class OpenPanel:
    def __init__(self, daemon, login, page):
        visitor = Visitor(daemon, login)
        html = visitor.get(f"/contest/{page}/").text
        self.updates = 0
        channels = f"/panel/api/kernels/{kernel_of(html)}/channels"
        self._closing = ExitStack()
        self._socket = self._closing.enter_context(visitor.socket(channels, max_size=None))
        widget = re.search(r'"model_id": "(\w+)"', html)[1]
        send(self._socket, "comm_msg", comm_id=widget, data={"method": "custom", "content": {"route": ""}})
        threading.Thread(target=self._count, daemon=True).start()
        eventually(lambda: self.updates)

    def _count(self):
        with suppress(ConnectionClosed):
            for message in self._socket:
                self.updates += '"regions"' in message

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self._closing.close()
