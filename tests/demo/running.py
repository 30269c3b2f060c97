"""`mojlib demo` as a process of its own."""

import csv
import re
import subprocess
from contextlib import contextmanager
from dataclasses import dataclass

import mojlib
from tests.daemon import MOJLIB


@dataclass
class Demo:
    url: str
    passwords: dict[str, str]

    def connect(self, login):
        return mojlib.connect(self.url, login, self.passwords[login])


@contextmanager
def running_demo(folder):
    command = [MOJLIB, "demo", "--dir", folder, "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            url = next(
                (found[0] for line in process.stdout if (found := re.search(r"http://\S+\d", line))), None
            )
            assert url, process.stderr.read()
            rows = csv.DictReader((folder / "credentials.csv").read_text().splitlines())
            demo = Demo(url, {row["login"]: row["password"] for row in rows})
            login, password, *_ = next(line for line in process.stdout if line.strip()).split()
            assert demo.passwords[login] == password
            yield demo
        finally:
            process.terminate()
            errors = process.communicate()[1]
    assert (process.returncode, errors) == (0, "")
