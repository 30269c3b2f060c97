"""`mojlib demo`: a real camp, with simulated teams and judges playing in it."""

import csv
import random
import shutil
import socket
import tempfile
import webbrowser
from contextlib import ExitStack, suppress
from pathlib import Path
from threading import Event, Thread

from mojlib.client import Client, connect
from mojlib.contest.creation import CREDENTIALS, create_contest
from mojlib.contest.storage.folders import new_folder
from mojlib.demo import cast
from mojlib.demo.actors import Judge, Teams, prepare_the_day
from mojlib.demo.packages import write_packages
from mojlib.demo.past import play_the_past
from mojlib.formats.tables.roster import Person
from mojlib.i18n import _
from mojlib.rules.refusal import Refused
from mojlib.server import daemon
from mojlib.store.layout import DATABASE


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
    print(_("Simulating the camp's first days…"), flush=True)
    languages = ["c", "cpp", "python"] + (["java"] if shutil.which("javac") else [])
    with tempfile.TemporaryDirectory() as scratch, new_folder(folder) as draft:
        packages = write_packages(Path(scratch))
        create_contest(
            draft,
            cast.EVERYONE,
            round_name="Warm-up",
            minutes=30,
            warmup=True,
            name="Simulated camp",
            manual_verdict=True,
            languages=languages,
        )
        play_the_past(draft, packages)


def _passwords(folder: Path) -> dict[str, str]:
    with suppress(OSError), (folder / CREDENTIALS).open(encoding="utf-8") as file:
        passwords = {row["login"]: row["password"] for row in csv.DictReader(file)}
        if all(person.login in passwords for person in cast.EVERYONE):
            return passwords
    raise Refused(
        "not_a_demo", "{folder} holds a contest that is not the demo. Choose a new folder.", folder=folder
    )


def _greet(url: str, passwords: dict[str, str], folder: Path) -> None:
    print(_("The demo is live at {url} (Ctrl+C stops it)").format(url=url), end="\n\n")
    for person in cast.YOURS:
        print(f"  {person.login:<14}{passwords[person.login]:<18}{person.name}")
    sentence = _("The other teams and judges are simulated. The contest's folder is {folder}")
    print("\n" + sentence.format(folder=folder), flush=True)


def _simulate(url: str, passwords: dict[str, str], stop: Event) -> None:
    def client(person: Person) -> Client:
        return connect(url, person.login, passwords[person.login])

    with suppress(Refused):  # stopped before it began
        for person in cast.JUDGES[:2]:
            judge = Judge(client(person), person is cast.STRICT_JUDGE, random.Random())
            Thread(target=judge.play, args=(stop,), daemon=True).start()
        Thread(target=prepare_the_day, args=(client(cast.CHIEF),), daemon=True).start()
        Teams(list(map(client, cast.TEAMS)), random.Random()).play(stop)
