import shutil

import pytest
from hypothesis import HealthCheck, settings

from tests.browsing import Room, chromium
from tests.daemon import Daemon
from tests.declared import check_results
from tests.store.memory import audit_memory
from tests.table import Table, make_contest

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def new_contest(tmp_path_factory):
    """Copy it; do not open it."""
    return make_contest(tmp_path_factory.mktemp("template") / "camp")


@pytest.fixture
def table(new_contest, tmp_path, monkeypatch):
    undeclared = check_results(monkeypatch)
    table = Table(shutil.copytree(new_contest, tmp_path / "camp"))
    yield table
    try:
        audit_memory(table.contest.database)
    finally:
        table.contest.close()
    assert not undeclared, "a result differs from its declaration"


@pytest.fixture
def daemon(tmp_path):
    with Daemon(make_contest(tmp_path / "served")) as daemon:
        yield daemon
    assert "Traceback" not in daemon.log.read_text()


@pytest.fixture
def room():
    with chromium() as browser:
        room = Room(browser)
        yield room
        room.close()
    assert room.faults == []
