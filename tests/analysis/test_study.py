from xml.etree import ElementTree

import numpy as np
import pytest

import mojlib
from mojlib.analysis import analyse, charts, problem_summary, waiting_times
from mojlib.analysis.style import INK, drawing
from tests.analysis.simulation import simulate, store


def study_of(table):
    return analyse(mojlib.load(table.chief).round())


def tally(estimate):
    return estimate.count - estimate.misses, estimate.count


def test_each_judges_figures_and_that_the_live_table_agrees(table):
    for seconds in (10, 20, 90):
        table.j1.claim(run := table.run("WA"))
        table.wait(seconds)
        table.j1.vote(run, "WA")
        table.vote(run, j2="WA")
    table.vote(ruled := table.run("WA"), j1="PE", j2="WA")
    table.chief.decide(ruled, "WA")
    table.vote(table.run("AC"), j1="WA", j3="AC")
    table.vote(lone := table.run("AC"), j1="AC")
    table.j2.claim(lone)
    table.j2.give_up(lone)
    table.j3.claim(lone)
    table.wait(301)

    study = study_of(table)
    judges = study.judges
    j1 = judges.loc["j1.judge"]
    assert (j1.votes, j1.agreements, j1.conflicts) == (6, 3, 2)
    assert (j1.mean_seconds, j1.median_seconds, j1.p90_seconds) == pytest.approx((20, 5, 55))
    assert [tally(each) for each in (j1.with_colleagues, j1.with_machine, j1.with_final)] == [
        (3, 5),
        (4, 6),
        (3, 4),
    ]
    assert (judges["give_ups"].tolist(), judges["expiries"].tolist()) == ([0, 0, 1, 0], [0, 0, 0, 1])
    assert (tally(study.table.raw), tally(study.departed.raw)) == ((3, 5), (0, 2))

    live = table.chief.judge_table()
    assert [row.judge for row in live] == judges.index.tolist()
    for row in live:
        ours = judges.loc[row.judge]
        assert (row.votes, row.agreements, row.conflicts) == (ours.votes, ours.agreements, ours.conflicts)
        assert row.mean_seconds == (pytest.approx(ours.mean_seconds) if row.votes else None)
    assert study.cases("expiries", judge="j3.judge")["submission"].tolist() == [lone]
    assert study.cases("with_final", judge="j1.judge")["submission"].iloc[0] == ruled


def test_nobody_is_their_own_evidence(table):
    for ruling in ("PE", "WA"):
        table.vote(run := table.run("WA"), chief="PE", j1="WA")
        table.chief.decide(run, ruling)
    table.chief.set_quorum(1)
    table.vote(table.run("WA"), j2="AC")
    table.vote(corrected := table.run("WA"), j3="AC")
    table.chief.correct(corrected, "WA", "appeal")
    assert study_of(table).judges["with_final"].map(tally).to_dict() == {
        "chief.cjudge": (0, 1),
        "j1.judge": (1, 2),
        "j2.judge": (0, 0),
        "j3.judge": (0, 1),
    }


def test_a_finding_names_the_confusion_and_opens_its_cases(table):
    runs = [table.run("PE", problem="B", language="cpp") for _ in range(4)]
    for run in runs:
        table.vote(run, j1="WA", j2="PE")
        table.chief.decide(run, "WA")
    table.vote(table.run("TLE"), j2="RE", j1="TLE")
    study = study_of(table)
    findings = {each.text: each.cases for each in study.findings}
    pair = "j1.judge and j2.judge differ mostly on PE against WA in problem B: 4 of their 5 conflicts."
    overturned = "People overturned 4 of 4 machine verdicts, most often PE to WA (4)."
    for text in (pair, overturned):
        assert study.cases(**findings[text])["submission"].tolist() == runs[::-1]
    assert study.by_language.to_dict("index") == {
        "cpp": {"PE/WA": 4, "RE/TLE": 0},
        "python": {"PE/WA": 0, "RE/TLE": 1},
    }


def test_every_cell_has_as_many_cases_as_it_counts(table):
    store(table.contest, simulate(np.random.default_rng(1), 300, [0.2, 0.05, 0.05]), table.now)
    study = study_of(table)
    for judge, row in study.judges.iterrows():
        counts = {"": row.votes, "agreements": row.agreements, "conflicts": row.conflicts}
        counts |= {kind: row[kind].count for kind in ("with_colleagues", "with_machine", "with_final")}
        assert {kind: len(study.cases(kind, judge=judge)) for kind in counts} == counts
    for pair in study.pairs.itertuples():
        found = study.cases(judge=pair.other, other=pair.judge)
        assert (len(found), found["differs"].sum()) == (pair.items, pair.raw.misses)
        assert len(study.cases("conflicts", judge=pair.judge, other=pair.other)) == pair.raw.misses
    for (problem, confused), count in study.by_problem.stack().items():
        assert len(study.cases(problem_id=problem, confused=confused)) == count
    for (machine, final), count in study.overturns.stack().items():
        assert len(study.cases(machine=machine, final=final)) == count
    assert study.periods["votes"].sum() == 600
    for period in study.periods.itertuples():
        assert len(study.cases("with_colleagues", start=period.start, end=period.end)) == period.raw.count
    assert len(study.cases("departed")) == study.departed.raw.count
    assert [each.text.split()[0] for each in study.findings if each.tone == "bad"] == ["j1.judge"]


def test_a_table_that_tires_is_noticed(table):
    chance = np.random.default_rng(2)
    votes = simulate(chance, 300, [0.01] * 3)
    votes[300:] = simulate(chance, 300, [0.15] * 3)[300:]
    store(table.contest, votes, table.now)
    assert any(each.text.startswith("Conflicts rose") for each in study_of(table).findings)


def test_the_day_counts_only_teams_on_time(table):
    table.run("WA", team="j1.judge")
    table.wait(120)
    run = table.run("AC")
    table.run("WA", team="t2")
    table.wait(30)
    table.vote(run, j1="AC", j2="AC")
    table.admin.end_round()
    table.wait(5)
    table.run("AC", team="t3")
    day = mojlib.load(table.chief).round()
    summary = problem_summary(day)
    assert summary.loc["A", ["runs", "tried", "solved", "first_minute"]].tolist() == [2, 2, 1, 2]
    assert summary.loc["B", "runs"] == 0
    assert waiting_times(day)["median"].tolist() == [0, 30, 30]
    assert "Pending" in charts.verdict_chart(day).svg


def test_users_text_stays_text_in_a_figure():
    name = '$\\bad{$ <script>"&\x07 张三'
    with drawing(name) as chart:
        chart.axes.barh([name], [1])
    svg = ElementTree.fromstring(chart.svg)
    texts = [each.text for each in svg.iter("{http://www.w3.org/2000/svg}text")]
    assert texts.count(name.replace("\x07", "")) == 2
    assert "currentColor" in chart.svg
    assert INK not in chart.svg
