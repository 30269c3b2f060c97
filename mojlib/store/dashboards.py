"""The organisers' own notebooks, in the contest's `dashboards/`, and how they last failed.

Nothing that a browser sends is ever written there.
"""

import json
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from mojlib.rules.dashboards import Failure, Listing, read_listing
from mojlib.rules.roles import CHIEFS, Role

RETRY_SECONDS = 300


@dataclass(frozen=True)
class Dashboard:
    name: str
    version: str
    listing: Listing
    fault: Failure | None = None  # of the file itself, which then is never run
    failures: dict[Role, Failure] = field(default_factory=dict)  # of this version, by who opened it
    retry_at: dict[tuple[Role, str], float] = field(default_factory=dict)  # for one login, or for all

    def is_avoided_by(self, role: Role, login: str = "") -> bool:
        """Where something else can be shown, one that has just failed is not even tried, since it may hang."""
        return self.fault is not None or not self.retry_at.keys().isdisjoint({(role, ""), (role, login)})


def version_of(path: Path) -> str:
    status = path.stat()
    return f"{status.st_ino}-{status.st_size}-{status.st_mtime_ns}"


class Dashboards:
    def __init__(self, folder: Path, on_change: Callable[[], object]) -> None:
        self._folder, self._on_change = folder, on_change
        self._lock = threading.Lock()
        self.found: dict[str, Dashboard] = {}  # by name; replaced, never changed
        self.refresh()

    def refresh(self) -> None:
        with self._lock:
            found = {}
            for path in sorted(self._folder.glob("[!.]*.ipynb")):
                with suppress(OSError):  # it has just been renamed
                    if path.is_file() and path.stem.isprintable():
                        found[path.stem] = self._current(path)
            self._publish(found)

    def note(self, name: str, version: str, role: Role, failure: Failure | None, login: str = "") -> None:
        """How opening it ended, or how one `login`'s use of it did. That may be their doing, so others keep it."""
        with self._lock:
            if (known := self.found.get(name)) and known.version == version:
                failures, retry_at = dict(known.failures), dict(known.retry_at)
                if failure:
                    failures[role], retry_at[role, login] = failure, time.monotonic() + RETRY_SECONDS
                else:
                    retry_at.pop((role, ""), None)
                    if all(each is not role for each, _login in retry_at):
                        failures.pop(role, None)
                self._publish(self.found | {known.name: replace(known, failures=failures, retry_at=retry_at)})

    def _current(self, path: Path) -> Dashboard:
        known, version = self.found.get(path.stem), version_of(path)
        if known is None or known.version != version:
            return _read(path, version)
        ahead = {who: at for who, at in known.retry_at.items() if at > time.monotonic()}
        return replace(known, retry_at=ahead)

    def _publish(self, found: dict[str, Dashboard]) -> None:
        if found != self.found:
            self.found = found
            self._on_change()


def _read(path: Path, version: str) -> Dashboard:
    for_chiefs = Dashboard(path.stem, version, Listing(path.stem, CHIEFS, on_wall=False))
    try:
        settings = json.loads(path.read_bytes())["metadata"].get("mojlib", {})
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        return replace(for_chiefs, fault=Failure("unreadable", str(error)))
    if listing := read_listing(path.stem, settings):
        return replace(for_chiefs, listing=listing)
    return replace(for_chiefs, fault=Failure("metadata"))
