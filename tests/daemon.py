"""`mojlib serve` as a process of its own, on loopback."""

import re
import subprocess
import sys
import time
from pathlib import Path

import mojlib
from tests.processes import descendants
from tests.table import PASSWORD

MOJLIB = str(Path(sys.executable).with_name("mojlib"))


def eventually(check, seconds=60):
    """What `check` returns, once that is true."""
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.05)
    return result


def process_of(daemon, text):
    for pid in descendants(daemon.process.pid):
        try:
            if any(text in Path(f"/proc/{pid}/{name}").read_text() for name in ("cmdline", "comm")):
                return pid
        except OSError:
            continue
    return None


def kernel_process(daemon, kernel_id=""):
    return process_of(daemon, f"kernel-{kernel_id[:8]}")


class Daemon:
    def __init__(self, folder: Path, *options: str, graders: int | None = 1, own_session: bool = False):
        """In its `own_session`, as when started from a terminal, it does not share its CPU time with ours."""
        self.own_session = own_session
        self.folder = folder
        self.options = [*options] if graders is None else [*options, "--graders", str(graders)]
        self.log = folder.with_suffix(".log")
        self.port = 0
        self.start()

    def start(self):
        command = [MOJLIB, "serve", self.folder, "--port", str(self.port), *self.options]
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                command, stdout=subprocess.PIPE, stderr=log, text=True, start_new_session=self.own_session
            )
        self.said = ""
        while not (found := re.search(r"Serving at (https?://\S+:(\d+))/", self.said)):
            line = self.process.stdout.readline()
            assert line, self.log.read_text()
            self.said += line
        self.url, self.port = found[1], int(found[2])

    def connect(self, login: str, **options):
        return mojlib.connect(self.url, login, PASSWORD, **options)

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.process.terminate()
        try:
            self.process.wait(30)
        finally:
            self.process.kill()
            self.process.stdout.close()
        print(self.log.read_text(), file=sys.stderr)
