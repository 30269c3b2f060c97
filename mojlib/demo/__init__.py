"""`mojlib demo`: a real contest, with simulated teams and judges playing in it."""

import csv
import random
import shutil
import socket
import tempfile
import webbrowser
from contextlib import ExitStack, suppress
from pathlib import Path
from threading import Event, Thread

from mojlib.client import connect
from mojlib.contest.core import DATABASE
from mojlib.contest.creation import CREDENTIALS, create_contest
from mojlib.demo.actors import Judge, Teams
from mojlib.demo.packages import write_packages
from mojlib.formats.roster import Person
from mojlib.i18n import _
from mojlib.rules.refusal import Refused
from mojlib.server import daemon

YOURS = (
    Person("demo.cjudge", "Demo chief"),
    Person("demo.judge", "Demo judge"),
    Person("demo", "Demo team"),
    Person("admin.admin", "Administrator"),
    Person("demo.screen", "Projector"),
    Person("demo.staff", "Demo desk"),
)
JUDGES = {Person("sim1.judge", "Simulated judge 1"): "PE", Person("sim2.judge", "Simulated judge 2"): "WA"}
TEAM_NAMES = (
    *("Segment Trees", "Off by One", "Lazy Propagators", "Greedy Geese", "Two Pointers", "Null Terminators"),
    *("Heap Hoppers", "Bit Maskers", "Dangling Edges", "Stack Smashers", "Convex Gulls", "Base Cases"),
)
TEAMS = [Person(f"sim{number:02}", name) for number, name in enumerate(TEAM_NAMES, 1)]


def run_demo(folder: Path | None, port: int | None, *, open_browser: bool) -> None:
    with ExitStack() as resources:
        folder = folder or Path(resources.enter_context(tempfile.TemporaryDirectory()), "demo")
        if not (folder / DATABASE).exists():
            _create(folder)
        passwords = _passwords(folder)
        stop = Event()
        resources.callback(stop.set)

        def on_ready(address: daemon.Address) -> None:
            _greet(address.url, passwords, folder)
            Thread(target=_simulate, args=(address.url, passwords, stop), daemon=True).start()
            if open_browser:
                Thread(target=webbrowser.open, args=(address.url,), daemon=True).start()

        daemon.serve(folder, daemon.Options(port=_usual_port() if port is None else port), on_ready)


def _usual_port() -> int:
    with suppress(OSError), socket.create_server((daemon.Options.host, daemon.Options.port)):
        return daemon.Options.port
    return 0


def _create(folder: Path) -> None:
    languages = ["c", "cpp", "python"] + (["java"] if shutil.which("javac") else [])
    with tempfile.TemporaryDirectory() as scratch:
        create_contest(
            folder,
            [*YOURS, *JUDGES, *TEAMS],
            write_packages(Path(scratch)),
            round_name="Day 1",
            minutes=120,
            start="now",
            name="Simulated camp",
            manual_verdict=True,
            languages=languages,
        )


def _passwords(folder: Path) -> dict[str, str]:
    with suppress(OSError), (folder / CREDENTIALS).open(encoding="utf-8") as file:
        passwords = {row["login"]: row["password"] for row in csv.DictReader(file)}
        if all(person.login in passwords for person in (*YOURS, *JUDGES, *TEAMS)):
            return passwords
    raise Refused(
        "not_a_demo", "{folder} holds a contest that is not the demo. Choose a new folder.", folder=folder
    )


def _greet(url: str, passwords: dict[str, str], folder: Path) -> None:
    print(_("The demo is live at {url} (Ctrl+C stops it)").format(url=url), end="\n\n")
    for person in YOURS:
        print(f"  {person.login:<14}{passwords[person.login]:<18}{person.name}")
    print(
        "\n"
        + _("The other teams and judges are simulated. The contest's folder is {folder}").format(
            folder=folder
        ),
        flush=True,
    )


def _simulate(url: str, passwords: dict[str, str], stop: Event) -> None:
    for person, reading in JUDGES.items():
        judge = Judge(
            connect(url, person.login, passwords[person.login]), reading, random.Random(person.login)
        )
        Thread(target=judge.play, args=(stop,), daemon=True).start()
    Teams([connect(url, person.login, passwords[person.login]) for person in TEAMS]).play(stop)
