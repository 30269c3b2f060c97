from pathlib import Path

import pytest

from mojlib.grading import problem
from mojlib.store.files import DamagedFile, Files


@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_bytes(b"")], ids=["gone", "empty"])
def test_a_damaged_file_is_named_and_storing_it_again_mends_it(tmp_path, damage):
    files = Files(tmp_path / "files")
    question, answer = files.path(files.put(b"21")), files.path(files.put(b"42"))
    test = problem.Test("1", question, answer)
    damage(answer)
    for use in (files.path, files.read, lambda digest: files.check_model(test)):
        with pytest.raises(DamagedFile, match=answer.name):
            use(answer.name)
    assert files.read(files.put(b"42")) == b"42"
    files.check_model(test)
