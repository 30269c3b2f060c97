"""`mojlib remote`: the robot accounts on other judges."""

import sys
from pathlib import Path

import click

from mojlib.cli.parameters import folder_argument
from mojlib.i18n import _
from mojlib.rules.refusal import Refused

remote = click.Group("remote", help=_("Set up other judges, for problems that have no tests here."))

name_argument = click.argument("name", help=_("What this contest calls that judge."))


@remote.command(
    help=_("Add a remote judge, or replace one. It asks for the password or token, and tries it.")
)
@folder_argument
@name_argument
@click.option(
    "--kind",
    type=click.Choice(["clics", "kattis", "moj"]),
    required=True,
    help=_("DOMjudge and mojlib speak clics."),
)
@click.option("--url", required=True, help=_("Its address, such as https://judge.example."))
@click.option("--login", required=True, help=_("The robot account there."))
@click.option("--contest", default="", help=_("The id of the contest there."))
@click.option("--language", multiple=True, metavar="OURS=THEIRS", help=_("May be repeated."))
@click.option(
    "--seconds-between",
    type=float,
    default=5,
    show_default=True,
    help=_("The least time from one submission to the next."),
)
@click.option("--fingerprint", default="", help=_("Trust the certificate with this SHA-256, and no other."))
@click.option("--plain-http", is_flag=True, help=_("No TLS: passwords travel in the clear."))
def add(folder: Path, language: tuple[str, ...], plain_http: bool, **settings: object) -> None:
    from urllib.parse import urlsplit

    from mojlib.client import attach
    from mojlib.remote.adapter import Outage
    from mojlib.remote.adapters import adapter_for
    from mojlib.remote.judges import RemoteJudge, load_judges, save_judges
    from mojlib.server.tls import is_loopback
    from mojlib.validation import refusing_invalid

    admin = attach(folder)
    admin.remote_judges()  # refuses a wrong folder before the password is asked for
    settings |= {"languages": _pairs(language), "secret": _secret()}
    with refusing_invalid():
        judge = RemoteJudge.model_validate(settings)
    name, address = judge.name, urlsplit(judge.url)
    if address.scheme == "http" and not (plain_http or is_loopback(address.hostname or "")):
        raise Refused("plain_http", "Its password would travel in the clear. Use https, or add --plain-http.")
    try:
        adapter_for(judge).log_in()
    except Outage as outage:
        raise Refused("remote_failed", "{judge} was not added. {cause}", judge=name, cause=outage) from None
    save_judges(folder, load_judges(folder) | {name: judge})
    admin.reread_remote_judges()
    print(_("Logged in to {judge}. Add its problems in the admin panel, under Problems.").format(judge=name))


def _pairs(given: tuple[str, ...]) -> dict[str, str]:
    from mojlib.grading.languages.definitions import LANGUAGES

    pairs = {
        ours.strip().lower(): theirs.strip() for ours, _is, theirs in (each.partition("=") for each in given)
    }
    if not (pairs.keys() <= LANGUAGES.keys() and all(pairs.values())):
        raise Refused(
            "unknown_language",
            "Write --language OURS=THEIRS, where ours is one of: {known}.",
            known=", ".join(LANGUAGES),
        )
    return pairs


def _secret() -> str:
    """Never an argument, which other users and the shell's history would see."""
    import getpass

    if sys.stdin.isatty():
        return getpass.getpass(_("Password or token: "))
    return sys.stdin.readline().rstrip("\r\n")


@remote.command(help=_("Forget a remote judge and its credentials."))
@folder_argument
@name_argument
def remove(folder: Path, name: str) -> None:
    from mojlib.client import attach
    from mojlib.remote.judges import load_judges, save_judges

    judges = load_judges(folder)
    if judges.pop(name, None) is None:
        raise Refused("unknown_judge", "{folder} has no remote judge {judge}.", folder=folder, judge=name)
    save_judges(folder, judges)
    attach(folder).reread_remote_judges()
