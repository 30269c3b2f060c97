import shutil

import pytest

from tests.table import Table
from tests.three_days import hold_camp


@pytest.fixture(scope="session")
def held_camp(new_contest, tmp_path_factory):
    table = Table(shutil.copytree(new_contest, tmp_path_factory.mktemp("held") / "camp"))
    hold_camp(table)
    table.contest.close()
    return table.folder


@pytest.fixture
def camp(held_camp, tmp_path):
    """Rounds 2, 3 and 4 are the three days."""
    table = Table(shutil.copytree(held_camp, tmp_path / "camp"))
    table.wait(86_400)
    yield table
    table.contest.close()
