"""The machines that grade: this one, and any workers that have joined it over Dask.

Only `link`, `hub`, `worker` and `local_client` import Dask, which is an extra.
"""

import socket
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from importlib.util import find_spec
from pathlib import Path

from mojlib.cluster.fleet import Fleet
from mojlib.cluster.node import LocalNode
from mojlib.grading.job import Graders
from mojlib.rules.refusal import Refused

__all__ = [
    "Fleet",
    "addresses",
    "assemble",
    "borrowed_graders",
    "credentials",
    "fleet",
    "node",
    "require_dask",
    "worker",
]


def require_dask() -> None:
    if find_spec("distributed") is None:
        raise Refused("no_cluster", "More machines need an extra. Install it: pip install 'mojlib[cluster]'.")


def assemble(folder: Path, cores: int, host: str, port: int | None) -> Fleet:
    """A contest's graders: `cores` of this machine and, if there is a `port`, the workers that come to it."""
    fleet = Fleet()
    with ExitStack() as resources:
        if cores:
            local = LocalNode(socket.gethostname(), "local", cores, timed=port is not None)
            fleet.join(resources.enter_context(closing(local)))
        if port is not None:
            require_dask()
            from mojlib.cluster.hub import open_hub

            resources.enter_context(open_hub(fleet, folder, host, port))
        fleet.resources = resources.pop_all()
    return fleet


@contextmanager
def borrowed_graders(folder: Path | str) -> Iterator[Graders]:
    """All the machines of the contest in `folder`, which this machine must be serving with a cluster port."""
    require_dask()
    from mojlib.cluster.local_client import SharedGraders

    with closing(SharedGraders(Path(folder))) as graders:
        yield graders
