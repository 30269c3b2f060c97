"""Calls to a browser. Chromium's DevTools protocol and WebDriver BiDi frame them alike."""

import json
from contextlib import contextmanager
from itertools import count

from websockets.sync.client import connect


class BrowserError(Exception):
    pass


@contextmanager
def calls_to(address):
    numbers = count(1)

    def call(method, params, **envelope):
        number = next(numbers)
        socket.send(json.dumps({"id": number, "method": method, "params": params} | envelope))
        while (answer := json.loads(socket.recv(120))).get("id") != number:
            pass
        if "error" in answer:
            raise BrowserError(answer)
        return answer["result"]

    with connect(address, proxy=None, max_size=None, max_queue=None, ping_interval=None) as socket:
        yield call
