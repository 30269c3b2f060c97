"""Run inside a mount namespace: fills the disk under a contest, then frees it."""

import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import duckdb

from mojlib import Refused
from tests.table import Table, make_contest


def fill(disk: Path) -> Path:
    with suppress(OSError), (filler := disk / "filler").open("wb", buffering=0) as file:
        while True:
            file.write(bytes(2**16))
    return filler


def main(disk: Path) -> None:
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=32m", "tmpfs", disk], check=True)
    table = Table(make_contest(disk / "camp"))
    stored, refusals = [table.submit(text="print(1)")], set()
    for checkpoint in (False, True):
        filler = fill(disk)
        if checkpoint:
            with suppress(duckdb.Error), table.contest.database.reading() as sql:
                sql.run("COMMIT; CHECKPOINT")
        for attempt in range(30):  # with a new source, and with one that needs no new file
            table.wait(10)
            try:
                stored.append(table.submit(text="print(1)" if attempt % 2 else None))
            except Refused as refusal:
                refusals.add(refusal.code)
        assert [run.id for run in table.t1.submissions()] == stored
        filler.unlink()
        stored.append(table.submit())
    assert refusals == {"disk_full"}, refusals
    table.restart()
    assert [run.id for run in table.t1.submissions()] == stored
    assert all(table.t1.source_file(run) for run in stored)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
