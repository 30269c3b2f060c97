"""Random arguments for any operation of the registry, chosen by each parameter's name from what the contest holds."""

from base64 import b64encode

import pytest

from mojlib.contest.engine.context import User
from mojlib.rules.roles import Role
from tests.contest.permissions import LOGINS
from tests.table import ADD, write_problem

TABLES = {
    "submissions": "submission left right",
    "judgings": "judging",
    "rounds": "round",
    "persons": "person",
    "questions": "question",
    "news": "item",
    "printouts": "printout",
    "drills": "drill",
    "drill_cases": "case",
    "rejudges": "rejudge",
    "batches": "batch",
    "batch_edits": "edit",
    "counterexamples": "counterexample",
    "documents": "edition",
    "round_files": "round_file",
    "ghost_imports": "ghosts",
    "problem_drafts": "draft",
}
"""The parameters that take the id of a row, for each table. Any other needs a place in `Calls.choices`."""
IDS = {name: table for table, names in TABLES.items() for name in names.split()}
OTHERS = {Role.TEAM: ["t2"], Role.JUDGE: ["j2.judge"]}


def file(name, text):
    return {"name": name, "data": b64encode(text.encode()).decode()}


class Calls:
    def __init__(self, table, chance, batch):
        self.table, self.chance = table, chance
        packages = [[str(write_problem(table.folder.parent / "more", name))] for name in ("one", "two")]
        self.past = table.folder.parent / "past.csv"
        self.past.write_text("Old,A,3,WA\nOld,A,200,AC\nOlder,B,500,AC\n")
        self.choices = {
            "cases": [[{"submission": 1}]],
            "day": [1],
            "file": [file("sheet.pdf", "%PDF-1.4")],
            "files": [[f"{packages[0][0]}/statement.md"], *packages],
            "folder": [[str(batch)]],
            "heard": [True],
            "input": ["3 4"],
            "judge": ["kattis"],
            "kind": ["info_sheet"],
            "language": ["python", "en"],
            "locale": ["pt_BR"],
            "login": ["t3", "t4"],
            "logins": [["t1"], ["t2"]],
            "members": [["Ana", "Bruno"], ["Bruno"]],
            "minutes": [5, 30],
            "mode": ["tokens"],
            "name": ["Day 2", "Day 3"],
            "options": [
                [{"label": each, "verdict": each, "penalty": each == "WA"} for each in ("AC", "WA", "CE")]
            ],
            "package": packages,
            "place": [1],
            "player": ["t1"],
            "problem": ["A", "A", "B", "C"],
            "problems": packages,
            "quorum": [1],
            "reason": ["A second look"],
            "remote_problem": ["hello"],
            "replies": [["No comment"]],
            "roster": [
                file("teams.csv", "login,name\nt5,Fifth\n"),
                file("teams.csv", "login,name,members\nt1,One,Ana\n"),
            ],
            "rules": [[{"verdict": "CE"}]],
            "samples": [["2"]],
            "shown": ["start", "end"],
            "submissions": [[1, 2]],
            "subtasks": [[{"name": "all", "points": 50, "tests": "*"}]],
            "tag": ["dp"],
            "tags": ["dp, graphs"],
            "task": ["sum", "add"],
            "team": ["t1", "t2"],
            "test": ["2"],
            "text": [ADD, f"{ADD}# again\n"],
            "title": ["Lunch", "Dinner"],
            "to": ["trees"],
            "tried": [1],
            "verdict": ["AC", "WA"],
        }

    def users(self, operation):
        logins = [
            (login, role)
            for role in sorted(operation.roles)
            for login in (LOGINS[role], *OTHERS.get(role, ()))
        ]
        return [User(login, login, role) for login, role in logins]

    def arguments(self, operation, optional=0.5):
        """With all that it needs, and that share of the others for which there are values."""
        given = {}
        for each in operation.parameters:
            needed, known = each.default is each.empty, each.name in IDS or each.name in self.choices
            if needed and not known:
                pytest.fail(f"Cannot call {operation.name}: give `{each.name}` some values in {__file__}")
            if needed or (known and self.chance.random() < optional):
                given[each.name] = self.chance.choice(
                    self.choices.get(each.name) or self._ids(IDS[each.name])
                )
        given |= {"answer": "7"} if "input" in given else {}
        if operation.name == "import_ghosts":
            given["file"] = [str(self.past)]
        given |= {"set_batch_score": {"score": 10}, "edit_batch_task": {"points": 50}}.get(operation.name, {})
        given |= {"wait": True} if operation.name == "grade_batch" else {}  # or a thread would race the test
        return given | ({"freeze_minutes": self.chance.choice([0, 299])} if operation.takes_more else {})

    def _ids(self, table):
        return [row.id for row in self.table.rows(f"SELECT id FROM {table} ORDER BY id")][-4:] or [1]
