from fractions import Fraction
from pathlib import Path

import pytest

from mojlib.formats import read_problem
from mojlib.grading.problem import Comparison, Limits, Mode, Timing
from mojlib.grading.scoring import Outcome, Scorecard
from mojlib.grading.scoring_groups import subtasks
from mojlib.rules.verdicts import Verdict
from tests.formats.samples import names, pairs, refusal, under, write

TESTS = pairs("data/sample/1", "data/secret/1")
GROUPS = pairs(
    "data/sample/1", "data/secret/easy/1", "data/secret/easy/2", "data/secret/hard/1", "data/secret/hard/2"
)
NEW = "problem_format_version: 2025-09\n"
WA = Outcome(Verdict.WA)


def read(folder, settings, files=TESTS):
    return read_problem(write(folder / "p", {"problem.yaml": settings} | files))


def total(problem, outcomes):
    card = Scorecard(problem, partial_scores=True)
    while test := next(card.wanted(), None):
        card.record(test, outcomes.get(test.name, Outcome(Verdict.AC)))
    return card.total().verdict, card.total().score


def test_a_plain_legacy_package(tmp_path):
    statement = {"problem_statement/problem.no.tex": r"\problemname{Salt \& Pepper}"}
    problem = read(
        tmp_path, "", pairs("data/secret/1", "data/secret/2", "data/secret/10", "data/sample/z") | statement
    )
    assert names(problem) == ["sample/z", "secret/1", "secret/10", "secret/2"]
    assert [test.sample for test in problem.tests] == [True, False, False, False]
    assert (problem.title, problem.statements[0].language, problem.notes) == ("Salt & Pepper", "no", ())
    assert problem.comparison == Comparison(Mode.TOKENS, case_sensitive=False)
    assert problem.timing == Timing(stated=False, factor=5, margin=2)
    assert total(problem, {"secret/2": WA}) == ("WA", 0)


@pytest.mark.parametrize(
    "files",
    [
        {"problem.yaml": NEW + "limits: {time_limit: 2.5}"},
        {"problem.yaml": "\ufefflimits:\r\n  time_limit: '2,5'\r\n".encode("utf-16")},
        {"problem.yaml": "limits:\n\ttime_limit:\xa02.5"},
        {"domjudge-problem.ini": "timelimit='2.5'  # measured"},
        {".timelimit": "2.5\r\n"},
        {"domjudge-problem.ini": "; exported\nTimelimit = '2.5'\ncolor='#f00'"},
    ],
)
def test_every_place_for_the_time_limit(tmp_path, files):
    problem = read(tmp_path, "", TESTS | files)
    assert (problem.limits, problem.timing.stated, problem.notes) == (Limits(2.5, 2048), True, ())


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ("limits: {time_limit: 2s}", "time_limit is “2s”"),
        ("limits: {memory: '1,024'}", "memory is “1,024”"),
        ("limits: {time_limit: 0}", "above zero"),
        ("limits: 3", "limits cannot be “3”"),
        ("type: quiz", "type cannot be “quiz”"),
        ("validator_flags: float_tolerance", "float_tolerance is"),
        ("validator_flags: float_tolerence 1e-6", "no flag “float_tolerence”"),
        ("validation: custom", "asks for an output validator"),
        ("name: a: b", "line 1"),
        ("just words", "`key: value`"),
        ("type: scoring\ngrading: {objective: min}", "lowest score"),
    ],
)
def test_a_bad_setting_is_refused_by_name(tmp_path, settings, words):
    sentence = str(refusal(write(tmp_path, TESTS | {"problem.yaml": settings})))
    assert words in sentence
    assert "problem.yaml" in sentence


def test_what_changes_no_verdict_is_let_be(tmp_path):
    files = {
        "data/secret/testdata.yaml": "full_feedback: true",
        "data/invalid_input/1.in": "",
        "data/gen.py": "",
    }
    problem = read(tmp_path, NEW + "embargo_until: 2030-01-01\nkeywords: [dp, two pointers]", TESTS | files)
    assert (problem.notes, problem.tags) == ((), ("dp", "two pointers"))


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("data/secret/test_group.yaml", "static_validation_score: 20", "static_validation_score"),
        ("data/secret/test_group.yaml", "max_scor: 20", "max_scor"),
        ("data/secret/2.ans", "", "2.ans has no input"),
        ("data/extra/1.in", "", "extra/1.in is not under"),
        ("output_validator/check.bf", "", "check.bf"),
        ("domjudge-problem.ini", "special_compare=float", "special_compare"),
        ("problem.yaml", "limits: {time: 3}", "setting time"),
        ("problem.yaml", "problem_format_version: 2031-01", "2031-01"),
    ],
)
def test_what_may_change_a_verdict_is_refused(tmp_path, name, text, words):
    assert words in str(refusal(write(tmp_path, TESTS | {"problem.yaml": NEW, name: text})))


def test_arguments_come_from_the_problem_the_group_and_the_test(tmp_path):
    files = {
        "data/secret/test_group.yaml": "output_validator_args: [float_tolerance, 1e-6]\n"
        "input_validator_args: {b: [n=5]}",
        "data/secret/1.yaml": "args: [--fast]",
        "data/secret/1.files/map.txt": "",
        "input_validators/a.py": "",
        "input_validators/b.py": "",
    }
    problem = read(tmp_path, "validator_flags: case_sensitive", TESTS | files)
    sample, secret = problem.tests
    assert problem.comparison_for(sample) == Comparison(Mode.TOKENS)
    assert problem.comparison_for(secret) == Comparison(Mode.TOKENS, True, 1e-6, 1e-6)
    assert (secret.arguments, secret.files[0].name) == (("--fast",), "map.txt")
    assert secret.validator_arguments == (("--fast",), ("n=5", "--fast"))


def test_a_custom_validator_gets_the_flags_and_is_used_only_if_asked_for(tmp_path):
    files = TESTS | {"output_validators/v/lib.cpp": "", "output_validators/v/z.cpp": "int main() {}"}
    problem = read(tmp_path / "on", "validation: custom\nvalidator_flags: any thing", files)
    assert (problem.checker.program.files[0].name, problem.tests[0].checker_arguments) == (
        "z.cpp",
        ("any", "thing"),
    )
    assert "validation: custom" in str(refusal(write(tmp_path / "off", files | {"problem.yaml": ""})))


def test_an_interactive_problem_shows_dialogues_and_never_its_inputs(tmp_path):
    files = {
        "data/sample/1.in": "secret number",
        "data/sample/1.interaction": ">1\n<yes",
        "output_validator/v.py": "",
    }
    problem = read(tmp_path, NEW + "type: [interactive, multi-pass]\nlimits: {validation_passes: 3}", files)
    assert (problem.interactor.program.name, problem.checker, problem.max_passes) == (
        "output_validator",
        None,
        3,
    )
    assert (problem.tests[0].sample, problem.transcripts[0].name) == (False, "1.interaction")


def test_an_answer_only_problem_hands_out_its_inputs(tmp_path):
    problem = read(tmp_path, NEW + "type: [scoring, submit-answer]")
    assert (problem.answer_only, [test.output_name for test in problem.tests]) == (True, ["1.out"])
    assert [file.name for file in problem.attachments] == ["1.in"]


def test_included_files_and_constants(tmp_path):
    files = {
        "include/python3/main.py": "N = {{n}}; os.fork()",
        "include/default/lib.h": "{{n.tex}} {{other}}",
    }
    problem = read(
        tmp_path, NEW + "languages: [cpp, python3]\nconstants: {n: {value: 1000, tex: 10^3}}", TESTS | files
    )
    pypy, cpp = problem.settings_for("pypy"), problem.settings_for("cpp")
    assert problem.allowed_languages == ("cpp", "python", "pypy")
    assert (pypy.main_file, pypy.forks, pypy.files[0].path.read_text()) == (
        "main.py",
        True,
        "N = 1000; os.fork()",
    )
    assert (cpp.main_file, cpp.forks, cpp.files[0].path.read_text()) == ("", False, "10^3 {{other}}")


def test_legacy_scoring_with_linked_tests(tmp_path):
    files = {
        "data/testdata.yaml": "on_reject: continue\nrange: 0 100\ngrader_flags: ignore_sample",
        "data/secret/testdata.yaml": "grader_flags: first_error accept_if_any_accepted",
        "data/secret/easy/testdata.yaml": "on_reject: break\naccept_score: 30\ngrader_flags: min",
        "data/secret/hard/testdata.yaml": "on_reject: break\naccept_score: 70\ngrader_flags: min",
        "data/secret/hard/0.in": Path("../easy/1.in"),
        "data/secret/hard/0.ans": Path("../easy/1.ans"),
    }
    problem = read(tmp_path, "type: scoring", GROUPS | files)
    assert [(group.name, group.points) for group in subtasks(problem)] == [
        ("secret/easy", 30),
        ("secret/hard", 70),
    ]
    assert total(problem, {"sample/1": WA}) == ("AC", 100)
    assert total(problem, {"secret/easy/2": WA}) == ("WA", 70)
    assert total(problem, {"secret/easy/1": WA}) == ("WA", 0)


@pytest.mark.parametrize(("flags", "score"), [("sum", 0), ("accept_if_any_accepted", 75)])
def test_a_rejected_legacy_run_has_no_score_but_a_rejected_group_has(tmp_path, flags, score):
    files = {
        "data/testdata.yaml": "on_reject: continue\ngrader_flags: ignore_sample",
        "data/secret/testdata.yaml": f"accept_score: 25\ngrader_flags: {flags}",
        "data/secret/hard/testdata.yaml": "grader_flags: sum",
    }
    assert total(read(tmp_path, "type: scoring", GROUPS | files), {"secret/hard/2": WA}) == ("WA", score)


def test_the_samples_may_be_required_when_there_are_none(tmp_path):
    files = pairs("data/secret/1") | {"data/secret/test_group.yaml": "require_pass: sample"}
    assert total(read(tmp_path, NEW + "type: scoring", files), {}) == ("AC", 100)


def test_which_solutions_must_finish_which_tests(tmp_path):
    files = TESTS | {
        f"submissions/{name}.py": "" for name in ("wrong_answer/a", "brute_force/b", "rejected/c")
    }
    files["submissions/submissions.yaml"] = (
        "brute_force/b.py: {sample: {permitted: [AC]}}\n"
        "rejected/c.py: {sample: {permitted: [AC], use_for_time_limit: false}}"
    )
    timed = [solution.timed_tests for solution in read(tmp_path / "new", NEW, files).solutions]
    assert timed == [("sample/1",), (), ("sample/1", "secret/1")]
    assert not any(solution.timed_tests for solution in read(tmp_path / "old", "", files).solutions)


def test_legacy_scores_from_a_validator_with_no_range(tmp_path):
    problem = read(
        tmp_path,
        "type: scoring\nvalidation: custom score",
        pairs("data/secret/1") | {"output_validators/v.py": ""},
    )
    assert total(problem, {"secret/1": Outcome(Verdict.AC, Fraction(4711))}) == ("AC", 4711)


@pytest.mark.parametrize(
    "files",
    [
        {
            "data/secret/easy/test_group.yaml": "max_score: 30",
            "data/secret/hard/test_group.yaml": "max_score: 70\nscore_aggregation: sum\nrequire_pass: secret/easy",
        },
        {
            "data/secret/easy/testdata.yaml": "scoring: {score: 30}",
            "data/secret/hard/testdata.yaml": "scoring: {aggregation: sum, require_pass: [secret/easy]}",
        },
    ],
)
def test_scoring_of_2025_and_of_the_2023_draft(tmp_path, files):
    problem = read(tmp_path, NEW + "type: scoring", GROUPS | files)
    assert total(problem, {"sample/1": WA}) == ("AC", 100)
    assert total(problem, {"secret/hard/1": WA}) == ("WA", 65)
    assert total(problem, {"secret/easy/2": WA}) == ("WA", 0)


def test_folders_without_settings_are_no_groups_in_2025(tmp_path):
    assert total(read(tmp_path, NEW + "type: scoring", GROUPS), {"secret/easy/1": WA}) == ("WA", 75)


def test_a_dependency_on_an_unknown_group_is_refused(tmp_path):
    files = {
        "problem.yaml": NEW + "type: scoring",
        "data/secret/easy/test_group.yaml": "require_pass: secret/aesy",
    }
    assert "require_pass cannot be “secret/aesy”" in str(refusal(write(tmp_path, GROUPS | files)))


def test_solutions_and_their_claims(tmp_path):
    files = {
        "submissions/accepted/a.cpp": "",
        "submissions/accepted/a.exe": "",
        "submissions/accepted/.gitkeep": "",
        "submissions/time_limit/b.py": "",
        "submissions/other/c.py": "# @EXPECTED_RESULTS@: WRONG-ANSWER, TIMELIMIT",
        "submissions/other/d.py": "",
        "submissions/other/e.py": "",
        "submissions/submissions.yaml": "other/{d,x}.*:\n  score: [10, 20]\n  secret/h*: {required: [TLE]}",
    }
    problem = read(tmp_path, NEW, GROUPS | files)
    claims = {solution.program.name: solution.claims for solution in problem.solutions}
    assert list(claims) == ["accepted/a.cpp", "other/c.py", "other/d.py", "time_limit/b.py"]
    assert claims["time_limit/b.py"][0].required == (Verdict.TLE,)
    assert {Verdict.WA, Verdict.TLE} < set(claims["other/c.py"][0].required)
    whole, hard = claims["other/d.py"]
    assert (whole.min_score, whole.max_score, hard.tests) == (10, 20, ("secret/hard/1", "secret/hard/2"))
    assert problem.notes == ("submissions/other/e.py is not verified: nothing says what verdict to expect.",)


def test_expected_grades_speak_of_each_group(tmp_path):
    files = GROUPS | {"submissions/partially_accepted/a.py": "# @EXPECTED_GRADES@ AC TLE"}
    whole, easy, hard = read(tmp_path, "type: scoring", files).solutions[0].claims
    assert (whole.partial, easy.permitted, hard.required, hard.group) == (
        True,
        ("AC",),
        ("TLE",),
        "secret/hard",
    )


def test_a_statement_takes_its_own_files_and_not_the_solutions(tmp_path):
    files = {"problem.tex": r"Any solution will do. \input{rules}", "rules.tex": r"\includegraphics{img/map}"}
    files |= {"img/map.png": "", "solution.tex": "", "solution.pdf": ""}
    (statement,) = read(tmp_path, "", TESTS | under("problem_statement", files)).statements
    assert [asset.name for asset in statement.assets] == ["img/map.png", "rules.tex"]


def test_answers_may_end_in_out_as_in_older_domjudge_packages(tmp_path):
    assert read(tmp_path, "", pairs("data/secret/1", answer=".out")).tests[0].answer.name == "1.out"


def test_the_folder_wins_over_a_comment_that_contradicts_it(tmp_path):
    problem = read(tmp_path, "", TESTS | {"submissions/wrong_answer/a.py": "# @EXPECTED_RESULTS@: CORRECT"})
    assert Verdict.WA in problem.solutions[0].claims[0].required
    assert "contradicts the folder" in problem.notes[0]


def test_an_export_from_domjudge_names_the_validator_that_it_holds(tmp_path):
    files = TESTS | {"output_validators/cmp/cmp.py": "", "domjudge-problem.ini": "special_compare='p_cmp'"}
    assert read(tmp_path, "validation: custom\nlimits: {time_for_AC_submissions: 9}", files).checker
    assert "special_run" in str(refusal(write(tmp_path / "p", {"domjudge-problem.ini": "special_run='x'"})))
