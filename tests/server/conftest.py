import pytest

from tests.daemon import Daemon
from tests.table import make_contest


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    """One daemon for a module whose tests leave each other alone."""
    with Daemon(make_contest(tmp_path_factory.mktemp("served") / "camp")) as daemon:
        yield daemon
    assert "Traceback" not in daemon.log.read_text()
