"""The contest's own addresses, which a proxy may serve under a prefix such as /camp."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

current_prefix = ContextVar("prefix", default="")


@contextmanager
def use_prefix(prefix: str) -> Iterator[None]:
    token = current_prefix.set(prefix)
    try:
        yield
    finally:
        current_prefix.reset(token)


def url(address: str) -> str:
    """What a browser must ask for to reach one of our paths. A relative address needs no change."""
    return current_prefix.get() + address if address.startswith("/") else address
