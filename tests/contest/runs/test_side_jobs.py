"""Try runs and diagnoses, on the real graders."""

from dataclasses import replace

import pytest

from mojlib.contest.runs.trying import MAX_INPUT_KIB, MAX_TRIES_A_MINUTE
from mojlib.grading.languages.definitions import LANGUAGES
from mojlib.grading.problem import File, LanguageSettings
from tests.grading.conftest import grader  # noqa: F401
from tests.table import ADD, refusal_of
from tests.three_days import close

CRASHES = "a, b = map(int, input().split())\nprint([3][a - 1])\n"


@pytest.fixture
def work(table, grader):  # noqa: F811
    """Does all that waits, as the dispatcher would."""

    def work():
        for ticket in table.tickets():
            result = grader.submit(ticket.job).result()
            fields = {"tests": result.tests, "difference": result.difference}
            table.grade(ticket.run.id, result.verdict, ticket=ticket, **fields)
        while job := table.contest.side_jobs.start_next(LANGUAGES):
            table.contest.side_jobs.run(job, lambda each: grader.submit(each).result())

    return work


def tried(table, work, text=ADD, **more):
    table.t1.try_source("A", text=text, language="python", **more)
    assert table.t1.last_try().state == "waiting"
    work()
    assert "could not be drawn" not in table.screen(table.t1, "team", "tab=try")
    return table.t1.last_try()


def test_a_try_runs_the_samples_alone_and_leaves_no_trace(table, work):
    before = table.rows("SELECT count(*) AS events FROM events")
    [sample] = tried(table, work, "print(4)").samples
    assert (sample.verdict, sample.excerpt.answer, sample.excerpt.output) == ("WA", "3\n", "4\n")
    assert "SyntaxError" in tried(table, work, "print 3").compiler_output
    assert (table.rows("SELECT count(*) AS events FROM events"), table.t2.last_try()) == (before, None)


@pytest.mark.parametrize("content", [b"5 6", b"\xef\xbb\xbf5 6\r\n", "5 6\r\n".encode("utf-16")])
def test_a_try_takes_an_input_as_any_editor_saves_it(table, work, tmp_path, content):
    (path := tmp_path / "in.txt").write_bytes(content)
    last = tried(table, work, "import sys; print(sys.stdin.buffer.read())", input_file=path)
    assert (last.judged, last.samples[0].excerpt.output) == (False, "b'5 6\\n'\n")


def test_the_source_that_was_tried_can_be_submitted(table, work):
    first, second = tried(table, work, "print(1)", input="1").id, tried(table, work).id
    assert refusal_of(table.t1.submit_try, first) == refusal_of(table.t2.submit_try, second) == "unknown_try"
    assert table.t1.submission(table.t1.submit_try(second)).source == ADD


def test_a_practice_problem_can_be_tried_and_the_source_is_then_a_practice_run(table, work):
    close(table)
    assert refusal_of(table.t1.try_source, "A", text=ADD, language="python", round=1) == "no_practice"
    table.admin.open_practice(1)
    last = tried(table, work, round=1)
    assert last.samples[0].verdict == "AC"
    assert f"submit-try-{last.id}" in table.screen(table.t1, "team", "tab=practice&round=1&problem=A&try=1")
    assert [table.t1.submit_try(last.id)] == [each.id for each in table.t1.practice_runs(1)]


def test_a_try_does_not_judge_where_a_team_learns_only_whether_it_compiles(table, work):
    table.admin.edit_round(feedback="compile")
    last = tried(table, work, "print(4)")
    assert (last.judged, last.samples[0].verdict) == (False, "AC")


def test_a_try_shows_no_output_of_a_program_that_can_read_the_jurys_files(table, work):
    files, [row] = table.contest.files, table.rows("SELECT * FROM problems WHERE letter = 'A'")
    settings = LanguageSettings("*", run_files=(File("key.txt", files.path(files.put(b"hush"))),))
    package = replace(table.contest.package(row.package_digest), language_settings=(settings,))
    with table.contest.database.writing() as sql:
        sql.update("problems", row.id, package_digest=files.put_model(package))
    source = "print(open('key.txt').read())"
    last = tried(table, work, source)
    assert (last.samples[0].verdict, "hush" in str(last)) == ("WA", False)
    assert refusal_of(table.t1.try_source, "A", text=source, language="python", input="1") == "cannot_try"


def test_tries_are_limited_and_can_be_switched_off(table):
    def attempt(**more):
        return table.t1.try_source("A", text=ADD, language="python", **more)

    assert refusal_of(attempt, input="1" * (MAX_INPUT_KIB * 1024 + 1)) == "too_large"
    for _ in range(MAX_TRIES_A_MINUTE):
        attempt()
    assert (refusal_of(attempt), len(table.contest.side_jobs.unfinished())) == ("throttled", 1)
    table.wait(60)
    attempt()
    table.admin.pause_round()
    assert refusal_of(attempt) == "wrong_phase"
    table.admin.edit_round(try_runs=False)
    assert refusal_of(attempt) == "no_try_runs"


def test_a_diagnosis_is_for_judges_at_once_and_for_teams_in_practice(table, work):
    table.admin.configure(manual_verdict=False)
    run = table.submit(text=CRASHES)
    work()
    before = table.chief.evidence(run)
    table.j1.diagnose(run)
    work()
    assert [each.line for each in table.j2.diagnosis(run).findings] == [2]
    assert 'class="blamed"' in table.screen(table.j1, "judge", f"tab=review&id={run}")
    assert table.chief.evidence(run) == before
    assert (table.t1.diagnosis(run), refusal_of(table.t1.diagnose, run)) == (None, "no_failing_test")

    table.admin.end_round()
    table.admin.close_round()
    table.admin.open_practice("1")
    run = table.t1.practise("1", "A", text=CRASHES + "#", language="python")
    work()
    assert "Why did it fail?" in table.screen(table.t1, "team", f"tab=run&id={run}")
    table.t1.diagnose(run)
    work()
    assert "An index is outside" in table.screen(table.t1, "team", f"tab=run&id={run}")
    assert refusal_of(table.t2.diagnosis, run) == "unknown_submission"
