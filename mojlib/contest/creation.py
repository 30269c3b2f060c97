"""Making a new contest folder, whole or not at all."""

import os
import tempfile
from collections.abc import Sequence
from pathlib import Path

from mojlib.contest.accounts import create_accounts
from mojlib.contest.context import OWNER, Caller
from mojlib.contest.core import Contest
from mojlib.contest.policy import check_language
from mojlib.formats.roster import Person, credentials_csv
from mojlib.rules.refusal import Refused
from mojlib.store.layout import DATABASE

CREDENTIALS = "credentials.csv"


def create_contest(
    folder: str | os.PathLike[str],
    people: Sequence[Person] = (),
    problems: Sequence[Path] = (),
    *,
    round_name: str = "Round 1",
    minutes: float = 300,
    start: str | None = None,
    warmup: bool = False,
    **settings: object,
) -> list[Person]:
    """What `mojlib init` does. Returns the accounts, with the passwords that it also writes to a file there."""
    folder = Path(folder).expanduser().resolve()
    if folder.is_file() or (folder.exists() and any(folder.iterdir())):
        raise Refused("not_empty", "{folder} is not an empty folder. Choose a new one.", folder=folder)
    if all(person.login.lower() != OWNER.login for person in people):
        people = [Person(OWNER.login, OWNER.name), *people]
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder if folder.exists() else folder.parent) as scratch:
        draft = Path(scratch)
        with Contest(draft, new=True) as contest:
            paths = [str(path.resolve()) for path in problems]
            first = {"name": round_name, "problems": paths, "minutes": minutes, "warmup": warmup}
            with Caller(contest, OWNER).writing() as tx:
                tx.change_settings(**{"name": folder.name[:200]} | settings)
                for language in tx.settings.languages:
                    check_language(language)
            contest.call(OWNER, "add_round", first)
            people = create_accounts(Caller(contest, OWNER), people)
            if start is not None:
                contest.call(OWNER, "start_round", {"at": start})
        _write_credentials(draft / CREDENTIALS, people)
        folder.mkdir(exist_ok=True)
        folder.chmod(0o700)
        for entry in sorted(draft.iterdir(), key=lambda entry: entry.name == DATABASE):
            entry.rename(folder / entry.name)
    return people


def _write_credentials(path: Path, people: Sequence[Person]) -> None:
    path.touch(mode=0o600)
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write(credentials_csv(people))
        file.flush()
        os.fsync(file.fileno())
