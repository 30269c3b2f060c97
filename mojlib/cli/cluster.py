"""Commands that add grading machines."""

from pathlib import Path

import click

from mojlib.cli.parameters import EXISTING_FILE, FILE, folder_argument
from mojlib.i18n import _
from mojlib.writing import writing


@click.command(help=_("Write the file with which another machine joins a contest as a grader."))
@folder_argument
@click.option("--out", type=FILE, required=True, help=_("Keep it as secret as the admin's password."))
@click.option("--host", help=_("This machine's address, as the worker sees it."))
def invite(folder: Path, out: Path, host: str | None) -> None:
    from mojlib.cluster import credentials, require_dask
    from mojlib.server.tls import is_loopback
    from mojlib.store.private import write_private

    require_dask()
    invitation = credentials.invite(folder, host)
    with writing(out):
        write_private(out, invitation.model_dump_json(indent=2))
    print(
        _("It leads to port {port} of {hosts}.").format(
            port=invitation.port, hosts=", ".join(invitation.hosts)
        )
    )
    if all(map(is_loopback, invitation.hosts)):
        print(_("Only this machine can reach that. For others, serve with --host 0.0.0.0 and invite again."))
    print(_("Copy it to the other machine, and run there: mojlib worker {file}").format(file=out.name))


@click.command(help=_("Grade for a contest on another machine, until Ctrl+C."))
@click.argument("file", type=EXISTING_FILE, help=_("What mojlib invite wrote."))
@click.option("--graders", type=click.IntRange(1, 256), help=_("By default, one for each core."))
@click.option("--name", help=_("What the wall calls it. By default, its host name."))
def worker(file: Path, graders: int | None, name: str | None) -> None:
    import socket
    from contextlib import closing
    from functools import partial

    from mojlib.cluster import require_dask
    from mojlib.cluster.credentials import Invitation
    from mojlib.cluster.node import LocalNode
    from mojlib.grading.grader import physical_cores

    require_dask()
    from mojlib.cluster.worker import work

    invitation = Invitation.read(file)
    node = LocalNode(name or socket.gethostname(), "worker", graders or physical_cores(), timed=True)
    with closing(node):
        work(invitation, node, partial(print, flush=True))
