"""A slot is one core's set of boxes. A workspace is what the slots of one grader share."""

import threading
from pathlib import Path

from mojlib.grading.cache import Cache
from mojlib.grading.languages.definitions import Language
from mojlib.grading.languages.toolchain import Toolchain, find_toolchain
from mojlib.sandbox.box import Box
from mojlib.sandbox.view import View

PREPARED = "/prepared"
OWN_PACKAGE = Path(__file__).resolve().parents[1]  # it holds the demo's answers
SUBMISSION, CHECKER, INTERACTOR, GRADER = "submission", "checker", "interactor", "grader"
MAX_BOXES = 6


class GradingError(Exception):
    """Our fault or the jury's. Its text becomes the message of a JE."""


class Workspace:
    def __init__(self) -> None:
        self.cache = Cache()
        self.closing = threading.Event()  # compilers are stopped once it is set
        self.failed_preparations: set[str] = set()
        self._toolchains: dict[str, Toolchain] = {}
        self._views: dict[object, View] = {}
        self._lock = threading.Lock()

    def toolchain(self, language: Language) -> Toolchain:
        with self._lock:
            known = self._toolchains.get(language.id)
            if known is None or not known.is_current():
                known = self._toolchains[language.id] = find_toolchain(language)
            return known

    def view(self, toolchain: Toolchain) -> View:
        """One object for equal views, as a view remembers what it found on the disk."""
        mounts = ((self.cache.prepared, PREPARED),) if self.cache.prepared.exists() else ()
        view = View(toolchain.prefixes, toolchain.paths, mounts, hidden=(OWN_PACKAGE,))
        return self._views.setdefault(view, view)


class Slot:
    """It starts boxes as they are needed, also after it has been closed."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._boxes: dict[tuple[View, str], Box] = {}  # the one used last comes last

    def box(self, toolchain: Toolchain, role: str) -> Box:
        """Each role has its own, so that the jury's files are never where a submission runs."""
        key = (self.workspace.view(toolchain), role)
        box = self._boxes[key] = self._boxes.pop(key) if key in self._boxes else Box(key[0])
        if len(self._boxes) > MAX_BOXES:
            self._boxes.pop(next(iter(self._boxes))).close()
        return box

    def empty_box(self, toolchain: Toolchain, role: str) -> Box:
        """For a compiler, which would include the last team's program if a source asked it to."""
        box = self.box(toolchain, role)
        box.install({})
        return box

    def close(self) -> None:
        while self._boxes:
            self._boxes.popitem()[1].close()
