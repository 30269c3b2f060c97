"""What stock Voilà would allow, and ours must not."""

import json
import os
import re
import signal
from pathlib import Path

import pytest
from websockets.exceptions import InvalidStatus

from tests.daemon import eventually, kernel_process, process_of
from tests.server.panels import OpenPanel, kernel_of, send
from tests.server.web import JSON, Visitor


def open_panel(visitor, path="/contest/judge/"):
    return kernel_of(visitor.get(path).text)


@pytest.fixture(scope="module")
def chief(served):
    """With a panel that stays open."""
    chief = Visitor(served, "chief.cjudge")
    chief.kernel = open_panel(chief, "/contest/chief/")
    with chief.socket(f"/panel/api/kernels/{chief.kernel}/channels", max_queue=None) as chief.channel:
        yield chief


@pytest.mark.parametrize("login", ["", "t1", "j1.judge", "admin.admin"])
def test_nobody_else_can_reach_a_kernel(served, chief, login):
    other, kernel = Visitor(served, login), f"/panel/api/kernels/{chief.kernel}"
    other.headers |= {"X-Login": "chief.cjudge", "X-Session": "guess"}
    assert other.get(kernel).status in (401, 403)
    assert other.ask("DELETE", kernel).status in (401, 403, 405)
    assert other.ask("POST", f"/panel/voila/api/shutdown/{chief.kernel}", "").status in (401, 403)
    with pytest.raises(InvalidStatus):
        other.socket(f"{kernel}/channels")
    assert chief.get(kernel).status == 200


@pytest.mark.parametrize(
    "path",
    [
        *("/panel/render/chief", "/panel/voila/render/chief.ipynb", "/panel/voila/../render/chief"),
        *("/panel/voila/static/../../render/chief", "/panel/voila/files/chief.ipynb", "/panel/voila/tree"),
        *("/panel/voila/api/contents", "/panel/api/kernels", "/panel/api/kernels/", "/panel/api/sessions"),
        *(
            "/panel/voila/query/0-0-0-0-0",
            "/panel/voila/execution/0-0-0-0-0",
            "/panel/voila/static/../../../pyvenv.cfg",
        ),
    ],
)
def test_only_what_a_panel_needs_is_mounted(served, path):
    judge = Visitor(served, "j1.judge")
    assert judge.get(path).status in (403, 404)
    assert judge.ask("POST", path, "{}", JSON).status in (403, 404, 405)


def test_a_kernel_runs_no_code_from_the_browser(chief, tmp_path):
    proof = tmp_path / "ran"
    send(chief.channel, "execute_request", code=f"open({str(proof)!r}, 'w')", silent=False)
    send(chief.channel, "comm_info_request")
    while (kind := json.loads(chief.channel.recv(60))["header"]["msg_type"]) != "comm_info_reply":
        assert kind != "execute_reply"
    assert not proof.exists()


def test_a_kernel_holds_no_cookie_and_none_of_the_daemons_environment(served, chief):
    environment = Path(f"/proc/{kernel_process(served, chief.kernel)}/environ").read_text()
    ticket = (served.folder / "run" / f"ticket-{chief.kernel}.json").read_text()
    assert chief.headers["Cookie"].partition("=")[2] not in environment + ticket
    assert "PYTEST" not in environment


def test_the_template_and_theme_cannot_be_overridden_and_no_other_host_is_named(served):
    judge = Visitor(served, "j2.judge")
    page = judge.get("/contest/judge/?template=reveal&theme=dark&voila-template=classic").text
    assert '"jupyterLabTheme": "light"' in page
    assert 'id="console"' in page
    assert not re.search(r'(src|href)="(https?:)?//', page + judge.get("/panel/voila/nothing").text)


def test_kernels_are_capped_and_those_left_behind_are_ended(served):
    judge = Visitor(served, "j3.judge")
    kernels = [open_panel(judge) for _ in range(9)]
    assert not kernel_process(served, kernels[0])
    assert judge.ask("POST", f"/panel/voila/api/shutdown/{kernels[1]}", "").status == 204
    assert not kernel_process(served, kernels[1])
    with judge.socket(f"/panel/api/kernels/{kernels[2]}/channels") as channel:
        send(channel, "comm_info_request")
        channel.recv(60)
        assert kernel_process(served, kernels[2])
    eventually(lambda: not kernel_process(served, kernels[2]), 90)


@pytest.mark.parametrize("process", ["mojlib.server.gateway", "mojlib.dashboards.kernel"])
def test_the_gateway_and_the_fork_server_are_restarted(daemon, process):
    os.kill(eventually(lambda: process_of(daemon, process)), signal.SIGKILL)
    judge = Visitor(daemon, "j1.judge")
    assert eventually(lambda: "kernelId" in judge.get("/contest/judge/").text)


def test_kernels_are_forked_from_one_thread_that_has_done_the_imports(served, chief):
    status = Path(f"/proc/{kernel_process(served, chief.kernel)}/status").read_text()
    server = Path("/proc", re.search(r"PPid:\s*(\d+)", status)[1])
    eventually(lambda: "_backend_agg" in (server / "maps").read_text())
    assert len(list((server / "task").iterdir())) == 1
    kernel = kernel_process(served, open_panel(Visitor(served, "j1.judge")))
    assert "pandas" in Path(f"/proc/{kernel}/maps").read_text()


def test_a_judge_is_present_only_once_a_browser_has_joined_the_panel(daemon):
    def present():
        return [account.login for account in admin.accounts() if account.present]

    admin = daemon.connect("admin.admin")
    open_panel(Visitor(daemon, "j1.judge"))
    with OpenPanel(daemon, "j2.judge", "judge"):
        assert eventually(present) == ["j2.judge"]
