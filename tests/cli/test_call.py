import json
import subprocess

import pytest
from click.testing import CliRunner

from mojlib import Refused
from mojlib.cli import app
from tests.daemon import MOJLIB
from tests.table import write_problem


@pytest.fixture
def call(table):
    table.contest.close()

    def run(*words):
        said = CliRunner().invoke(app, ["call", str(table.folder), *map(str, words)], catch_exceptions=False)
        assert said.exit_code == 0, said.output
        return said.stdout

    return run


def test_values_are_read_as_their_parameters_types(call, tmp_path):
    assert json.loads(call("add_account", "login=007", "name=[1, 2] = 3", "guest=yes")).keys() >= {"password"}
    assert (
        call("configure", "languages=c", "languages=cpp", "manual-verdict=false", "freeze_minutes=60") == ""
    )
    call("set_matrix", 'rules:=[{"verdict": "CE"}]')
    assert call("add-round", "name=2027", f"problems={write_problem(tmp_path)}", "minutes=90") == "2\n"

    [account] = [each for each in json.loads(call("accounts")) if each["guest"]]
    assert (account["login"], account["name"]) == ("007", "[1, 2] = 3")
    settings = json.loads(call("settings"))
    assert [settings[key] for key in ("languages", "manual_verdict", "freeze_minutes")] == [
        ["c", "cpp"],
        False,
        60,
    ]
    assert settings["matrix"][0]["verdict"] == "CE"


def test_it_lists_and_explains_what_the_catalogue_declares(call):
    assert "Make a live round longer" in call()
    assert "mojlib call DIR add_round name=… [problems=…] [minutes=…] [start=…] [warmup=false]" in call(
        "add_round", "--explain"
    )


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["promot"], "The nearest are: promote"),
        (["extend_round"], "minutes is missing"),
        (["extend_round", "10"], "Write: mojlib call DIR extend_round minutes=…"),
        (["extend_round", "minute=10"], "does not fit"),
        (["extend_round", "minutes=ten"], "Correct “minutes”"),
        (["set_matrix", "rules:=[{"], "Correct “rules”"),
    ],
)
def test_a_mistake_says_what_to_write(call, words, message):
    with pytest.raises(Refused, match=message):
        call(*words)


def test_passwords_go_to_a_private_file_that_is_never_overwritten(call, tmp_path):
    call("reset_passwords", "logins=t1,t2", "--out", out := tmp_path / "slips.json")
    with pytest.raises(Refused, match="Choose a new file"):
        call("reset_passwords", "logins=t3", "--out", out)
    assert [slip["login"] for slip in json.loads(out.read_text())] == ["t1", "t2"]
    assert out.stat().st_mode & 0o777 == 0o600


def test_a_refusal_is_one_line_and_a_failing_status(call, table):
    done = subprocess.run([MOJLIB, "call", table.folder, "promote"], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith("mojlib: The round cannot be closed yet. The round has not ended.")
