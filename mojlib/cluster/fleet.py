"""All the nodes of a contest as one set of graders. Workers come and go while it runs."""

import threading
import time
from collections import Counter, deque
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial

from mojlib.cluster.node import Lost, Node, Profile
from mojlib.grading.grader import stopped_result
from mojlib.grading.job import Job, OnStatus, Result
from mojlib.grading.needs import languages_of
from mojlib.rules.verdicts import Verdict


@dataclass(frozen=True)
class KnownNode:
    """A node that is here, or was."""

    profile: Profile
    languages: frozenset[str]
    since: float
    lost: bool = False


@dataclass(frozen=True)
class _Request:
    job: Job
    on_status: OnStatus | None
    future: Future[Result]


class Fleet:
    """The dispatcher places submissions on the `nodes` itself. `submit` is for all other work.

    Each of the two gives a node at most one job for each core, so neither can crowd the other out.
    """

    def __init__(self) -> None:
        self.resources = ExitStack()
        self.on_change: Callable[[], None] = lambda: None
        self._lock = threading.Lock()
        self._joined: dict[Node, float] = {}  # replaced, never changed
        self._lost: dict[str, KnownNode] = {}
        self._waiting: deque[_Request] = deque()
        self._running: Counter[Node] = Counter()

    @property
    def nodes(self) -> list[Node]:
        """Those that can take work."""
        return [node for node in self._joined if node.languages]

    @property
    def capacity(self) -> int:
        return sum(node.profile.cores for node in self._joined)

    @property
    def languages(self) -> frozenset[str]:
        return frozenset(language for node in self._joined for language in node.languages)

    @property
    def is_busy(self) -> bool:
        """With work that came through `submit`."""
        with self._lock:
            return any(self._running.values())

    def members(self) -> list[KnownNode]:
        with self._lock:
            here = [KnownNode(each.profile, each.languages, since) for each, since in self._joined.items()]
            names = {member.profile.name for member in here}
            return here + [member for name, member in self._lost.items() if name not in names]

    def join(self, node: Node) -> None:
        """Again each time that its profile changes."""
        with self._lock:
            self._joined = self._joined | {node: self._joined.get(node, time.time())}
            self._lost.pop(node.profile.name, None)
        self._changed()

    def part(self, node: Node, *, lost: bool) -> None:
        with self._lock:
            self._joined = {each: since for each, since in self._joined.items() if each is not node}
            if lost:
                self._lost[node.profile.name] = KnownNode(node.profile, node.languages, time.time(), True)
        self._changed()

    def submit(self, job: Job, on_status: OnStatus | None = None) -> Future[Result]:
        request = _Request(job, on_status, Future())
        request.future.set_running_or_notify_cancel()
        with self._lock:
            self._waiting.append(request)
        self._place()
        return request.future

    def close(self) -> None:
        with self._lock:
            self._joined = {}
        self._place()
        self.resources.close()

    def _changed(self) -> None:
        self._place()
        self.on_change()

    def _place(self) -> None:
        while placed := self._next_placed():
            request, node = placed
            if node is None:
                request.future.set_result(stopped_result())
            else:
                future = node.submit(request.job, request.on_status)
                future.add_done_callback(partial(self._finish, request, node))

    def _next_placed(self) -> tuple[_Request, Node | None] | None:
        """If no node has the languages, any will do: its judge error then says what is missing."""
        with self._lock:
            if not self._waiting:
                return None
            if not self._joined:
                return self._waiting.popleft(), None
            needed = languages_of(self._waiting[0].job) & self.languages
            able = [each for each in self.nodes if needed <= each.languages] or list(self._joined)
            node = max(able, key=self._free_cores)
            if self._free_cores(node) <= 0:
                return None
            self._running[node] += 1
            return self._waiting.popleft(), node

    def _free_cores(self, node: Node) -> int:
        return node.profile.cores - self._running[node]

    def _finish(self, request: _Request, node: Node, done: Future[Result]) -> None:
        lost = done.cancelled() or isinstance(done.exception(), Lost)
        with self._lock:
            self._running -= Counter([node])
            if lost:
                self._waiting.appendleft(request)
        if not lost:
            error = done.exception()
            request.future.set_result(Result(Verdict.JE, message=repr(error)) if error else done.result())
        self._place()
