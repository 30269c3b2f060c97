"""The panels' kernels: one for each open panel, disposable, and known to belong to one login."""

import asyncio
import json
import signal
import time
import uuid
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from queue import Empty
from typing import Any

from jupyter_client.asynchronous.client import AsyncKernelClient
from jupyter_client.connect import KernelConnectionInfo
from jupyter_client.kernelspec import KernelSpec, KernelSpecManager
from jupyter_client.provisioning.local_provisioner import LocalProvisioner
from jupyter_core.utils import ensure_async
from jupyter_server.services.kernels.kernelmanager import AsyncMappingKernelManager
from tornado.web import HTTPError

from mojlib.rules.dashboards import Failure
from mojlib.rules.roles import Role, role_of
from mojlib.server.gateway.forks import Fork, ForkServer

MAX_KERNELS = 60
MAX_KERNELS_EACH = 8
KEPT_FOR_THE_JURY = 30  # so that a dashboard which is open to teams cannot stop the judging
FIRST_CONNECTION_SECONDS = 60
RECONNECTION_SECONDS = 3


@dataclass(frozen=True)
class Visitor:
    login: str
    session: str
    prefix: str  # of the addresses in their pages


@dataclass
class Lease:
    owner: Visitor
    ends_at: float  # unless a browser is connected


@dataclass
class Opening:
    """A notebook on its way to a visitor."""

    visitor: Visitor
    kernel_id: str = field(default_factory=lambda: str(uuid.uuid4()))
    dashboard: str = ""  # its name, if it is one of the organisers'
    version: str = ""
    shows: bool = False  # anything at all
    failure: Failure | None = None


opening: ContextVar[Opening] = ContextVar("opening")


class OneKernelSpec(KernelSpecManager):
    """This very interpreter, whatever kernels are installed."""

    def get_all_specs(self) -> dict[str, Any]:
        return {"python3": {"resource_dir": "", "spec": self.get_kernel_spec("python3").to_dict()}}

    def get_kernel_spec(self, kernel_name: str) -> KernelSpec:
        return KernelSpec(argv=["forked"], language="python", display_name="Python")


class Forking(LocalProvisioner):
    """Has a kernel forked, where Jupyter would start one."""

    fork_server: ForkServer
    _fork: Fork | None = None

    @property
    def has_process(self) -> bool:
        return self._fork is not None

    async def launch_kernel(self, cmd: list[str], **kwargs: Any) -> KernelConnectionInfo:
        name, connection_file = f"kernel-{self.kernel_id[:8]}", self.parent.connection_file  # type: ignore[union-attr]
        self._fork = await self.fork_server.fork(name, connection_file, kwargs["env"], kwargs["cwd"])
        return self.connection_info

    async def poll(self) -> int | None:
        return None if self._fork and not self._fork.has_ended() else 0

    async def wait(self) -> int | None:
        if fork := self._fork:
            self._fork = None
            with fork.lifeline:
                await fork.wait()
        return 0

    async def send_signal(self, signum: int) -> None:
        if self._fork:
            self._fork.send_signal(signum)

    async def kill(self, restart: bool = False) -> None:
        await self.send_signal(signal.SIGKILL)


class PromptClient(AsyncKernelClient):
    async def wait_for_ready(self, timeout: float | None = None) -> None:
        """Until we hear what the kernel publishes. Jupyter's own would then wait for 0.2 s of silence."""
        async with asyncio.timeout(timeout):
            while True:
                self.kernel_info()
                with suppress(Empty):
                    await self.get_iopub_msg(timeout=0.2)
                    return


class Kernels(AsyncMappingKernelManager):
    _fork_server: ForkServer

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)  # type: ignore[no-untyped-call]
        self._leases: dict[str, Lease] = {}

    def belongs(self, kernel_id: str | None, who: Visitor) -> bool:
        return kernel_id in self._leases and self._leases[kernel_id].owner == who

    async def start_kernel(self, path: str, **ignored: Any) -> str:  # type: ignore[override]
        """Voilà offers the whole environment and the request's; the kernel gets neither."""
        current = opening.get()
        who, kernel_id = current.visitor, current.kernel_id
        await self._make_room(who)
        self._leases[kernel_id] = Lease(who, time.monotonic() + FIRST_CONNECTION_SECONDS)
        ticket = {
            "socket": f"{self.connection_dir}/kernels.sock",
            "session": who.session,
            "role": role_of(who.login),
            "prefix": who.prefix,
            "dashboard": current.dashboard,
            "version": current.version,
        }
        self._ticket(kernel_id).write_text(json.dumps(ticket))
        cwd = str(Path(self.connection_dir).resolve().parent / path) if path else self.connection_dir
        env = {"MOJLIB_TICKET": str(self._ticket(kernel_id))}
        await super().start_kernel(kernel_id=kernel_id, kernel_name="python3", env=env, cwd=cwd)
        return kernel_id

    def pre_start_kernel(self, kernel_name: str | None, kwargs: Any) -> tuple[Any, str, str]:
        kernel, name, kernel_id = super().pre_start_kernel(kernel_name, kwargs)
        kernel.client_factory = PromptClient
        kernel.provisioner = forking = Forking(
            kernel_id=kernel_id, kernel_spec=kernel.kernel_spec, parent=kernel
        )
        forking.fork_server = self._fork_server
        return kernel, name, kernel_id

    async def _make_room(self, who: Visitor) -> None:
        own = [kernel_id for kernel_id, lease in self._leases.items() if lease.owner.login == who.login]
        most = MAX_KERNELS - KEPT_FOR_THE_JURY * (role_of(who.login) in (Role.TEAM, Role.STAFF))
        if len(own) >= MAX_KERNELS_EACH or len(self._leases) >= most:
            unused = [each for each in own if each in self and not self._kernel_connections.get(each)]
            if not unused:
                raise HTTPError(429)
            await self.end(unused[0])

    async def is_running(self, kernel_id: str) -> bool:
        return kernel_id in self and await ensure_async(self.get_kernel(kernel_id).is_alive())

    def _ticket(self, kernel_id: str) -> Path:
        return Path(self.connection_dir, f"ticket-{kernel_id}.json")

    async def end(self, kernel_id: str) -> None:
        self._leases.pop(kernel_id, None)
        self._ticket(kernel_id).unlink(missing_ok=True)
        with suppress(KeyError, HTTPError):  # it has ended already
            await self.shutdown_kernel(kernel_id, now=True)  # type: ignore[no-untyped-call]

    def notify_disconnect(self, kernel_id: str) -> None:
        super().notify_disconnect(kernel_id)  # type: ignore[no-untyped-call]
        if lease := self._leases.get(kernel_id):
            lease.ends_at = time.monotonic() + RECONNECTION_SECONDS

    async def tend(self, fork_server: ForkServer) -> None:
        """Until that ends, and every kernel with it. The daemon then starts us both again."""
        self._fork_server = fork_server
        while fork_server.is_alive():
            await self._end_abandoned()
            await asyncio.sleep(0.5)

    async def _end_abandoned(self) -> None:
        """Idle culling misses these, since they still get pushes."""
        for kernel_id, lease in list(self._leases.items()):
            if time.monotonic() > lease.ends_at and not self._kernel_connections.get(kernel_id):
                await self.end(kernel_id)
