import json
import re

import pytest

import mojlib
from mojlib.grading.job import Difference
from mojlib.grading.job import TestResult as Ran
from mojlib.rules.verdicts import Verdict
from tests.table import refusal_of


def known(table, verdict, **fields):
    table.vote(run := table.run(verdict, **fields), j1=verdict, j2=verdict)
    return run


def test_a_drill_shows_who_reads_differently_and_touches_nothing_else(table):
    runs = {verdict: known(table, verdict) for verdict in ("AC", "WA", "PE")}

    def contest():
        views = (table.t1.submissions, table.public.board, table.chief.judge_table, table.j1.statistics)
        return [view() for view in views], len(mojlib.load(table.chief).votes)

    before = contest()
    cases = [
        {"submission": runs["AC"], "mode": "shown"},
        {"submission": runs["WA"], "mode": "wrong", "shown": "TLE"},
        {"submission": runs["PE"]},
    ]
    drill = table.chief.send_drill("Morning", cases)
    assert re.search(r'id="tab-drills".*?badge bad">3<', table.screen(table.j3, "judge"), re.S)
    assert table.chief.my_drills() == []
    for case in table.j1.my_drills():
        reference = table.j1.drill_case(case.id).reference
        table.j1.answer_drill(case.id, {"AC": "AC", "TLE": "WA", None: "PE"}[reference])
        table.j2.answer_drill(case.id, reference or "PE")
    assert refusal_of(table.j1.answer_drill, case.id, "AC") == "already_voted"
    assert {each.expected for each in table.j1.my_drills()} == {None}

    [result] = table.chief.drill_results()
    assert result.judges == ["j1.judge", "j2.judge", "j3.judge"]
    [wrong] = [each for each in result.cases if each.mode == "wrong"]
    assert (wrong.expected, wrong.answers) == ("WA", {"j1.judge": "WA", "j2.judge": "TLE"})
    assert table.screen(table.chief, "chief", "tab=drill_desk").count("✗") == 1

    table.chief.close_drill(drill)
    assert refusal_of(table.j3.answer_drill, case.id, "AC") == "drill_closed"
    assert {each.expected for each in table.j3.my_drills()} == set(runs)
    assert contest() == before
    findings = [each.text for each in mojlib.analysis.analyse(mojlib.load(table.chief)).findings]
    assert "In blind drills the judges all agreed on 1 of 2 cases." in findings
    assert "j2.judge followed a wrong reference in 1 of 1 drill case." in findings


@pytest.mark.parametrize("mode", [{"mode": "hidden"}, {"mode": "wrong", "shown": "CE"}])
def test_only_the_evidence_differs_between_cases_with_different_true_verdicts(table, mode):
    excerpt = Difference(b"20 22\n", b"42\n", b"42\n")
    runs = []
    for verdict in map(Verdict, ("AC", "WA", "PE", "TLE", "MLE", "OLE")):
        tests = (Ran("sample1", Verdict.AC, 0.0, 3.0), Ran("2", verdict, 0.01, 3.0, f"It is {verdict}"))
        run = table.submit(text="print(42)\n" + "\n" * len(runs))
        table.grade(run, verdict, tests=tests, difference=None if verdict is Verdict.AC else excerpt)
        table.chief.decide(run, verdict)
        runs.append(run)
    table.chief.send_drill("Blind", [{"submission": run} | mode for run in runs])
    ids = [case.id for case in table.j1.my_drills()]
    payloads = [table.j1.drill_case(case) for case in ids]
    assert len({json.dumps(each | {"id": 0, "source": each.source.strip()}) for each in payloads}) == 1
    assert payloads[0].test.excerpt.input == "20 22\n"
    assert "Name of t1" not in table.screen(table.j1, "judge", f"tab=drills&id={ids[0]}")


def test_a_bad_case_is_named_and_nothing_is_sent(table):
    good, pending = known(table, "WA"), table.run("AC")
    for bad in (
        {"submission": pending},
        {"submission": good},
        {"submission": known(table, "PE"), "mode": "wrong", "shown": "PE"},
        {"submission": known(table, "RE"), "mode": "hidden", "shown": "AC"},
    ):
        assert refusal_of(table.chief.send_drill, "Bad", [{"submission": good}, bad]) == "bad_drill"
    assert refusal_of(table.chief.send_drill, "Bad", [{"submission": 999}]) == "unknown_submission"
    assert refusal_of(table.j1.drill_case, 1) == refusal_of(table.chief.close_drill, 1) == "unknown_drill"
    assert table.chief.drill_results() == []


def test_suggestions_prefer_contested_runs_and_follow_new_releases(table):
    assert table.chief.suggested_drill() == []
    table.vote(contested := table.run("WA"), j1="WA", j2="PE")
    table.chief.decide(contested, "WA")
    plain, other = known(table, "WA"), known(table, "CE")
    suggested = table.chief.suggested_drill()
    assert [each.submission for each in suggested] == [contested, other, plain]
    table.chief.send_drill("Suggested", suggested)
    assert table.chief.suggested_drill() == []
    for case in table.j1.my_drills():
        assert "Go by the evidence" in table.screen(table.j1, "judge", f"tab=drills&id={case.id}")


def test_a_correction_changes_a_drills_right_answer(table):
    run = known(table, "WA")
    table.chief.close_drill(
        table.chief.send_drill("Morning", [{"submission": run, "mode": "wrong", "shown": "PE"}])
    )
    assert [each.expected for each in table.j1.my_drills()] == ["WA"]
    table.chief.correct(run, "PE", "Only the blanks differ")
    assert [each.expected for each in table.j1.my_drills()] == ["PE"]
    assert [each.mode for each in table.chief.drill_results()[0].cases] == ["shown"]
