"""How long password guessing must wait. It slows the guesser, and leaves the account's owner a way in."""

import threading
from collections.abc import Collection
from typing import Generic, NamedTuple, TypeVar

FREE_TRIES = 5
BUSY_ADDRESS_FAILURES = 100
FORGET_SECONDS = 900
LONGEST_WAIT_SECONDS = 300

K = TypeVar("K")


class Guesser(NamedTuple):
    """Whose tries are counted together. A browser that has been in the account is apart from all at its address."""

    login: str  # in lower case
    address: str
    known_browser: str = ""


class _Failures(Generic[K]):
    """Under each key, how many there were and when the last was."""

    def __init__(self) -> None:
        self.latest: dict[K, tuple[int, float]] = {}  # the oldest comes first

    def of(self, key: K, now: float) -> tuple[int, float]:
        count, last = self.latest.get(key, (0, now))
        return (count, last) if last >= now - FORGET_SECONDS else (0, now)

    def add(self, key: K, now: float) -> None:
        while self.latest and not self.of(oldest := next(iter(self.latest)), now)[0]:
            del self.latest[oldest]
        count, _last = self.latest.pop(key, (0, now))
        self.latest[key] = count + 1, now


class Guesses:
    """After its free tries, a guesser waits twice as long for each further one.

    An address may be a whole room's, so it is never locked. Once it is busy, each login has one free try there.
    """

    def __init__(self) -> None:
        self._by_guesser = _Failures[Guesser]()
        self._by_address = _Failures[str]()
        self._lock = threading.Lock()

    def begin(self, guesser: Guesser, now: float) -> float:
        """Returns the seconds to wait, or 0. A try fails until it succeeds, so those sent together count too."""
        with self._lock:
            if not (wait_seconds := self._wait_seconds(guesser, now)):
                self._by_guesser.add(guesser, now)
            return wait_seconds

    def end(self, guesser: Guesser, now: float, *, right: bool) -> None:
        with self._lock:
            if right:
                self._by_guesser.latest.pop(guesser, None)
            else:
                self._by_address.add(guesser.address, now)

    def is_busy(self, address: str, now: float) -> bool:
        return self._by_address.of(address, now)[0] >= BUSY_ADDRESS_FAILURES

    def locked(self, now: float) -> list[Guesser]:
        """Those who have used up their free tries."""
        with self._lock:
            failures = self._by_guesser
            return [
                each for each in failures.latest if failures.of(each, now)[0] >= self._free_tries(each, now)
            ]

    def clear(self, logins: Collection[str]) -> None:
        lowered = {login.lower() for login in logins}
        with self._lock:
            for guesser in [each for each in self._by_guesser.latest if each.login in lowered]:
                del self._by_guesser.latest[guesser]

    def _free_tries(self, guesser: Guesser, now: float) -> int:
        return 1 if self.is_busy(guesser.address, now) and not guesser.known_browser else FREE_TRIES

    def _wait_seconds(self, guesser: Guesser, now: float) -> float:
        count, last = self._by_guesser.of(guesser, now)
        if (excess := count - self._free_tries(guesser, now)) < 0:
            return 0.0
        return max(0.0, last + min(2.0 ** min(excess + 1, 16), LONGEST_WAIT_SECONDS) - now)
