"""The two folders of a box that change: the installed program, and the working folder of a run."""

# ruff: noqa: PTH101, PTH103, PTH106, PTH108, PTH120  (pathlib would slow the start of every box)

import os

PROGRAM = "/program"
WORK = "/tmp"
MAX_PATH_CHARACTERS = 800  # a file that lies deeper could not be installed, so it is not handed over


def put(path: str, source: int) -> None:
    os.makedirs(os.path.dirname(path), exist_ok=True)
    target = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o755)
    copied = 0
    while sent := os.sendfile(target, source, copied, 1 << 30):
        copied += sent
    os.close(target)


def _entries(folder: str) -> list[os.DirEntry[str]]:
    """Less the read-only mounts by which tools that are installed under /tmp are shown."""
    device = os.lstat(folder).st_dev
    return [entry for entry in os.scandir(folder) if entry.stat(follow_symlinks=False).st_dev == device]


def files_in(folder: str) -> list[str]:
    found = []
    for entry in _entries(folder):
        if len(entry.path) > MAX_PATH_CHARACTERS:
            continue
        if entry.is_dir(follow_symlinks=False):
            found += files_in(entry.path)
        elif entry.is_file(follow_symlinks=False):
            found.append(entry.path)
    return found


def empty(folder: str) -> None:
    os.chmod(folder, 0o755)
    for entry in _entries(folder):
        if entry.is_dir(follow_symlinks=False):
            empty(entry.path)
            os.rmdir(entry.path)
        else:
            os.unlink(entry.path)


def lock(folder: str) -> None:
    """Read-only for good to a program that has no capability and may not call chmod."""
    for parent, _, names in os.walk(folder):
        for name in (*names, "."):
            os.chmod(f"{parent}/{name}", 0o555)


def usage(folder: str) -> tuple[int, int]:
    """Bytes and files."""
    counts = os.statvfs(folder)
    return (counts.f_blocks - counts.f_bfree) * counts.f_frsize, counts.f_files - counts.f_ffree
