import inspect
import re
import subprocess
import sys

import pytest

from mojlib.contest.engine.operations import OPERATIONS
from tests.contest.permissions import ALLOWED, LOGINS
from tests.declared import differences
from tests.generated import client, rows
from tests.table import refusal_of

SCRIPT = """\
from pathlib import Path
import mojlib

me = mojlib.connect("http://localhost:8000", "ana.judge", "password")
run: int = me.submit("A", Path("a.cpp"))
me.add_round("Day 1", problems=["packages/day1"], minutes=300)
me.open_practice(3)
me.send_drill("Morning", me.suggested_drill())
me.configure(manual_verdict=True, scoring="points")
for item in me.queue():
    me.vote(item.id, item.machine or "WA")
me.board().df.head(), me.board().rows.df.head(), me.queue()[:3].df.head()
print(next(me.watch("board", public=True)).rows[0].cells["A"].minute)
me.vote(7, verdikt="WA")  # call-arg
me.vote("WA", "WA")  # arg-type
me.vot(7, "WA")  # attr-defined
me.configure(manual_verdikt=True)  # call-arg
me.configure(scoring="golf")  # arg-type
me.queue()[0].claimabel  # attr-defined
me.board().rows[0].name + 1  # operator
me.evidence(7).log.tests  # union-attr
next(me.watch("board")).row  # attr-defined
"""
FILES = rows.FILES | client.FILES
NOT_OURS = {"clics", "clics_contests", "openapi"}  # other standards define these


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_what_is_generated_is_current(path):
    assert path.read_text("utf-8") == FILES[path](), "run python -m tests.generated"


def test_every_result_is_declared_under_a_name_of_its_own():
    results = {each["operationId"]: client.result_of(each) for each in client.operations()}
    assert {name for name, result in results.items() if re.search(r"\b(Record|Any)\b", result)} == NOT_OURS
    assert [name for name in client.structs("responses") if "__" in name] == []


def test_a_result_that_differs_from_its_declaration_is_noticed():
    assert differences("claim", b'{"id": 1, "expires_at": 2.5}') == set()
    found = differences("claim", b'{"id": "1", "judge": "ana"}')
    assert {each.partition(":")[0] for each in found} == {"claim.id", "claim.expires_at", "claim.judge"}


def test_mypy_finds_the_mistakes_in_a_script_and_no_others(tmp_path):
    (script := tmp_path / "script.py").write_text(SCRIPT)
    command = [sys.executable, "-m", "mypy", script]
    said = subprocess.run(command, capture_output=True, text=True, cwd=client.ROOT).stdout
    found = {(int(line), code) for line, code in re.findall(r"script.py:(\d+): error: .*\[([\w-]+)\]", said)}
    lines = enumerate(SCRIPT.splitlines(), 1)
    assert found == {(number, line.split("# ")[1]) for number, line in lines if "# " in line}, said


def test_signatures_have_types_and_configure_names_the_settings(table):
    assert str(inspect.signature(table.j1.vote)) == "(submission: int, verdict: str) -> None"
    parameters = inspect.signature(table.admin.configure).parameters
    assert parameters.keys() == table.admin.settings().keys() - {"options", "matrix"}
    assert parameters["quorum"].annotation is int
    assert refusal_of(table.admin.configure, quorom=1) == "bad_argument"


def test_dir_lists_what_the_role_may_do(table):
    for role, login in LOGINS.items():
        assert set(dir(table.as_(login))) == {"watch"} | {name for name in ALLOWED if role in ALLOWED[name]}
    assert refusal_of(table.t1.queue) == "forbidden"


def test_the_http_schema_has_every_operation_with_its_limits(table):
    document = table.public.openapi()
    assert document.paths.keys() == {f"/api/{name}" for name in OPERATIONS}
    vote = client.arguments_of(document.paths["/api/vote"].post)
    assert (vote.required, vote.properties.verdict.maxLength) == (["submission", "verdict"], 200)
    run = document.components.schemas.ShownRun
    assert ("verdict" in run.required, "login" in run.required) == (True, False)


def test_the_client_imports_nothing_heavy():
    heavy = "{'pandas', 'pydantic', 'duckdb', 'mojlib.contest'} & sys.modules.keys()"
    code = f"import sys, mojlib, mojlib.client.api; mojlib.connect; print({heavy})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
