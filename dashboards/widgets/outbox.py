"""What several widgets have to say at once goes as one message, since each costs three processes their time."""

import threading
from collections.abc import Collection
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from typing import Any

import ipywidgets

LINGER_SECONDS = 0.02


class Outbox:
    """Safe on any thread. Any widget's comm carries the lot, and static/widget.js hands it out."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._waiting: list[tuple[ipywidgets.Widget, dict[str, Any]]] = []
        self._sender = ThreadPoolExecutor(1, "mojlib-outbox")

    def post(
        self, widget: ipywidgets.Widget, views: Collection[str], message: dict[str, Any], drawing: Executor
    ) -> None:
        """It waits, but only a moment, for the work that the `drawing` thread has been given so far."""
        with self._lock:
            self._waiting.append((widget, message | {"views": list(views)}))
            if len(self._waiting) == 1:
                self._sender.submit(self._send, drawing.submit(lambda: None))

    def _send(self, drawn: Future[None]) -> None:
        wait([drawn], LINGER_SECONDS)
        with self._lock:
            waiting, self._waiting = self._waiting, []
        if carrier := next((widget for widget, _message in waiting if widget.comm), None):
            carrier.send({"parts": [message for _widget, message in waiting]})
