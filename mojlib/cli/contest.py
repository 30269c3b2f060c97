"""Commands that make and run a contest."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from mojlib.cli.parameters import EXISTING_FILE, EXISTING_PATH, PATH, folder_argument
from mojlib.cli.terminal import command_line, echo
from mojlib.i18n import _
from mojlib.rules.refusal import Refused

if TYPE_CHECKING:
    from mojlib.server.daemon import Address, Options


@click.command(help=_("Make a contest folder, with its accounts and first round."))
@folder_argument
@click.option("--roster", type=EXISTING_FILE, help=_("Rows of login,name. The suffix gives the role."))
@click.option(
    "--problems",
    type=EXISTING_PATH,
    multiple=True,
    help=_("A package, or a folder of them. May be repeated."),
)
@click.option("--manual-verdict", is_flag=True, help=_("Judges vote on each verdict."))
@click.option("--start", metavar="now|TIME", help=_("By default an admin starts it."))
@click.option("--minutes", type=float, default=300, show_default=True, help=_("The first round's length."))
@click.option("--warmup", is_flag=True, help=_("The first round is a warm-up."))
def init(
    folder: Path,
    roster: Path | None,
    problems: tuple[Path, ...],
    manual_verdict: bool,
    start: str | None,
    minutes: float,
    warmup: bool,
) -> None:
    from mojlib.contest.creation import CREDENTIALS, create_contest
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
        problems,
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
        echo("\n   ".join([f"{problem.letter}  {problem.title}  ({limits})", *problem.notes]))


@click.command(help=_("Run a contest: its pages, API, panels and graders."))
@folder_argument
@click.option("--host", default="127.0.0.1", show_default=True, help=_("0.0.0.0 lets the room in, over TLS."))
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help=_("0 picks a free one.")
)
@click.option("--graders", type=click.IntRange(0, 256), help=_("By default, one for each core."))
@click.option(
    "--cluster-port",
    type=click.IntRange(0, 65535),
    help=_("Take other machines as graders. See mojlib invite."),
)
@click.option("--certificate", type=EXISTING_FILE, help=_("Your own TLS certificate, as PEM."))
@click.option("--key", type=EXISTING_FILE, help=_("Its key, if in another file."))
@click.option("--plain-http", is_flag=True, help=_("No TLS: passwords travel in the clear."))
@click.option(
    "--behind-proxy", metavar="ADDRESS", help=_("Believe the forwarded headers of the proxy at this address.")
)
def serve(
    folder: Path,
    host: str,
    port: int,
    graders: int | None,
    cluster_port: int | None,
    certificate: Path | None,
    key: Path | None,
    plain_http: bool,
    behind_proxy: str | None,
) -> None:
    if key and not certificate:
        raise Refused("bad_certificate", "A key needs its certificate. Give --certificate too.")
    from mojlib.server import daemon
    from mojlib.server.proxy import parse_proxy

    proxy = None if behind_proxy is None else parse_proxy(behind_proxy)
    options = daemon.Options(host, port, graders, plain_http, certificate, key, cluster_port, proxy)
    daemon.serve(folder, options, lambda address: _announce(address, folder, options))


def _announce(address: "Address", folder: Path, options: "Options") -> None:
    from mojlib.contest.creation import CREDENTIALS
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


@click.command(help=_("Start a live contest with simulated teams and judges."))
@click.option("--dir", "folder", type=PATH, help=_("Keep the contest here, or go on with it."))
@click.option("--port", type=click.IntRange(0, 65535), help=_("By default 8000, or else a free one."))
@click.option("--browser/--no-browser", default=True, show_default=True, help=_("Open the login page."))
def demo(folder: Path | None, port: int | None, browser: bool) -> None:
    from mojlib.demo import run_demo

    run_demo(folder, port, open_browser=browser)
