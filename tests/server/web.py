"""Plain HTTP, as a browser would send it."""

import http.client
from urllib.parse import urlencode

from websockets.sync.client import connect

from tests.table import PASSWORD

FORM = {"Content-Type": "application/x-www-form-urlencoded"}
JSON = {"Content-Type": "application/json"}


class Visitor:
    def __init__(self, daemon, login=""):
        self.port, self.headers = daemon.port, {}
        if login:
            self.entry = self.ask("POST", "/", urlencode({"login": login, "password": PASSWORD}), FORM)
            self.headers["Cookie"] = self.entry.getheader("Set-Cookie").partition(";")[0]

    def ask(self, method, path, body=None, headers=None):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)
        connection.request(method, path, body, self.headers | (headers or {}))
        response = connection.getresponse()
        response.text = response.read().decode(errors="replace")
        connection.close()
        return response

    def get(self, path):
        return self.ask("GET", path)

    def socket(self, path, **options):
        url = f"ws://127.0.0.1:{self.port}{path}"
        return connect(url, additional_headers=self.headers, proxy=None, open_timeout=60, **options)
