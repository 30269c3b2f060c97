"""Commands for working on a contest in notebooks."""

import json
import os
import re
import shutil
import sys
from pathlib import Path

import click

from mojlib.cli.parameters import folder_argument
from mojlib.i18n import _
from mojlib.rules.dashboards import PANELS
from mojlib.rules.refusal import Refused
from mojlib.store.layout import DASHBOARDS
from mojlib.writing import writing

# Importing Voilà turns on warnings that are meant for Jupyter's own authors.
START_LAB = """
import voila, warnings, jupyterlab.labapp
warnings.simplefilter("ignore", DeprecationWarning)
jupyterlab.labapp.main()
"""
LAB_OPTIONS = (
    "--ip=127.0.0.1",
    "--allow-root",
    "--MappingKernelManager.transport_encryption=auto",  # or any local user could listen to a kernel
    "--LabApp.default_url=/lab/tree/console.ipynb",
    "--ServerApp.log_level=ERROR",  # its address is still printed
    "--LabApp.log_level=ERROR",
    "--ServerApp.jpserver_extensions=voila.server_extension=True",
    "--VoilaConfiguration.template=offline",
    "--VoilaConfiguration.show_tracebacks=True",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
    "--LabApp.news_url=None",
)
LAB_SETTINGS = {
    "@jupyterlab/apputils-extension:notification": {"fetchNews": "false"},
    # Without a thread of their own, widgets could neither appear nor take a click while a cell runs.
    "@jupyterlab/apputils-extension:kernels-settings": {"commsOverSubshells": "perCommTarget"},
}
DASHBOARD_NAME = re.compile(r"\w[\w-]{0,59}")


@click.command(help=_("Open JupyterLab on a contest, with the notebooks copied in."))
@folder_argument
@click.option(
    "--port",
    type=click.IntRange(1, 65535),
    default=8888,
    show_default=True,
    help=_("If it is taken, the next free one."),
)
@click.option("--browser/--no-browser", default=True, show_default=True, help=_("Open it in the browser."))
@click.option(
    "--as", "login", default="", metavar="LOGIN", help=_("Your own account. By default, the only chief's.")
)
def lab(folder: Path, port: int, browser: bool, login: str) -> None:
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
    (settings / "overrides.json").write_text(json.dumps(LAB_SETTINGS))
    places = [f"--ServerApp.root_dir={notebooks}", f"--LabApp.app_settings_dir={settings}", f"--port={port}"]
    command = [sys.executable, "-P", "-c", START_LAB, *places, *LAB_OPTIONS]
    environment = os.environ | {
        "MOJLIB_DIR": str(folder.resolve()),
        "MOJLIB_LOGIN": login,
        "JUPYTER_PATH": os.pathsep.join(filter(None, [str(_stock() / "jupyter"), os.getenv("JUPYTER_PATH")])),
    }
    os.execve(sys.executable, command if browser else [*command, "--no-browser"], environment)


def copy_notebooks(folder: Path) -> Path:
    """Those that the contest's folder lacks. One that is there may have been edited, and stays.

    The dashboards are linked in, so that JupyterLab need not show the database and the passwords too.
    """
    import mojlib.notebooks

    (copies := folder / "notebooks").mkdir(exist_ok=True)
    for notebook in Path(mojlib.notebooks.__file__).parent.glob("*.ipynb"):
        if not os.path.lexists(copies / notebook.name):
            shutil.copyfile(notebook, copies / notebook.name)
    (folder / DASHBOARDS).mkdir(mode=0o700, exist_ok=True)
    if not os.path.lexists(copies / DASHBOARDS):
        (copies / DASHBOARDS).symlink_to(Path("..", DASHBOARDS))
    return copies


@click.command(help=_("Make a dashboard of your own, or a copy of a panel to edit."))
@folder_argument
@click.argument(
    "name", help=_("A panel (judge, chief, admin, wall), an example (race, solves, pace), or a new name.")
)
def dashboard(folder: Path, name: str) -> None:
    from mojlib.client import attach

    if not DASHBOARD_NAME.fullmatch(name := name.removesuffix(".ipynb")):
        raise Refused("bad_name", "Name a dashboard with up to 60 letters, digits, - and _.")
    attach(folder).overview()  # refuses a folder that holds no contest
    if os.path.lexists(path := folder / DASHBOARDS / f"{name}.ipynb"):
        raise Refused("exists", "{path} is there already. Edit it, or delete it to start again.", path=path)
    examples = _stock() / "examples"
    model = (_stock() if name in PANELS else examples) / path.name
    with writing(path):
        path.parent.mkdir(mode=0o700, exist_ok=True)
        shutil.copyfile(model if model.exists() else examples / "starter.ipynb", path)
    address = f"/contest/{name}/" if name in PANELS else f"/contest/dashboards/{name}/"
    print(
        _("Made {path}. Edit it in mojlib lab. It is served at {address}").format(path=path, address=address)
    )


def _stock() -> Path:
    import mojlib.dashboards

    return Path(mojlib.dashboards.__file__).parent
