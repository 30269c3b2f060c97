"""What all the widgets of one client share: a cache of views, and the thread that listens to the daemon.

Nothing here uses the kernel's event loop, which stands still while a cell runs.
"""

import threading
import time
from collections.abc import Callable
from typing import Any
from weakref import WeakKeyDictionary

from mojlib.client import Client
from mojlib.client.feed import open_feed
from mojlib.client.transport import Transport
from mojlib.dashboards.widgets.cache import ViewCache
from mojlib.rules.refusal import Refused

BEAT_SECONDS = 1
RETRY_SECONDS = 2

Listener = Callable[[dict[str, Any]], None]


class Hub:
    """It is connected only while it has listeners, so a widget that nobody sees makes nobody present."""

    def __init__(self, transport: Transport) -> None:
        self.transport = transport
        self.cache = ViewCache(transport.post)
        self._lock = threading.Lock()
        self._listeners: set[Listener] = set()
        self._thread: threading.Thread | None = None
        self._online: bool | None = None
        self._ahead_seconds = 0.0  # the daemon's clock, of ours

    def join(self, listener: Listener) -> None:
        """It is told the daemon's time, and whether the feed is up, now and every few seconds."""
        with self._lock:
            self._listeners.add(listener)
            if self._thread is None:
                self._online = None
                self._thread = threading.Thread(target=self._run, name="mojlib-feed", daemon=True)
                self._thread.start()
        if self._online is not None:
            listener(self._status())

    def leave(self, listener: Listener) -> None:
        with self._lock:
            self._listeners.discard(listener)

    def _status(self) -> dict[str, Any]:
        return {"now": time.time() + self._ahead_seconds, "online": self._online}

    def _announce(self, *, online: bool) -> None:
        self._online = online
        with self._lock:
            listeners = list(self._listeners)
        for listener in listeners:
            listener(self._status())

    def _run(self) -> None:
        while self._is_wanted():
            try:
                self._listen()
            except Refused:
                self._announce(online=False)
                time.sleep(RETRY_SECONDS)

    def _is_wanted(self) -> bool:
        with self._lock:
            if not self._listeners:
                self._thread = None
            return bool(self._listeners)

    def _listen(self) -> None:
        with open_feed(self.transport.live()) as feed:
            self.cache.follow_on(feed)
            next_beat = 0.0
            while self._listeners:
                news = feed.receive()
                self._ahead_seconds = news.now - time.time()
                self.cache.receive(news.updates)
                if time.monotonic() >= next_beat:
                    next_beat = time.monotonic() + BEAT_SECONDS
                    self.cache.poll()
                    self._announce(online=True)


_hubs: WeakKeyDictionary[Client, Hub] = WeakKeyDictionary()


def hub_of(me: Client) -> Hub:
    if not isinstance(me, Client):
        raise TypeError("A widget takes a client first, as in widgets.Queue(mojlib.session()).")
    if me not in _hubs:
        _hubs[me] = Hub(me.transport)
    return _hubs[me]
