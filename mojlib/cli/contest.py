"""Commands that make and run a contest."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from mojlib.cli.terminal import command_line, printable
from mojlib.i18n import _
from mojlib.rules.refusal import Refused

if TYPE_CHECKING:
    from mojlib.server.daemon import Address, Options

app = typer.Typer()

Folder = Annotated[Path, Argument(metavar="DIR", help=_("The contest's folder."))]


@app.command(help=_("Make a contest folder, with its accounts and first round."))
def init(
    folder: Folder,
    roster: Annotated[
        Path | None,
        Option(exists=True, dir_okay=False, help=_("Rows of login,name. The suffix gives the role.")),
    ] = None,
    problems: Annotated[
        list[Path] | None, Option(exists=True, help=_("A package, or a folder of them. May be repeated."))
    ] = None,
    manual_verdict: Annotated[
        bool, Option("--manual-verdict", help=_("Judges vote on each verdict."))
    ] = False,
    start: Annotated[str | None, Option(metavar="now|TIME", help=_("By default an admin starts it."))] = None,
    minutes: Annotated[float, Option(help=_("The first round's length."))] = 300,
    warmup: Annotated[bool, Option("--warmup", help=_("The first round is a warm-up."))] = False,
) -> None:
    from mojlib.contest.storage.creation import CREDENTIALS, create_contest
    from mojlib.formats.tables.roster import MAX_ROSTER_BYTES, read_roster

    people = []
    if roster:
        with roster.open("rb") as file:
            people = read_roster(file.read(MAX_ROSTER_BYTES + 1))
    if problems and sys.stderr.isatty():
        print(_("Reading the packages, and timing those that state no time limit…"), file=sys.stderr)
    accounts = create_contest(
        folder,
        people,
        problems or [],
        round_name=_("Warm-up") if warmup else _("Round 1"),
        minutes=minutes,
        start=start,
        warmup=warmup,
        manual_verdict=manual_verdict,
    )
    _list_problems(folder)
    print(
        _("Accounts: {count}. Their passwords are in {path}").format(
            count=len(accounts), path=folder / CREDENTIALS
        )
    )
    suggest_serving(folder)


def suggest_serving(folder: Path) -> None:
    print(_("Next: {command}").format(command=command_line("serve", folder)))


def _list_problems(folder: Path) -> None:
    from mojlib.client import attach

    for problem in attach(folder).problems():
        limits = f"{problem.cpu_seconds:g} s, {problem.memory_mib} MiB"
        print(printable("\n   ".join([f"{problem.letter}  {problem.title}  ({limits})", *problem.notes])))


@app.command(help=_("Run a contest: its pages, API, panels and graders."))
def serve(
    folder: Folder,
    host: Annotated[str, Option(help=_("0.0.0.0 lets the room in, over TLS."))] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help=_("0 picks a free one."))] = 8000,
    graders: Annotated[int | None, Option(min=0, max=256, help=_("By default, one for each core."))] = None,
    cluster_port: Annotated[
        int | None, Option(min=0, max=65535, help=_("Take other machines as graders. See mojlib invite."))
    ] = None,
    certificate: Annotated[
        Path | None, Option(exists=True, dir_okay=False, help=_("Your own TLS certificate, as PEM."))
    ] = None,
    key: Annotated[
        Path | None, Option(exists=True, dir_okay=False, help=_("Its key, if in another file."))
    ] = None,
    plain_http: Annotated[
        bool, Option("--plain-http", help=_("No TLS: passwords travel in the clear."))
    ] = False,
    behind_proxy: Annotated[
        str | None,
        Option(metavar="ADDRESS", help=_("Believe the forwarded headers of the proxy at this address.")),
    ] = None,
) -> None:
    if key and not certificate:
        raise Refused("bad_certificate", "A key needs its certificate. Give --certificate too.")
    from mojlib.server import daemon
    from mojlib.server.proxy import parse_proxy

    proxy = None if behind_proxy is None else parse_proxy(behind_proxy)
    options = daemon.Options(host, port, graders, plain_http, certificate, key, cluster_port, proxy)
    daemon.serve(folder, options, lambda address: _announce(address, folder, options))


def _announce(address: "Address", folder: Path, options: "Options") -> None:
    from mojlib.contest.storage.creation import CREDENTIALS
    from mojlib.server.tls import is_loopback

    if (folder / CREDENTIALS).exists():
        print(_("Log in as admin.admin, with the password in {path}").format(path=folder / CREDENTIALS))
    if is_loopback(options.host) and options.proxy is None:
        print(_("Only this machine can connect. To let the room in, add --host 0.0.0.0"))
    if address.fingerprint:
        print(_("Certificate fingerprint (SHA-256): {fingerprint}").format(fingerprint=address.fingerprint))
    if address.other_urls:
        print(_("Other addresses: {urls}").format(urls="  ".join(address.other_urls)))
    print(_("Serving at {url} (Ctrl+C stops it)").format(url=address.url), flush=True)


@app.command(help=_("Start a live contest with simulated teams and judges."))
def demo(
    folder: Annotated[
        Path | None, Option("--dir", help=_("Keep the contest here, or go on with it."))
    ] = None,
    port: Annotated[
        int | None, Option(min=0, max=65535, help=_("By default 8000, or else a free one."))
    ] = None,
    browser: Annotated[bool, Option(help=_("Open the login page."))] = True,
) -> None:
    from mojlib.demo import run_demo

    run_demo(folder, port, open_browser=browser)
