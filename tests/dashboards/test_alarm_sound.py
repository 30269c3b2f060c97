"""The alarm sounds while the chief is looking at another tab."""

import json
import shutil
import subprocess

import pytest
from playwright.sync_api import sync_playwright

from tests.browsing import QUIET
from tests.daemon import eventually
from tests.protocol import BrowserError, calls_to
from tests.table import ADD, PASSWORD

# Whatever is sent to the speakers also goes to an analyser, which notes each loud pitch in hertz.
MICROPHONE = """
window.pitches = [];
const connect = AudioNode.prototype.connect;
let analyser;
AudioNode.prototype.connect = function (target) {
  if (target instanceof AudioDestinationNode) connect.call(this, (analyser ??= listen(target)));
  return connect.call(this, target);
};
function listen(speakers) {
  const { context } = speakers;
  const analyser = new AnalyserNode(context, { fftSize: 4096, smoothingTimeConstant: 0 });
  const levels = new Float32Array(analyser.frequencyBinCount);
  window.ticker = context.createScriptProcessor(1024); // timers are slowed in a hidden tab
  ticker.onaudioprocess = () => {
    analyser.getFloatFrequencyData(levels);
    const loudest = Math.max(...levels);
    const pitch = (levels.indexOf(loudest) * context.sampleRate) / analyser.fftSize;
    if (loudest > -35 && document.hidden) pitches.push(pitch);
  };
  connect.call(ticker, speakers);
  return analyser;
}
"""


class Tab:
    """Driven by the bare DevTools protocol, since Playwright makes every tab behave as the one in front."""

    def __init__(self, call):
        self.call, self.session = call, {}
        target = self.open("about:blank")
        self.session = self.send("Target.attachToTarget", **target, flatten=True)
        self.send("Page.enable")

    def send(self, method, **params):
        return self.call(method, params, **self.session)

    def open(self, url):
        """Another tab, in front of this one."""
        return self.send("Target.createTarget", url=url)

    def evaluate(self, script, as_user=False):
        try:
            answer = self.send("Runtime.evaluate", expression=script, returnByValue=True, userGesture=as_user)
        except BrowserError:  # the page is being replaced
            return None
        return answer["result"].get("value")

    def wait_for(self, condition):
        eventually(lambda: self.evaluate(f"Boolean({condition})"))


@pytest.fixture
def tab(tmp_path):
    if not (program := shutil.which("chromium")):
        with sync_playwright() as playwright:
            program = playwright.chromium.executable_path
    options = ["--headless", "--no-sandbox", "--mute-audio", "--remote-debugging-port=0", *QUIET]
    command = [program, *options, f"--user-data-dir={tmp_path / 'profile'}", "about:blank"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        try:
            address = tmp_path / "profile" / "DevToolsActivePort"
            port, path = eventually(lambda: address.exists() and address.read_text().split())
            with calls_to(f"ws://127.0.0.1:{port}{path}") as call:
                yield Tab(call)
        finally:
            process.terminate()


def has_heard(hertz):
    return f"pitches.some((pitch) => Math.abs(pitch - {hertz}) < 15)"


def test_a_conflict_is_heard_from_a_hidden_tab(daemon, tab):
    tab.send("Page.addScriptToEvaluateOnNewDocument", source=MICROPHONE)
    tab.send("Page.navigate", url=daemon.url)
    tab.wait_for("document.forms[0]?.password")
    for field, text in {"login": "chief.cjudge", "password": PASSWORD}.items():
        tab.evaluate(f"document.forms[0].{field}.value = {json.dumps(text)}")
    tab.evaluate("document.forms[0].submit()")
    tab.wait_for("document.querySelector('.online #tab-options')")
    tab.evaluate("document.querySelector('#tab-options').click()", as_user=True)
    tab.wait_for("document.querySelector('.sound-on')")  # any click turns it on
    tab.open("about:blank")
    tab.wait_for("document.hidden")

    run = daemon.connect("t1").submit("A", text=ADD, language="python")
    first, second = daemon.connect("j1.judge"), daemon.connect("j2.judge")
    eventually(lambda: first.queue_item(run))
    first.claim(run)
    first.vote(run, "AC")
    assert tab.evaluate(has_heard(880)) is False
    second.claim(run)
    second.vote(run, "WA")
    tab.wait_for(f"{has_heard(880)} && {has_heard(660)}")
