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


def send(socket, kind, metadata=None, **content):
    header = {
        "msg_id": uuid.uuid4().hex,
        "msg_type": kind,
        "session": "test",
        "username": "",
        "version": "5.3",
    }
    socket.send(
        json.dumps(
            {
                "channel": "shell",
                "header": header,
                "parent_header": {},
                "metadata": metadata or {},
                "content": content,
            }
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
        self._show(console := re.search(r'"model_id": "(\w+)"', html)[1], page)
        self._parts = [
            model for model, state in self._states().items() if "_kind" in state and model != console
        ]
        for part in self._parts:
            self._show(part, page)
        threading.Thread(target=self._listen, daemon=True).start()
        eventually(lambda: all(any(part in message for _at, message in self.updates) for part in self._parts))

    def _show(self, model, page):
        shown = {"shown": model, "page": page}
        send(self._socket, "comm_msg", comm_id=model, data={"method": "custom", "content": shown})

    def _states(self):
        """Of the widgets that the open tab holds, asked for as a browser does."""
        send(
            self._socket,
            "comm_open",
            {"version": "1.0.0"},
            comm_id="all",
            target_name="jupyter.widget.control",
            data={},
        )
        send(self._socket, "comm_msg", comm_id="all", data={"method": "request_states"})
        while '"update_states"' not in (message := self._socket.recv(60)):
            pass
        states = json.loads(message)["content"]["data"]["states"]
        return {model: each["state"] for model, each in states.items()}

    def _listen(self):
        with suppress(ConnectionClosed):
            for message in self._socket:
                if '"regions"' in message:
                    self.updates.append((time.monotonic(), message))

    def screens(self):
        """The open tab after each update, with its time."""
        lines = {part: [] for part in self._parts}
        for moment, message in list(self.updates):
            for news in json.loads(message)["content"]["data"]["content"]["parts"]:
                [part] = news["views"]
                if part in lines and (patch := news.get("regions", {}).get("main")):
                    pieces = [
                        each.split("\n") if isinstance(each, str) else lines[part][slice(*each)]
                        for each in patch
                    ]
                    lines[part] = [line for piece in pieces for line in piece]
            yield moment, "\n".join(line for each in lines.values() for line in each)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self._open.close()
