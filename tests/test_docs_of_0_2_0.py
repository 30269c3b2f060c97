"""Programs that follow the manual of 0.2.0 keep working. Its examples stand here as it had them."""

import inspect
import json
import pkgutil
import shutil
import tomllib
from pathlib import Path
from urllib.request import Request, urlopen

import numpy as np
import pytest

import mojlib
from mojlib.cli import app
from mojlib.remote.judges import RemoteJudge, save_judges
from tests.analysis.simulation import simulate, store
from tests.batch.folders import data, source, write
from tests.daemon import eventually
from tests.table import ADD, PASSWORD, write_problem

NAMES = tomllib.loads(Path(__file__).with_name("names_of_0_2_0.toml").read_text())
CPP = '#include <cstdio>\nint main() { int a, b; scanf("%d %d", &a, &b); printf("%d\\n", a + b); }\n'


@pytest.fixture(autouse=True)
def in_a_folder_with_a_source(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.cpp").write_text(CPP)


def test_the_names_that_it_shows(table):
    for name, parameters in NAMES["operations"].items():
        now = list(inspect.signature(getattr(table.admin, name)).parameters)
        assert now[: len(parameters.split())] == parameters.split(), name
    assert set(NAMES["settings"].split()) <= table.admin.settings().keys()
    for name in NAMES["python"].split():
        assert pkgutil.resolve_name(name)
    for words, options in NAMES["commands"].items():
        command = app
        for word in words.split():
            command = command.get_command(None, word)
        offered = {option for each in command.params for option in (*each.opts, *each.secondary_opts)}
        assert set(options.split()) <= offered, words


def test_scripting(daemon):
    write_problem(Path("packages/day1"))
    me = mojlib.connect(daemon.url, "j1.judge", PASSWORD)
    admin = mojlib.attach(daemon.folder)

    run = me.submit("A", "a.cpp")
    [mine] = me.submissions()
    assert (mine.id, mine.problem, mine.verdict) == (run, "A", None)
    assert mine.status

    eventually(me.queue)
    for item in me.queue():
        if item.claimable:
            me.claim(item.id)
            me.vote(item.id, "WA")
    assert item.machine == "AC"

    def post(name, body, **headers):
        headers["Content-Type"] = "application/json"
        with urlopen(Request(f"{daemon.url}/api/{name}", json.dumps(body).encode(), headers)) as response:
            return json.load(response)

    token = post("log_in", {"login": "j2.judge", "password": PASSWORD})
    post("claim", {"submission": run}, Authorization=f"Bearer {token}")
    post("vote", {"submission": run, "verdict": "AC"}, Authorization=f"Bearer {token}")
    assert "judge" in post("operations", {})["claim"]["roles"]

    admin.decide(admin.conflicts()[0].id, "AC", reason="The answer file is wrong")
    admin.set_quorum(3)
    admin.add_round("Day 1", problems=["packages/day1"], minutes=300)
    for board in me.watch("board"):
        assert board.rows[0].name == "Name of t1"
        break
    admin.end_round()
    admin.promote()
    assert me.overview().round.name == "Day 1"


def test_clarifications(table):
    team, chief = table.t1, table.chief
    question = team.ask("Can n be 0?", problem="A")
    chief.reserve_question(question)
    chief.answer_question(question, "It is at least 1.", canned="No.", public=True)
    chief.edit_answer(question, "It is at least 2.")
    chief.post_news("Problem C", "The second sample has been corrected.")
    assert team.clarifications()[0].answer == "It is at least 2."
    assert team.news()[0].unread
    team.mark_read()
    assert not team.news()[0].unread
    assert len(chief.clarifications(round=1)) == 1


def test_documents(table):
    pytest.importorskip("typst")
    me = table.chief
    for kind in ("info_sheet", "booklet", "time_limits"):
        edition = me.generate_document(kind, language="pt_BR")
        Path(f"{kind}.pdf").write_bytes(me.document_file(edition))
        me.publish_document(kind)
        assert Path(f"{kind}.pdf").read_bytes().startswith(b"%PDF")


def test_review_by_risk_rejudging_and_drills(table):
    me = chief = table.chief
    runs = [table.run("WA"), table.run("WA", team="t2")]
    for run in runs:
        chief.decide(run, "WA")

    rules = [{"verdict": "AC"}, {"verdict": "CE"}]
    policy = {"rules": rules, "first_solves": True, "near_limit_percent": 20, "sample_percent": 10}
    assert chief.replay_review_policy(**policy).rounds[0].runs == 2
    chief.set_review_policy(**policy)

    chief.send_drill(
        "Morning", [{"submission": runs[0], "mode": "wrong", "shown": "AC"}, {"submission": runs[1]}]
    )
    assert len(chief.drill_results()[0].cases) == 2

    me.hold_problem("A")
    table.admin.edit_problem("A", cpu_seconds=7)
    rejudge = me.rejudge(problem="A", stale=True, reason="Test 7 had a wrong answer")
    for run in runs:
        table.grade(run, "AC")
    preview = me.rejudge_preview(rejudge)
    assert (preview.graded, preview.runs, len(preview.changes), len(preview.ranks)) == (2, 2, 2, 3)
    assert me.apply_rejudge(rejudge, lift_holds=True) == 2


def test_the_camp(table):
    me = table.admin
    me.edit_round(name="Day 1")
    me.end_round()
    me.close_round()
    me.open_practice("Day 1")
    run = table.t1.practise("Day 1", "A", "a.cpp")
    table.grade(run, "WA")
    assert "WA" in [test.verdict for test in table.t1.practice_feedback(run).log.tests]
    me.set_camp_formula(measure="relative", best=7, upsolving=0.3, weights=[{"round": 1, "weight": 2}])
    assert me.camp_standings().rounds[0].weight == 2


def test_remote_judges(table):
    judge = RemoteJudge(
        name="uni", kind="clics", url="http://127.0.0.1:1", contest="3", login="robot", secret="x"
    )
    save_judges(table.folder, {"uni": judge})  # with no daemon, nothing is sent there
    Path("hello.pdf").write_bytes(b"%PDF-1.4")
    me = table.admin
    me.add_remote_problem("uni", "H", "Hello World", statement="hello.pdf", cpu_seconds=2)
    me.move_remote_problem("C", "uni", "G")
    assert me.remote_problems()[0].remote_problem == "G"


def test_analysis(table):
    from mojlib.analysis import analyse, charts

    table.admin.edit_round(name="Day 1")
    store(table.contest, simulate(np.random.default_rng(4), 100, [0.2, 0.03, 0.03, 0.03]), table.now)
    table.contest.close()

    camp = mojlib.load("camp")
    study = analyse(camp.round("Day 1"))
    assert study.findings
    assert len(camp.round().votes) == len(camp.latest().votes) == len(camp.official().votes) > 0
    assert len(study.cases(confused="PE/WA", language="cpp")) < len(camp.reviews)
    charts.kappa_chart(study).save("kappa.png")
    assert Path("kappa.png").stat().st_size
    assert 0 < mojlib.analysis.krippendorff_alpha(camp.votes) < 1
    assert 0 < mojlib.analysis.cohen_kappa(camp.votes, "j1.judge", "j2.judge") < 1


def test_grading_packages_and_organising(table):
    from mojlib.formats import read_problem
    from mojlib.grading.grader import Grader
    from mojlib.grading.job import Job
    from mojlib.grading.verify import verify

    package = write(write_problem(Path("problems"), "twice"), {"submissions/accepted/add.py": ADD})
    shutil.copy("a.cpp", "good.cpp")
    job = Job(read_problem(Path("problems/twice")), "cpp", "good.cpp", Path("good.cpp").read_bytes())
    with Grader(workers=2) as grader:
        assert grader.submit(job).result().verdict == "AC"
        report = verify(read_problem(package), grader)
    assert report.ok
    assert report.times.proposed

    table.contest.close()
    me = mojlib.attach("camp")
    day = me.add_round("Day 1", problems=["problems/twice"], minutes=300)
    assert me.verify_problems(round=day) == {"A": True}


def test_batch():
    folder = write(Path("exam"), data() | source(reads="", writes=""))
    plan = mojlib.check_folder(folder)
    assert (len(plan.columns), len(plan.players)) == (1, 1)
    assert all(finding.level != "error" for finding in plan.findings)
    results = mojlib.grade_folder(folder, day=1, stdio=True)
    assert (len(results.scores()), len(results.explanations()), len(results.tests())) == (1, 0, 2)
    results.save("report.html")
    results.save_sheets("sheets")
    assert Path("report.html").stat().st_size
    assert any(Path("sheets").iterdir())


def test_sandbox():
    from mojlib.sandbox.box import Box
    from mojlib.sandbox.runs import Command, Quota
    from mojlib.sandbox.view import View

    with Box(View()) as box:
        quota = Quota(cpu_seconds=1, wall_seconds=3, memory_mib=64, output_mib=8)
        report = box.run(Command(("/usr/bin/sort",), quota), stdin=b"b\na\n")
    assert (report.stdout, report.exit_code, report.stopped) == (b"a\nb\n", 0, None)
    assert report.cpu_seconds < 1
    assert report.memory_mib < 64
