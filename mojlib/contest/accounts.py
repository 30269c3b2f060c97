"""Accounts."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from mojlib.contest import passwords
from mojlib.contest.context import Caller, Tx
from mojlib.contest.operations import command
from mojlib.formats.roster import Person
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import JURY, MEMBERS, role_of


def create_accounts(caller: Caller, people: Sequence[Person]) -> list[Person]:
    """All of them or none. Returns them with their passwords, which are never seen again."""
    people = [replace(person, password=person.password or passwords.new_password()) for person in people]
    hashes = passwords.hash_all(person.password for person in people)
    with caller.writing() as tx:
        taken = set(tx.column("SELECT lower(login) FROM accounts"))
        for person, password_hash in zip(people, hashes, strict=True):
            if person.login.lower() in taken:
                raise Refused(
                    "login_taken", "The login {login} exists already. Choose another.", login=person.login
                )
            tx.insert(
                "accounts",
                login=person.login,
                name=person.name,
                role=role_of(person.login),
                password_hash=password_hash,
                guest=person.guest,
                team_group=person.group,
            )
        tx.log("accounts_created", logins=[person.login for person in people])
    return people


def voters(tx: Tx) -> list[str]:
    return tx.column("SELECT login FROM accounts WHERE role IN ? AND NOT removed ORDER BY login", list(JURY))


@command(MEMBERS)
def set_locale(tx: Tx, locale: Literal["en", "pt_BR", "zh_CN"]) -> None:
    """Choose the language of your own screens and messages."""
    tx.update("accounts", tx.user.login, locale=locale)
