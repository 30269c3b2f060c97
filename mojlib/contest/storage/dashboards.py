"""The contest's `dashboards/` as stored files, which is how backups carry it and `mojlib check` sees it."""

import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import duckdb

from mojlib.contest.engine.context import Caller
from mojlib.contest.engine.state import ContestState
from mojlib.store.dashboards import version_of
from mojlib.store.layout import DASHBOARDS


def store_dashboards(contest: ContestState) -> None:
    """A file that cannot be stored keeps its older version. Neither that nor a full disk stops a backup."""
    with Caller(contest).reading() as tx:
        rows = tx.tuples("SELECT path, version, digest FROM dashboard_files")
    old, new = {path: (version, digest) for path, version, digest in rows}, {}
    for path, file in _files_in(contest.folder / DASHBOARDS):
        version, digest = old.get(path, ("", ""))
        with suppress(OSError):
            if version != version_of(file) or not contest.files.has(digest):
                version, digest = version_of(file), contest.files.put(file)
        if digest:
            new[path] = version, digest
    if new != old:
        with suppress(duckdb.Error), Caller(contest).writing() as tx:
            tx.run("DELETE FROM dashboard_files")
            for path, (version, digest) in new.items():
                tx.run("INSERT INTO dashboard_files VALUES (?, ?, ?)", path, version, digest)
            tx.log("dashboards", files=len(new))


def _files_in(folder: Path) -> Iterator[tuple[str, Path]]:
    """The notebooks and whatever lies beside them, such as a module or a logo. Hidden files are left out."""
    for file in folder.rglob("*"):
        path = file.relative_to(folder)
        is_hidden = any(part.startswith((".", "__pycache__")) for part in path.parts)
        if not is_hidden and str(path).isprintable() and file.is_file():
            yield str(path), file


def restore_dashboards(contest: ContestState) -> None:
    with Caller(contest).reading() as tx:
        stored = tx.tuples("SELECT path, digest FROM dashboard_files")
    folder = contest.folder / DASHBOARDS
    for path, digest in stored:
        if (file := Path(folder, path).resolve()).is_relative_to(folder) and contest.files.has(digest):
            file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            shutil.copyfile(contest.files.path(digest), file)
