"""A contest whose second disk is a tmpfs. `test_backups.py` runs this in a mount namespace of its own."""

import subprocess
import sys
from itertools import count
from pathlib import Path
from unittest.mock import patch

from mojlib.contest.storage.backups import back_up_if_due
from mojlib.contest.storage.checking import check_backups
from mojlib.contest.storage.restoring import restore
from mojlib.store.files import Files
from tests.table import Table, refusal_of


def run(*command):
    subprocess.run(command, check=True)


def signs(table):
    """Readiness, and whether the admin is told on a page that is not the admin's."""
    [line] = [line for line in table.admin.readiness().lines if line.key == "backup"]
    return line.status, "Backups are failing" in table.screen(table.admin, "judge")


def main(folder, stick):
    stick.parent.mkdir()
    run(
        "mount", "-t", "tmpfs", "media", stick.parent
    )  # the mount point is on neither our disk nor the root's
    (disk := stick.with_name("disk")).mkdir()
    stick.mkdir()
    run("mount", "-t", "tmpfs", "disk", disk)
    run("mount", "--bind", disk, stick)
    table = Table(folder)
    _, first = table.admin.back_up(backup_folder=str(stick))
    assert signs(table) == ("pass", False)

    runs = [table.submit() for _ in range(4)]
    write, copied = Files._write, count(1)

    def pulling(files, content):
        if stick in files.root.parents and next(copied) == 3:
            run("umount", "--lazy", stick)
        return write(files, content)

    with patch.object(Files, "_write", pulling):
        table.wait(400)
        back_up_if_due(table.contest)
    assert signs(table) == ("fail", True)
    table.restart()
    assert signs(table) == ("fail", True)
    assert refusal_of(table.admin.back_up) == "backup_failed"
    assert refusal_of(table.admin.back_up, to=str(stick)) == "backup_failed"
    table.admin.configure(backup_folder=str(stick))  # as saving Settings does
    assert list(stick.iterdir()) == []
    assert check_backups(disk) == ([], [])
    assert restore(disk, stick.with_name("before")).path.name == Path(first.path).name

    run("mount", "--bind", disk, stick)
    run("mount", "-o", "remount,nr_inodes=" + str(len(list(disk.rglob("*"))) + 1), disk)
    back_up_if_due(table.contest)
    assert "No space left" in table.admin.backup_failures()[0]

    run("mount", "-o", "remount,nr_inodes=1000", disk)
    back_up_if_due(table.contest)
    assert signs(table) == ("pass", False)
    restore(stick, stick.with_name("after"))
    assert sorted(run.id for run in Table(stick.with_name("after")).t1.submissions()) == runs


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
