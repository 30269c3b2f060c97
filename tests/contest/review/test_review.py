"""The review rules, one by one, on the real database."""

import json

import pytest

from mojlib.contest.review import settling
from tests.table import refusal_of


def verdict_of(table, submission):
    return table.t1.submission(submission).verdict


def test_with_manual_verdicts_off_the_machine_decides(table):
    table.admin.configure(manual_verdict=False)
    assert verdict_of(table, table.run("WA")) == "WA"
    assert table.j1.queue() == []


def test_two_equal_votes_release(table):
    run = table.run("WA")
    assert table.j1.counters() == {
        "not_evaluated": 1,
        "being_evaluated": 0,
        "awaiting_vote": 0,
        "conflict": 0,
    }
    table.j1.claim(run)
    assert [(item.status, item.holders) for item in table.j2.queue()] == [("being_evaluated", ["j1.judge"])]
    table.j1.vote(run, "TLE")
    [item] = table.j2.queue()
    assert (item.status, item.votes, item.machine) == ("awaiting_vote", 1, "WA")
    assert "TLE" not in json.dumps([item, table.j2.evidence(run), table.j2.submissions()])
    assert table.t1.submission(run).status == "Pending"
    table.vote(run, j2="time limit exceeded")
    assert (verdict_of(table, run), table.j1.queue()) == ("TLE", [])


def test_claims_are_limited(table, monkeypatch):
    monkeypatch.setattr(settling, "CASES_AT_A_TIME", 1)
    first, second = table.run(), table.run()
    table.j1.claim(first)
    assert refusal_of(table.j1.claim, second) == "already_claiming"
    table.j2.claim(first)
    assert refusal_of(table.j3.claim, first) == "no_place"
    table.j1.vote(first, "AC")
    assert refusal_of(table.j3.claim, first) == "no_place"  # one vote is needed, and j2 is on it
    assert refusal_of(table.j1.claim, first) == "already_voted"
    assert refusal_of(table.j1.vote, first, "WA") == "already_voted"
    assert refusal_of(table.j3.vote, first, "AC") == "no_claim"
    table.j2.give_up(first)
    assert table.j3.claim_next().id == first
    assert table.j1.claim_next().id == second


def test_a_claim_lasts_five_minutes_and_survives_a_restart(table):
    run = table.run()
    table.j1.claim(run)
    table.j1.extend(run)
    table.restart()
    table.wait(599)
    assert table.j1.my_claim().ending is None
    table.wait(1)
    assert (table.j1.my_claim().ending, table.j2.queue()[0].holders) == ("expired", [])
    assert refusal_of(table.j1.extend, run) == "no_claim"


@pytest.mark.parametrize(
    ("late_seconds", "taken", "refusal"), [(5, False, None), (5, True, "no_place"), (61, False, "no_claim")]
)
def test_a_vote_just_after_expiry_counts_if_the_place_is_free(table, late_seconds, taken, refusal):
    table.chief.set_quorum(1)
    table.j1.claim(run := table.run())
    table.wait(300 + late_seconds)
    if taken:
        table.j2.claim(run)
    if refusal:
        assert refusal_of(table.j1.vote, run, "AC") == refusal
    else:
        table.j1.vote(run, "AC")
    assert verdict_of(table, run) == (None if refusal else "AC")


def test_a_conflict_ends_claims_and_outlasts_every_change_of_policy(table):
    table.chief.set_quorum(3)
    run = table.run("PE")
    table.vote(run, j1="PE")
    table.j3.claim(run)
    table.vote(run, j2="WA")
    assert table.j3.my_claim().ending == "conflict"
    assert refusal_of(table.j3.claim, run) == "for_chief"
    table.chief.set_quorum(1)
    table.chief.set_matrix([{}])
    table.admin.configure(manual_verdict=False)
    assert [[vote.verdict for vote in item.ballots] for item in table.chief.conflicts()] == [["PE", "WA"]]
    table.chief.decide(run, "WA", reason="two blanks")
    assert (verdict_of(table, run), table.chief.conflicts()) == ("WA", [])
    assert table.rows("SELECT how, chief, reason FROM releases") == [
        {"how": "ruling", "chief": "chief.cjudge", "reason": "two blanks"}
    ]


def test_each_conflict_has_an_alarm_key_of_its_own(table):
    first, second = table.run(), table.run()
    table.vote(first, j1="AC", j2="WA")
    [before] = table.chief.alarms()
    table.chief.decide(first, "AC")
    table.vote(second, j1="AC", j2="WA")
    [after] = table.chief.alarms()
    assert before.key != after.key


def test_lowering_n_releases_once_and_frees_spare_claims(table):
    voted, claimed = table.run(), table.run()
    table.vote(voted, j1="WA")
    table.j2.claim(claimed)
    table.j3.claim(claimed)
    table.chief.set_quorum(1)
    table.chief.set_quorum(1)
    assert table.rows("SELECT submission_id, verdict FROM releases") == [
        {"submission_id": voted, "verdict": "WA"}
    ]
    assert (table.j2.my_claim().ending, table.j3.my_claim().ending) == (None, "not_needed")


@pytest.mark.parametrize("quorum", [0, 6])
def test_n_is_from_one_to_five(table, quorum):
    assert refusal_of(table.chief.set_quorum, quorum) == "bad_quorum"


def test_n_is_at_most_the_accounts_that_can_vote(table):
    with table.contest.database.writing() as sql:
        sql.update("accounts", "j3.judge", removed=True)
    assert refusal_of(table.chief.set_quorum, 5) == "too_few_judges"
    assert refusal_of(table.admin.configure, quorum=5) == "too_few_judges"
    assert table.chief.settings().quorum == 2


def test_votes_agree_by_verdict_and_penalty_and_outlive_their_option(table):
    same, different = table.run("WA"), table.run("WA")
    table.vote(same, j1="WA")
    table.vote(different, j1="WA")
    table.chief.set_options(
        [
            {"label": "No", "verdict": "WA", "penalty": True},
            {"label": "No, but free", "verdict": "WA", "penalty": False},
        ]
    )
    table.vote(same, j2="No")
    table.vote(different, j2="No, but free")
    assert verdict_of(table, same) == "WA"
    assert [vote.label for vote in table.chief.conflicts()[0].ballots] == ["Wrong Answer", "No, but free"]


@pytest.mark.parametrize(
    ("ruling", "given", "score"), [("WA", None, 60), ("AC", None, 100), ("TLE", None, 0), ("TLE", 12.5, 12.5)]
)
def test_what_a_verdict_scores(table, ruling, given, score):
    table.admin.configure(scoring="points")
    table.chief.decide(run := table.run("WA", score=60), ruling, score=given)
    assert table.t1.submission(run).score == score


def test_the_matrix_releases_open_items_and_names_the_problem_itself(table):
    on_a, on_b = table.run("CE"), table.run("CE", problem="B")
    table.j1.claim(on_a)
    table.chief.set_matrix([{"problem": "A", "language": "*", "verdict": "CE"}])
    assert [verdict_of(table, run) for run in (on_a, on_b, table.run("CE"), table.run("WA"))] == [
        "CE",
        None,
        "CE",
        None,
    ]
    assert table.j1.my_claim().ending == "released"
    assert table.chief.settings().matrix[0].problem == table.j1.problems()[0].id


@pytest.mark.parametrize("manual", [True, False])
def test_a_judge_error_is_retried_twice_then_held_for_the_chief(table, manual):
    table.admin.configure(manual_verdict=manual)
    table.chief.set_matrix([{}])
    run = table.submit()
    for _ in range(3):
        assert table.chief.alarms() == []
        table.grade(run, "JE")
    assert [(alarm.id, alarm.kind) for alarm in table.chief.alarms()] == [(run, "judge_error")]
    assert (verdict_of(table, run), refusal_of(table.j1.claim, run)) == (None, "for_chief")
    table.chief.void(run)
    assert table.t1.board().rows[0].cells["A"].rejections == 0


def test_a_result_counts_once_however_late_or_often_it_comes(table):
    table.admin.configure(manual_verdict=False)
    twice, ruled = table.submit(), table.submit()
    tickets = table.ticket(twice), table.ticket(ruled)
    table.grade(twice, "WA")
    table.chief.decide(ruled, "CS")
    table.grade(twice, "AC", ticket=tickets[0])
    table.grade(ruled, "AC", ticket=tickets[1])
    assert [row.verdict for row in table.rows("SELECT verdict FROM releases ORDER BY id")] == ["WA", "CS"]


def test_a_correction_needs_a_reason_and_erases_nothing(table):
    table.vote(run := table.run("WA"), j1="WA", j2="WA")
    assert refusal_of(table.chief.decide, run, "AC") == "not_open"
    assert refusal_of(table.chief.correct, run, "AC", " ") == "reason_needed"
    table.chief.correct(run, "AC", "the answer was wrong")
    assert verdict_of(table, run) == "AC"
    assert [row.verdict for row in table.rows("SELECT verdict FROM releases ORDER BY id")] == ["WA", "AC"]
    kinds = [
        row.kind for row in table.rows("SELECT kind FROM events WHERE submission_id = ? ORDER BY id", run)
    ]
    assert kinds == ["submit", "graded", "claim", "vote", "claim", "vote", "release", "release"]


def test_a_run_may_wait_an_hour_for_votes(table):
    run = table.run()
    table.wait(3600)
    table.restart()
    table.vote(run, j1="AC", j2="AC")
    assert (verdict_of(table, run), len(table.rows("SELECT id FROM judgings"))) == ("AC", 1)


def test_the_judge_table_credits_every_voter(table):
    table.vote(table.run(), j1="WA", j2="AC")
    table.j1.claim(run := table.run())
    table.wait(30)
    table.j1.vote(run, "AC")
    table.vote(run, j3="AC")
    table.vote(table.run(), j3="AC")
    rows = {
        row.judge: (row.votes, row.mean_seconds, row.agreements, row.conflicts)
        for row in table.chief.judge_table()
    }
    assert rows == {
        "chief.cjudge": (0, None, 0, 0),
        "j1.judge": (2, 15, 1, 1),
        "j2.judge": (1, 0, 0, 1),
        "j3.judge": (2, 0, 1, 0),
    }


def test_a_judge_never_learns_whose_a_run_is(table, tmp_path):
    (source := tmp_path / "t1-secret.py").write_text("print(1)")
    table.run("WA")
    table.grade(run := table.t1.submit("A", source), "WA")
    seen = [
        table.j1.queue(),
        table.j1.submissions(),
        table.j1.submission(run),
        evidence := table.j1.evidence(run),
    ]
    assert "t1" not in json.dumps(seen)
    assert set(evidence.previous) == {"source", "verdict"}
    assert refusal_of(table.j1.submissions, team="t1") == "forbidden"
    assert table.chief.evidence(run).login == "t1"


def test_a_team_sees_only_its_own_runs(table):
    run = table.run("CE", compiler_output="oops")
    assert (table.t2.submissions(), table.t1.submission(run).compiler_output) == ([], "")
    assert (
        refusal_of(table.t2.submission, run) == refusal_of(table.t2.source_file, run) == "unknown_submission"
    )
    table.chief.decide(run, "CE")
    assert table.t1.submission(run).compiler_output == "oops"


def test_a_compile_error_keeps_its_output_while_a_rejudge_is_under_review(table):
    table.chief.decide(run := table.run("CE", compiler_output="oops"), "CE")
    rejudge = table.chief.rejudge(submission=run)
    table.grade(run, "AC")
    table.chief.apply_rejudge(rejudge)
    assert table.t1.submission(run).pick("verdict", "compiler_output") == {
        "verdict": "CE",
        "compiler_output": "oops",
    }


def test_runs_are_listed_by_a_problems_letter_or_name(table):
    on_b, _ = table.submit(problem="B"), table.submit()
    assert [[run.id for run in table.t1.submissions(problem=name)] for name in ("b", "sum")] == [
        [on_b],
        [on_b],
    ]


def test_no_change_of_policy_releases_the_machine_over_a_vote(table):
    disputed, confirmed = table.run("AC"), table.run("AC")
    table.vote(disputed, j1="WA")
    table.vote(confirmed, j1="AC")
    table.chief.set_matrix([{"verdict": "AC"}])
    table.admin.configure(manual_verdict=False)
    assert (verdict_of(table, disputed), verdict_of(table, confirmed)) == (None, "AC")
    assert [item.reason for item in table.chief.queue()] == ["disputed"]
    table.vote(disputed, j2="WA")
    assert verdict_of(table, disputed) == "WA"


def test_the_order_of_the_options_decides_no_penalty(table):
    pardon = {"label": "Pardon", "verdict": "WA", "penalty": False}
    table.chief.set_options([pardon, {"label": "No", "verdict": "WA", "penalty": True}])
    table.chief.decide(table.run("WA"), "wa")
    table.chief.set_matrix([{}])
    table.run("WA")
    assert table.rows("SELECT label, penalty FROM releases ORDER BY id") == [
        {"label": "No", "penalty": True},
        {"label": "Wrong Answer", "penalty": True},
    ]


def test_votes_for_a_judge_error_go_to_the_chief(table):
    table.vote(run := table.run("WA"), j1="JE", j2="JE")
    assert [(alarm.id, alarm.kind) for alarm in table.chief.alarms()] == [(run, "judge_error")]
    assert (verdict_of(table, run), refusal_of(table.j3.claim, run)) == (None, "for_chief")
    table.chief.decide(run, "WA")
    assert (verdict_of(table, run), table.chief.alarms()) == ("WA", [])


def test_correcting_only_the_label_keeps_the_score(table):
    table.admin.configure(scoring="points")
    table.chief.decide(run := table.run("WA", score="200/3"), "WA", score=80)
    table.chief.set_options([{"label": "Partly right", "verdict": "WA", "penalty": True}])
    table.chief.correct(run, "Partly right", "A kinder word")
    assert table.t1.submission(run).pick("label", "score") == {"label": "Partly right", "score": 80}
    table.chief.correct(run, "TLE", "Too slow after all")
    assert table.t1.submission(run).score == 0


def test_the_chief_is_asked_before_a_ruling_passes_a_hold(table):
    table.vote(table.run("WA"), j1="WA", j2="AC")
    question = 'data-confirm="Problem A is held, but your ruling goes to the team at once.'
    assert question not in table.screen(table.chief, "chief", "tab=conflicts")
    table.chief.hold_problem("A")
    assert question in table.screen(table.chief, "chief", "tab=conflicts")
