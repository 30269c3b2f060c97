"""Workers as processes of their own, on loopback or in network namespaces."""

import os
import subprocess
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tests.daemon import MOJLIB, eventually

OPTIONAL = ("pypy", "java", "pascal", "rust", "kotlin", "go")


def invite(folder: Path, *options: str) -> Path:
    file = folder.with_suffix(".invitation")
    subprocess.run([MOJLIB, "invite", folder, "--out", file, *options], check=True, capture_output=True)
    return file


@contextmanager
def running(command, log: Path, **options):
    with log.open("a") as output:
        process = subprocess.Popen(command, stdout=output, stderr=output, **options)
    try:
        yield process
    finally:
        process.terminate()
        try:
            process.wait(20)
        finally:
            process.kill()
            print(log.read_text())


@contextmanager
def worker(invitation: Path, name: str, without=(), prefix=()):
    """It lacks the slow toolchains, and any others named. What it says is in NAME.log."""
    config = invitation.with_name(f"{name}-config")
    (config / "mojlib").mkdir(parents=True, exist_ok=True)
    tables = [f'[{language}]\nversion_command = ["absent"]\n' for language in (*OPTIONAL, *without)]
    (config / "mojlib/languages.toml").write_text("".join(tables))
    command = [*prefix, MOJLIB, "worker", invitation, "--name", name, "--graders", "1"]
    environment = os.environ | {"XDG_CONFIG_HOME": str(config)}
    with running(command, invitation.with_name(f"{name}.log"), env=environment) as process:
        yield process


def states(client) -> dict[str, str]:
    return {machine.name: machine.state for machine in client.graders().machines}


def await_python(client, *names: str):
    """Until each of these machines grades Python."""

    def ready():
        machines = client.graders().machines
        return {each.name for each in machines if each.state == "ready" and "python" in each.languages}

    eventually(lambda: ready() >= set(names), 120)


class Network:
    """A hub and its spokes, each a namespace of its own with no way out."""

    HUB = "10.77.0.1"

    def __init__(self, resources: ExitStack):
        self._resources = resources
        self._spokes = 0
        self.hub = self._namespace()
        self.ip(self.hub, f"address add {self.HUB}/32 dev lo")

    def _namespace(self) -> list[str]:
        """The words that run a command in a new one. It ends with this process, whatever happens."""
        holder = subprocess.Popen(
            ["unshare", "--net", "sh", "-c", "echo; exec cat"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self._resources.enter_context(holder)
        if not holder.stdout.readline():
            raise PermissionError("no network namespace")
        inside = ["nsenter", "--net", "--target", str(holder.pid)]
        self.ip(inside, "link set lo up")
        return inside

    def spoke(self) -> list[str]:
        self._spokes += 1
        inside, link, address = self._namespace(), f"to{self._spokes}", f"10.77.0.{self._spokes + 1}"
        self.ip(self.hub, f"link add {link} type veth peer name cable netns {inside[-1]}")
        self.ip(self.hub, f"link set {link} up", f"route add {address} dev {link}")
        self.ip(inside, f"address add {address}/24 dev cable", "link set cable up")
        return inside

    @staticmethod
    def ip(inside: list[str], *commands: str):
        for command in commands:
            subprocess.run([*inside, "ip", *command.split()], check=True, capture_output=True)
