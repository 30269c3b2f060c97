import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PACKAGED = ("mojlib", "sandbox", "dashboards", "notebooks")


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="not a git checkout")
def test_the_wheel_holds_every_tracked_file_and_no_other(tmp_path):
    tracked = subprocess.check_output(["git", "ls-files", "-z"], cwd=ROOT, text=True).split("\0")[:-1]
    for name in tracked:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, tmp_path / name, follow_symlinks=False)
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation"],
        cwd=tmp_path,
        check=True,
        capture_output=True,
    )
    with zipfile.ZipFile(next(tmp_path.glob("dist/*.whl"))) as wheel:
        built = {name for name in wheel.namelist() if ".dist-info/" not in name}
    assert built == {
        name if name.startswith("mojlib/") else f"mojlib/{name}"
        for name in tracked
        if name.partition("/")[0] in PACKAGED and not (ROOT / name).is_symlink()
    }


def test_starting_up_loads_nothing_heavy():
    script = "import sys, mojlib, mojlib.cli; mojlib.connect, mojlib.Refused; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert loaded & {"duckdb", "jinja2", "numpy", "pandas", "pydantic", "rich", "tornado"} == set()
