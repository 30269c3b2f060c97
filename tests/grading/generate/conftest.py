import pytest


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    """So that a first build is a first build."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
