"""Commands that look back on a contest."""

import os
import shutil
import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from mojlib.cli.contest import Folder
from mojlib.cli.terminal import printable
from mojlib.i18n import _
from mojlib.rules.refusal import Refused
from mojlib.writing import writing

app = typer.Typer()

LAB_OPTIONS = (
    "--ip=127.0.0.1",
    "--allow-root",
    "--MappingKernelManager.transport_encryption=auto",  # or any local user could listen to a kernel
    "--LabApp.default_url=/lab/tree/debrief.ipynb",
    "--ServerApp.log_level=ERROR",  # its address is still printed
    "--LabApp.log_level=ERROR",
    "--ServerApp.jpserver_extensions=voila.server_extension=False",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
    "--LabApp.news_url=None",
)
NO_NEWS = '{"@jupyterlab/apputils-extension:notification": {"fetchNews": "false"}}'


@app.command(help=_("Open JupyterLab on a contest, with the notebooks copied in."))
def lab(
    folder: Folder,
    port: Annotated[int, Option(min=1, max=65535, help=_("If it is taken, the next free one."))] = 8888,
    browser: Annotated[bool, Option(help=_("Open it in the browser."))] = True,
    login: Annotated[
        str, Option("--as", metavar="LOGIN", help=_("Your own account. By default, the only chief's."))
    ] = "",
) -> None:
    from mojlib.client.viewer import own_login

    if acting := own_login(folder, login):
        print(_("The notebooks act as {login}.").format(login=acting))
    else:
        print(_("To send commands from mojlib.session(), say who you are with --as LOGIN."))
    notebooks = copy_notebooks(folder.resolve())
    print(
        _("The notebooks are in {folder}. To get one anew, delete it.").format(folder=notebooks), flush=True
    )
    (settings := notebooks / ".lab").mkdir(exist_ok=True)
    (settings / "overrides.json").write_text(NO_NEWS)
    places = [f"--ServerApp.root_dir={notebooks}", f"--LabApp.app_settings_dir={settings}", f"--port={port}"]
    command = [sys.executable, "-P", "-m", "jupyterlab", *places, *LAB_OPTIONS]
    environment = os.environ | {"MOJLIB_DIR": str(folder.resolve()), "MOJLIB_LOGIN": login}
    os.execve(sys.executable, command if browser else [*command, "--no-browser"], environment)


def copy_notebooks(folder: Path) -> Path:
    """Those that the contest's folder lacks. One that is there may have been edited, and stays."""
    import mojlib.notebooks

    (copies := folder / "notebooks").mkdir(exist_ok=True)
    for notebook in Path(mojlib.notebooks.__file__).parent.glob("*.ipynb"):
        if not os.path.lexists(copies / notebook.name):
            shutil.copyfile(notebook, copies / notebook.name)
    return copies


@app.command(help=_("Write the analysis of the judges and the day as one HTML file."))
def report(
    folder: Folder,
    out: Annotated[Path, Option(metavar="FILE.html", dir_okay=False, help=_("Where to write it."))],
    round_: Annotated[
        str, Option("--round", metavar="NAME|ID|all", help=_("By default, the latest that has votes."))
    ] = "",
) -> None:
    if out.suffix.lower() not in (".html", ".htm"):
        raise Refused("bad_format", "The report is a web page. Give a name that ends in .html.")
    from mojlib.analysis.camp import read_snapshot
    from mojlib.client import attach
    from mojlib.dashboards.presenters.agreement import Sheet, latest_reviewed

    camp = read_snapshot(attach(folder).snapshot(), categorical=True)
    sheet = Sheet(camp, round_ or latest_reviewed(camp))
    with writing(out):
        out.write_text(sheet.report, "utf-8")
    print(printable("\n".join([sheet.title, *map(str, sheet.study.findings)])))
    print(_("The report is in {path}").format(path=out))
