import subprocess

from tests.daemon import MOJLIB
from tests.disguises import disguised
from tests.similarity.programs import HEAP, RELAXING
from tests.three_days import configure, next_day

COPY = disguised(HEAP, "cpp", "renamed and reformatted")


def send(table, *runs):
    for team, text, verdict in runs:
        table.grade(table.submit(team, "A", "cpp", text), verdict)


def test_pairs_are_found_shown_side_by_side_and_followed_across_days(table):
    configure(table, manual_verdict=False)
    send(table, ("t1", HEAP, "AC"), ("t2", COPY, "AC"), ("t3", RELAXING, "AC"), ("j1.judge", HEAP, "AC"))
    assert "not been compared" in table.screen(table.admin, "admin", "tab=similarity")
    assert table.admin.compare_sources() == 1
    [pair] = table.admin.similar_sources().pairs
    assert (pair.problem, pair.share, pair.left.login, pair.right.login) == ("A", 1, "t1", "t2")
    assert table.screen(table.admin, "admin", "tab=source_pair&left=1&right=2").count('class="alike"') > 50
    assert (table.admin.identical_sources(), table.admin.recurring_pairs()) == ([], [])

    next_day(table, "Day 2")
    send(table, ("t2", RELAXING, "WA"), ("t1", RELAXING, "WA"))
    assert table.admin.similar_sources().runs_since == 2
    [same] = table.admin.identical_sources()
    assert [run.login for run in same.runs] == ["t2", "t1"]
    table.admin.compare_sources("Day 2")
    [recurring] = table.admin.recurring_pairs()
    assert (recurring.key, recurring.rounds) == ("t1/t2", 2)
    assert "Day 2 A" in table.screen(table.admin, "admin", "tab=similarity")


def test_the_folder_for_other_tools_has_one_source_of_each_team(table, tmp_path):
    configure(table, manual_verdict=False)
    send(table, ("t1", HEAP, "AC"), ("t1", RELAXING, "WA"), ("t2", RELAXING, "WA"), ("t2", COPY, "TLE"))
    table.contest.close()
    command = [MOJLIB, "similarity", table.folder, "--sources", out := tmp_path / "sources"]
    subprocess.run(command, check=True)
    assert {path.name: path.read_text() for path in out.glob("*/*.cpp")} == {"t1.cpp": HEAP, "t2.cpp": COPY}
    assert (
        (out / "A-cpp" / "info.csv")
        .read_text()
        .startswith("filename,full_name,created_at\nt1.cpp,Name of t1,20")
    )
    assert "exists" in subprocess.run(command, capture_output=True, text=True).stderr
