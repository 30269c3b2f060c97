"""Commands that add grading machines."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from mojlib.cli.contest import Folder
from mojlib.i18n import _
from mojlib.writing import writing

app = typer.Typer()


@app.command(help=_("Write the file with which another machine joins a contest as a grader."))
def invite(
    folder: Folder,
    out: Annotated[Path, Option(dir_okay=False, help=_("Keep it as secret as the admin's password."))],
    host: Annotated[str | None, Option(help=_("This machine's address, as the worker sees it."))] = None,
) -> None:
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


@app.command(help=_("Grade for a contest on another machine, until Ctrl+C."))
def worker(
    file: Annotated[Path, Argument(exists=True, dir_okay=False, help=_("What mojlib invite wrote."))],
    graders: Annotated[int | None, Option(min=1, max=256, help=_("By default, one for each core."))] = None,
    name: Annotated[str | None, Option(help=_("What the wall calls it. By default, its host name."))] = None,
) -> None:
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
