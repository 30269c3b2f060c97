"""The contest's own addresses: a proxy may serve them under a prefix such as /camp, and links keep to a round."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

current_prefix = ContextVar("prefix", default="")
chosen_round = ContextVar("round", default="")  # the id of one of several live rounds


@contextmanager
def use_prefix(prefix: str) -> Iterator[None]:
    token = current_prefix.set(prefix)
    try:
        yield
    finally:
        current_prefix.reset(token)


@contextmanager
def use_round(round_id: str) -> Iterator[None]:
    token = chosen_round.set(round_id)
    try:
        yield
    finally:
        chosen_round.reset(token)


def url(address: str) -> str:
    """What a browser must ask for to reach one of our paths. A relative address needs no change."""
    return current_prefix.get() + address if address.startswith("/") else address
