"""Real Firefox, driven by WebDriver BiDi with real clicks and keys. Playwright can drive only a build of its own."""

import json
import os
import shutil
import subprocess
from contextlib import contextmanager

from tests.daemon import eventually
from tests.protocol import BrowserError, calls_to
from tests.table import PASSWORD

PROGRAM = shutil.which("firefox-esr")
ENTER = "\ue007"
QUIET = {
    "network.dns.disabled": True,  # whatever else is left on finds no host
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "browser.region.network.url": "",
    "dom.push.connection.enabled": False,
    "browser.newtabpage.enabled": False,
    "browser.safebrowsing.update.enabled": False,
    "datareporting.usage.uploadEnabled": False,
    "app.shield.optoutstudies.enabled": False,
    "nimbus.rollouts.enabled": False,
    "app.normandy.enabled": False,
    "app.update.disabledForTesting": True,
    "extensions.update.enabled": False,
    "extensions.systemAddon.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "toolkit.telemetry.unified": False,
    "toolkit.telemetry.server": "",
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
}
ENVIRONMENT = {"MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"}  # without it, a release ignores services.settings.server
FIND = """(selector, text) => [...document.querySelectorAll(selector)].find(
  (each) => each.checkVisibility() && each.textContent.includes(text)
)"""


@contextmanager
def firefox(profile):
    profile.mkdir()
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in QUIET.items())
    (profile / "user.js").write_text("".join(lines))
    command = [PROGRAM, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port=0"]
    with subprocess.Popen(command, env=os.environ | ENVIRONMENT | {"HOME": str(profile)}) as process:
        try:
            notice = profile / "WebDriverBiDiServer.json"
            port = json.loads(eventually(lambda: notice.exists() and notice.read_text()))["ws_port"]
            with calls_to(f"ws://127.0.0.1:{port}/session") as call:
                call("session.new", {"capabilities": {}})
                yield call
        finally:
            process.terminate()


class Visitor:
    """Someone who has logged in, in a window with cookies of its own."""

    def __init__(self, call, url, login):
        self.call = call
        cookies = call("browser.createUserContext", {})
        self.context = call("browsingContext.create", {"type": "window"} | cookies)["context"]
        self.send("browsingContext.setViewport", viewport={"width": 1366, "height": 768})
        self.send("browsingContext.navigate", url=url, wait="complete")
        self.fill("[name=login]", login)
        self.fill("[name=password]", PASSWORD + ENTER)

    def send(self, method, **params):
        return self.call(method, {"context": self.context} | params)

    def run(self, function, *arguments):
        """The function's result, as BiDi describes a value."""
        given = [each if isinstance(each, dict) else {"type": "string", "value": each} for each in arguments]
        script = {"functionDeclaration": function, "arguments": given, "awaitPromise": False}
        return self.call("script.callFunction", script | {"target": {"context": self.context}})["result"]

    def sees(self, selector, text=""):
        """Waits for an element that is shown and has the text, and returns it."""

        def found():
            try:
                return self.run(FIND, selector, text).get("sharedId")
            except BrowserError:  # the page is being replaced
                return None

        try:
            return {"sharedId": eventually(found)}
        except AssertionError:
            shown = self.run("() => document.body.innerText")["value"]
            raise AssertionError(f"No {selector} with {text!r} in:\n{shown}") from None

    def click(self, selector, text=""):
        element = self.sees(selector, text)
        self.run("(element) => element.scrollIntoView({ block: 'nearest' })", element)
        move = {"type": "pointerMove", "x": 0, "y": 0, "origin": {"type": "element", "element": element}}
        self._act("pointer", [move, *({"type": step, "button": 0} for step in ("pointerDown", "pointerUp"))])

    def type(self, keys):
        self._act("key", [{"type": step, "value": key} for key in keys for step in ("keyDown", "keyUp")])

    def fill(self, selector, keys):
        self.click(selector)
        self.type(keys)

    def choose_file(self, selector, path):
        self.send("input.setFiles", element=self.sees(selector), files=[str(path)])

    def _act(self, device, actions):
        self.send("browsingContext.activate")  # a dialog takes the focus only in the window in front
        self.send("input.performActions", actions=[{"type": device, "id": device, "actions": actions}])
