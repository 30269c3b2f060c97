"""Each level of feedback tells what it says, and two contests that differ only beyond it read the same."""

import random
from dataclasses import replace
from fractions import Fraction

import pytest

from mojlib.grading import problem as model
from mojlib.grading.job import Difference, SampleRun
from mojlib.grading.job import TestResult as Tested
from mojlib.rules.verdicts import Verdict
from tests.contest.runs.test_secrecy import differences, two_contests  # noqa: F401

LEVELS = ["compile", "samples", "verdict", "subtasks", "tests"]
GROUPS = {"small": (20, ["a", "b"]), "even": (20, ["c"]), "large": (60, ["d"])}
SECRET = ["a", "b", "c", "d"]


def play_for_points(table, **rules):
    """Problem A gets a sample, and three subtasks of 20, 20 and 60 points."""
    files, [row] = table.contest.files, table.rows("SELECT * FROM problems WHERE letter = 'A'")
    package = table.contest.package(row.package_digest)
    sample = next(test for test in package.tests if test.sample)
    inputs = {name: files.path(files.put(f"{ord(name)} 1\n".encode())) for name in SECRET}
    tests = (sample, *(model.Test(f"secret-{name}", path, sample.answer) for name, path in inputs.items()))
    groups = tuple(
        model.Group(
            name,
            tuple(f"secret-{each}" for each in names),
            model.Aggregation.ALL_OR_NOTHING,
            Fraction(points),
        )
        for name, (points, names) in GROUPS.items()
    )
    digest = files.put_model(replace(package, tests=tests, scoring=model.Group("", groups)))
    with table.contest.database.writing() as sql:
        sql.update("problems", row.id, package_digest=digest)
    table.admin.edit_round(**{"scoring": "points", "manual_verdict": False} | rules)


def grade(table, failing, verdict="WA", sample="AC", words="", team="t1"):
    """A run that fails these secret tests. `words` stand for all that only a secret test's data could give."""
    run = table.submit(team)
    tests = tuple(
        Tested(f"secret-{name}", Verdict(verdict if name in failing else "AC"), 0.25, 3.0, words, words)
        for name in SECRET
    )
    scores = tuple(Fraction(points * set(names).isdisjoint(failing)) for points, names in GROUPS.values())
    shown = SampleRun(
        Tested("sample1", Verdict(sample), 0.01, 3.0),
        Difference(b"1 2\n", b"3\n", b"3\n", output_bytes=2),
    )
    secret = Difference(*[words.encode()] * 3, stderr=words.encode()) if failing else None
    fields = {"tests": tests, "subtask_scores": scores, "samples": (shown,), "difference": secret}
    table.grade(run, verdict if failing else "AC", sum(scores), **fields)
    return run


def twins(level, chance):
    """Two results that agree in all that the level tells, and in nothing else."""
    rejection = chance.choice(["WA", "TLE", "RE"])
    first = {"failing": "ad", "verdict": rejection, "sample": chance.choice(["AC", "WA"]), "words": "7 8"}
    second = first | {"words": "9"}
    if level != "samples":
        second["sample"] = "TLE"
    second |= {
        "compile": {"failing": ""},
        "samples": {"failing": ""},
        "verdict": {"failing": "cd"},
        "subtasks": {"failing": chance.choice(["bd", "abd"])},
        "tests": {},
    }[level]
    return first, second


@pytest.mark.parametrize("seed", range(len(LEVELS)))
def test_no_level_shows_more_than_it_says_or_what_is_held_or_frozen(two_contests, seed):  # noqa: F811
    level, chance = LEVELS[seed], random.Random(seed)
    pairs = [twins(level, chance) for _ in range(2)]
    rules = {"feedback": level, "freeze_minutes": 60, "counting": chance.choice(["best", "last"])}
    with two_contests() as tables:
        for which, table in enumerate(tables):
            play_for_points(table, **rules)
            told = [grade(table, **pair[which]) for pair in pairs]
            table.chief.correct(
                overruled := grade(table, ["ad", "abc"][which], "TLE"), "WA", "Seen", score=10
            )
            table.wait(250 * 60)
            frozen = grade(table, ["", "d"][which], team="t2")
            table.chief.hold_problem("A")
            held = grade(table, ["", "d"][which], sample=["AC", "WA"][which])
            table.admin.give_extra_time("t3", 30)
            table.wait(60 * 60)  # the round has ended for all but t3
        assert tables[0].chief.evidence(told[0]) != tables[1].chief.evidence(told[0])
        assert differences(tables, "t1", [overruled, frozen, held, *told]) == []
        for login in ("", "tv.screen", "desk.staff") if level in ("compile", "samples") else ("",):
            assert differences(tables, login, told) == []


@pytest.mark.parametrize("level", LEVELS)
def test_each_level_shows_what_it_says(table, level):
    play_for_points(table, feedback=level)
    run = grade(table, "bd", "TLE")
    shown, told, hidden = table.t1.submission(run), table.t1.run_feedback(run), level in LEVELS[:2]
    assert (shown.status, shown.score, shown.partial) == (
        ("Compiled", None, False) if hidden else ("TLE", 20, True)
    )
    assert table.t1.board().hidden == hidden
    assert [(each.verdict, each.excerpt.output) for each in told.samples] == [("AC", "3\n")] * (
        level == "samples"
    )
    scores = [(each.score, each.points) for each in told.subtasks]
    assert scores == ([(0, 20), (20, 20), (0, 60)] if level in LEVELS[3:] else [])
    assert [each.verdict for each in told.tests] == [None, "AC", "TLE", "AC", "TLE"] * (level == "tests")
    page = table.screen(table.t1, "team", f"tab=run&id={run}")
    assert ("Partial" in page, "Subtask 2" in page, "secret-" in page) == (not hidden, bool(scores), False)

    table.admin.end_round()
    assert (table.t1.submission(run).score, table.public.board().rows[0].score) == (20, 20)
    assert bool(table.t1.run_feedback(run).subtasks) == (level != "verdict")


def test_a_compile_error_is_always_told(table):
    table.admin.edit_round(feedback="compile", manual_verdict=False)
    run = table.run("CE", compiler_output="line 1")
    assert (table.t1.submission(run).verdict, table.t1.submission(run).compiler_output) == ("CE", "line 1")
    assert [each.id for each in table.t1.submissions(verdict="ce")] == [run]


def test_points_show_the_best_of_each_subtask_by_default(table):
    assert table.t1.overview().feedback == "verdict"
    play_for_points(table)
    grade(table, "cd")
    grade(table, "ad")
    table.chief.correct(grade(table, "ac"), "RE", "It reads the answers", score=60)
    best = table.t1.my_scores()[0]
    assert (best.score, [each.score for each in best.subtasks]) == (60, [20, 20, 0])
    assert "Your best on each subtask" in table.screen(table.t1, "team")


def test_a_team_that_has_solved_everything_is_marked(table):
    table.admin.configure(manual_verdict=False)
    for letter, marked in (("A", False), ("B", True)):
        table.run("AC", problem=letter)
        assert ("solved every problem" in table.screen(table.t1, "team")) == marked
        assert ("All solved" in table.screen(table.public, "score")) == marked
