"""Making a new contest folder, whole or not at all."""

import os
from collections.abc import Sequence

from mojlib.contest.engine.context import OWNER, Caller
from mojlib.contest.engine.core import Contest
from mojlib.contest.people.accounts import create_accounts
from mojlib.contest.review.policy import check_language
from mojlib.contest.rounds.timing import parse_start
from mojlib.contest.storage.backups import choose_second_folder
from mojlib.contest.storage.folders import new_folder
from mojlib.formats.tables.roster import Person, credentials_csv
from mojlib.paths import expand_home
from mojlib.store.private import write_private

CREDENTIALS = "credentials.csv"


def create_contest(
    folder: str | os.PathLike[str],
    people: Sequence[Person] = (),
    problems: Sequence[str | os.PathLike[str]] = (),
    *,
    round_name: str = "Round 1",
    minutes: float = 300,
    start: str | None = None,
    warmup: bool = False,
    **settings: object,
) -> list[Person]:
    """What `mojlib init` does. Returns the accounts, with the passwords that it also writes to a file there."""
    folder, *paths = (expand_home(each).resolve() for each in (folder, *problems))
    if all(person.login.lower() != OWNER.login for person in people):
        people = [Person(OWNER.login, OWNER.name), *people]
    first = {"name": round_name, "problems": [*map(str, paths)], "minutes": minutes, "warmup": warmup}
    with new_folder(folder) as draft, Contest(draft, new=True) as contest:
        with Caller(contest, OWNER).writing() as tx:
            tx.change_settings(**{"name": folder.name[:200]} | settings)
            for language in tx.settings.languages:
                check_language(language)
            if start is not None:
                parse_start(tx, start)  # a slip is told before the packages take their minutes
        contest.call(OWNER, "add_round", first)
        people = create_accounts(Caller(contest, OWNER), people)
        with Caller(contest).reading() as tx:
            choose_second_folder(tx, home=folder)
        if start is not None:
            contest.call(OWNER, "start_round", {"at": start})
        write_private(draft / CREDENTIALS, credentials_csv(people))
        (draft / ".gitignore").write_text("*\n")  # it often lies in a checkout, and holds passwords and tests
    return people
