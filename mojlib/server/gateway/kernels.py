"""The panels' kernels: one for each open panel, disposable, and known to belong to one login."""

import asyncio
import json
import os
import sys
import time
import uuid
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from jupyter_client.kernelspec import KernelSpec, KernelSpecManager
from jupyter_core.utils import ensure_async
from jupyter_server.services.kernels.kernelmanager import AsyncMappingKernelManager
from tornado.web import HTTPError

from mojlib.rules.roles import role_of

MAX_KERNELS = 60
MAX_KERNELS_EACH = 8
# Spares are started ahead, and hold nobody's login until they are given out. Each takes a second of CPU, so the
# first two follow as soon as a panel has loaded, and the rest, for a jury that arrives together, after a calm.
CALM_SECONDS_BEFORE_SPARE = (1, 1, 30, 35, 40)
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


visitor: ContextVar[Visitor] = ContextVar("visitor")


class OneKernelSpec(KernelSpecManager):
    """This very interpreter, whatever kernels are installed."""

    def get_all_specs(self) -> dict[str, Any]:
        return {"python3": {"resource_dir": "", "spec": self.get_kernel_spec("python3").to_dict()}}

    def get_kernel_spec(self, kernel_name: str) -> KernelSpec:
        command = [sys.executable, "-P", "-m", "mojlib.dashboards.kernel", "-f", "{connection_file}"]
        return KernelSpec(argv=command, language="python", display_name="Python")


class Kernels(AsyncMappingKernelManager):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)  # type: ignore[no-untyped-call]
        self._leases: dict[str, Lease] = {}
        self._spares: list[str] = []
        self._last_given_at = time.monotonic() - CALM_SECONDS_BEFORE_SPARE[0]

    def belongs(self, kernel_id: str | None, who: Visitor) -> bool:
        return kernel_id in self._leases and self._leases[kernel_id].owner == who

    async def start_kernel(self, **ignored: Any) -> str:  # type: ignore[override]
        """Voilà offers the whole environment and the request's; the kernel gets neither."""
        who = visitor.get()
        await self._make_room(who)
        self._last_given_at = time.monotonic()
        kernel_id = self._spares.pop(0) if self._spares else str(uuid.uuid4())
        self._leases[kernel_id] = Lease(who, time.monotonic() + FIRST_CONNECTION_SECONDS)
        ticket = {
            "socket": f"{self.connection_dir}/kernels.sock",
            "session": who.session,
            "role": role_of(who.login),
            "prefix": who.prefix,
        }
        self._ticket(kernel_id).write_text(json.dumps(ticket))
        if kernel_id not in self:
            await self._launch(kernel_id)
        return kernel_id

    async def _make_room(self, who: Visitor) -> None:
        own = [kernel_id for kernel_id, lease in self._leases.items() if lease.owner.login == who.login]
        if len(own) >= MAX_KERNELS_EACH or len(self._leases) >= MAX_KERNELS:
            unused = [each for each in own if each in self and not self._kernel_connections.get(each)]
            if not unused:
                raise HTTPError(429)
            await self.end(unused[0])

    def _ticket(self, kernel_id: str) -> Path:
        return Path(self.connection_dir, f"ticket-{kernel_id}.json")

    async def _launch(self, kernel_id: str) -> None:
        environment = {
            name: os.environ[name] for name in ("PATH", "PYTHONPATH", "HOME", "TZ") if name in os.environ
        }
        environment |= {
            "MOJLIB_TICKET": str(self._ticket(kernel_id)),
            "MOJLIB_DIR": str(Path(self.connection_dir).resolve().parent),
            "IPYTHONDIR": f"{self.connection_dir}/ipython",
            "OPENBLAS_NUM_THREADS": "1",
        }
        await super().start_kernel(kernel_id=kernel_id, kernel_name="python3", env=environment)

    async def end(self, kernel_id: str) -> None:
        self._leases.pop(kernel_id, None)
        self._ticket(kernel_id).unlink(missing_ok=True)
        with suppress(KeyError, HTTPError):  # it has ended already
            await self.shutdown_kernel(kernel_id, now=True)  # type: ignore[no-untyped-call]

    def notify_disconnect(self, kernel_id: str) -> None:
        super().notify_disconnect(kernel_id)  # type: ignore[no-untyped-call]
        if lease := self._leases.get(kernel_id):
            lease.ends_at = time.monotonic() + RECONNECTION_SECONDS

    async def tend(self) -> None:
        while True:
            await self._end_abandoned()
            await self._end_dead_spares()
            with suppress(OSError):  # a full disk must not take the open panels with it
                await self._add_spare()
            await asyncio.sleep(0.5)

    async def _end_abandoned(self) -> None:
        """Idle culling misses these, since they still get pushes."""
        for kernel_id, lease in list(self._leases.items()):
            if time.monotonic() > lease.ends_at and not self._kernel_connections.get(kernel_id):
                await self.end(kernel_id)

    async def _end_dead_spares(self) -> None:
        for kernel_id, kernel in [(each, self.get_kernel(each)) for each in self._spares]:
            if not await ensure_async(kernel.is_alive()) and kernel_id in self._spares:
                self._spares.remove(kernel_id)
                await self.end(kernel_id)

    async def _add_spare(self) -> None:
        calm_seconds = time.monotonic() - self._last_given_at
        if len(self._spares) < sum(calm_seconds >= seconds for seconds in CALM_SECONDS_BEFORE_SPARE):
            await self._launch(spare := str(uuid.uuid4()))
            self._spares.append(spare)
