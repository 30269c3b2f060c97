"""Whom a notebook acts for: under Voilà its viewer, and in JupyterLab the person who opened it."""

import os
import traceback
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from mojlib.client.folder import FolderTransport
from mojlib.client.transport import Answer, HttpTransport, Transport
from mojlib.record import loads
from mojlib.rules.dashboards import FailureReport, raised
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import Role
from mojlib.store.layout import DATABASE


@dataclass(frozen=True)
class Viewer:
    """What the gateway tells the kernel that it serves a notebook from."""

    socket: str
    session: str
    role: str
    prefix: str  # of the addresses in their pages
    dashboard: str  # the notebook's name, if it is one of the organisers'
    version: str

    def transport(self) -> HttpTransport:
        return HttpTransport.to_socket(Path(self.socket), f"Session {self.session}")

    def report(self, error: BaseException) -> None:
        """Tells the chiefs that the notebook's code has failed. A refusal is no fault of the notebook's."""
        if not isinstance(error, Refused):
            failure = raised(type(error).__name__, str(error), "".join(traceback.format_exception(error)))
            with suppress(Refused):
                self.transport().post(
                    "notebook_failed", asdict(FailureReport(self.dashboard, self.version, failure))
                )


def viewer() -> Viewer | None:
    """None unless this is a served kernel."""
    ticket = os.getenv("MOJLIB_TICKET")
    return Viewer(**loads(Path(ticket).read_bytes())) if ticket else None


def find_contest() -> Path:
    """A notebook's contest: the folder that MOJLIB_DIR names, or else the one that it lies in."""
    if named := os.getenv("MOJLIB_DIR"):
        return Path(named)
    for folder in (Path.cwd(), *Path.cwd().parents):
        if (folder / DATABASE).exists():
            return folder
    raise Refused(
        "no_contest", "No contest is here. Start with mojlib lab DIR, or give the contest's folder."
    )


def own_login(folder: Path, named: str | None) -> str | None:
    """The account that is named, or else the only chief. With none or several, nobody can be assumed."""
    accounts = [each for each in FolderTransport(folder).post("accounts", {}).value() if not each.removed]
    if not named:
        chiefs = [each.login for each in accounts if each.role == Role.CHIEF]
        return chiefs[0] if len(chiefs) == 1 else None
    for account in accounts:
        if account.login.lower() == named.lower():
            return str(account.login)
    raise Refused("unknown_account", "There is no account {login}.", login=named)


@dataclass(frozen=True)
class ReadOnly:
    """For the folder's owner until they say who they are, since each command is recorded under a login."""

    owner: Transport

    @cached_property
    def _commands(self) -> set[str]:
        return {name for name, each in self.owner.post("operations", {}).value().items() if each.writes}

    def post(self, name: str, arguments: Mapping[str, Any]) -> Answer:
        if name in self._commands:
            raise Refused(
                "login_required",
                'Say who you are first: start mojlib lab DIR --as LOGIN, or call mojlib.session("LOGIN").',
            )
        return self.owner.post(name, arguments)

    def place(self, package: Path) -> str:
        return self.owner.place(package)

    def live(self) -> HttpTransport:
        return self.owner.live()
