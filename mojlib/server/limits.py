"""How much of the daemon one visitor may take, so that a script gone wrong cannot spoil the room's contest."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from mojlib.contest import Contest
from mojlib.contest.engine.context import User
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import JURY
from mojlib.rules.throttle import Allowance

REQUESTS_A_MINUTE = 1200
ANONYMOUS_REQUESTS_A_MINUTE = 6000  # from one address, which may be a whole room's
OPEN_PAGES = 50
ANONYMOUS_OPEN_PAGES = 2000  # in all
EVENT_FEEDS = 8  # for each account, and in all with none
LARGE_REQUESTS = 4
JSON_VALUES = 500_000


class RateLimits:
    def __init__(self, contest: Contest) -> None:
        self._contest = contest
        self._by_login = Allowance(REQUESTS_A_MINUTE)
        self._by_address = Allowance(ANONYMOUS_REQUESTS_A_MINUTE)
        self._at_login = Allowance(ANONYMOUS_REQUESTS_A_MINUTE)
        self._feeds: Counter[str] = Counter()
        self._large: Counter[str] = Counter()

    def count_request(self, user: User, address: str, leads_to_login: bool = False) -> None:
        """The jury's scripts may go as fast as they can."""
        anonymous = self._at_login if leads_to_login else self._by_address
        allowance = self._by_login if user.login else anonymous
        if user.role not in JURY and not allowance.take(user.login or address, self._contest.clock()):
            raise Refused(
                "too_fast", "You may send {count} requests a minute. Slow down.", count=allowance.a_minute
            )

    def check_open_pages(self, user: User) -> None:
        if self._contest.present[user.login] >= (OPEN_PAGES if user.login else ANONYMOUS_OPEN_PAGES):
            raise Refused("throttled", "Too many pages are open. Close one, then reload this page.")

    @contextmanager
    def event_feed(self, login: str) -> Iterator[None]:
        """Each holds every object of its round."""
        if self._feeds[login] >= EVENT_FEEDS:
            raise Refused("throttled", "{count} event feeds are open. Close one first.", count=EVENT_FEEDS)
        self._feeds[login] += 1
        try:
            yield
        finally:
            self._feeds[login] -= 1

    def begin_large_request(self, login: str) -> None:
        """Each is held in memory."""
        if self._large[login] >= LARGE_REQUESTS:
            raise Refused(
                "too_fast", "You may send {count} large files at once. Wait for those.", count=LARGE_REQUESTS
            )
        self._large[login] += 1

    def end_large_request(self, login: str) -> None:
        self._large[login] -= 1


def check_json_values(body: bytes | bytearray) -> None:
    """Before it is parsed: megabytes of tiny values would take gigabytes. Files travel in base64, which has none."""
    if sum(map(body.count, b",[{")) > JSON_VALUES:
        raise Refused(
            "too_large",
            "This request holds over {count} values. Send a long text as a file.",
            count=JSON_VALUES,
        )
