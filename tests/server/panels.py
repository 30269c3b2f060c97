"""A panel with its real kernel, held open without a browser."""

import json
import re
import threading
import time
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
    """It keeps each message with its time, to be read after the rush."""

    def __init__(self, daemon, login, page):
        visitor = Visitor(daemon, login)
        html = visitor.get(f"/contest/{page}/").text
        self.updates = []
        self._open = ExitStack()
        channels = f"/panel/api/kernels/{kernel_of(html)}/channels"
        self._socket = self._open.enter_context(visitor.socket(channels, max_size=None))
        widget = re.search(r'"model_id": "(\w+)"', html)[1]
        send(self._socket, "comm_msg", comm_id=widget, data={"method": "custom", "content": {"route": ""}})
        threading.Thread(target=self._listen, daemon=True).start()
        eventually(lambda: self.updates)

    def _listen(self):
        with suppress(ConnectionClosed):
            for message in self._socket:
                if '"regions"' in message:
                    self.updates.append((time.monotonic(), message))

    def screens(self):
        """The main region after each update, with its time."""
        lines = []
        for moment, message in list(self.updates):
            if patch := json.loads(message)["content"]["data"]["content"]["regions"].get("main"):
                pieces = [
                    each.split("\n") if isinstance(each, str) else lines[slice(*each)] for each in patch
                ]
                lines = [line for piece in pieces for line in piece]
                yield moment, "\n".join(lines)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self._open.close()
