"""Problems from loose files, and changes to stored problems."""

import shutil
from fractions import Fraction

import pytest

from mojlib.grading.scoring import Outcome, Scorecard
from mojlib.rules.verdicts import Verdict
from tests.table import ADD, refusal_of, write_problem

LOOSE = {
    "enunciado.md": "# Padaria\n\nSome $a$ e $b$. ![](img/pão.png)\n",
    "pão.png": "picture",
    "exemplo1.in": "1 2\n",
    "exemplo1.out": "3\n",
    "input10.txt": "5 5\n",
    "output10.txt": "10\n",
    "input2.txt": "20 22\n",
    "output2.txt": "42\n",
}
CHECKER = "import sys\nsys.exit(open(sys.argv[2]).read().split() != open(sys.argv[3]).read().split())\n"
TESTLIB = "inline void registerTestlibCmd(int, char**) {}\n"
USES_TESTLIB = '#include "testlib.h"\nint main(int n, char** v) { registerTestlibCmd(n, v); }\n'


@pytest.fixture
def write(tmp_path):
    def write(files, encoding="utf-8", newline="\n", folder="loose"):
        (tmp_path / folder).mkdir(exist_ok=True)
        for name, text in files.items():
            (tmp_path / folder / name).write_text(text, encoding, newline=newline)
        return [tmp_path / folder / name for name in files]

    return write


def package(table, letter="C"):
    [row] = table.rows("SELECT package_digest FROM problems WHERE letter = ?", letter)
    return table.contest.package(row.package_digest)


def contents(table, letter="C"):
    return {
        test.name: (test.input.read_text(), test.answer.read_text()) for test in package(table, letter).tests
    }


def score(table, *failed):
    card = Scorecard(package(table), partial_scores=True)
    while test := next(card.wanted(), None):
        card.record(test, Outcome(Verdict.WA if test.name in failed else Verdict.AC))
    return card.total().score


@pytest.fixture
def admin(table, write):
    """With problem C, made of LOOSE."""
    table.admin.make_problem(table.admin.add_loose_files(write(LOOSE)))
    return table.admin


@pytest.mark.parametrize(
    "saved_as", [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\r")]
)
def test_loose_files_make_the_same_problem_however_they_were_saved(table, write, saved_as):
    draft = table.admin.add_loose_files(write(LOOSE, *saved_as))
    assert table.admin.problem_draft(draft).pick("tests", "samples", "faults") == {
        "tests": 3,
        "samples": 1,
        "faults": [],
    }
    assert table.admin.make_problem(draft, cpu_seconds=2) == "C"
    assert list(contents(table).items()) == [
        ("exemplo1", ("1 2\n", "3\n")),
        ("2", ("20 22\n", "42\n")),
        ("10", ("5 5\n", "10\n")),
    ]
    shown = table.t1.statement("C")
    assert (shown.title, shown.cpu_seconds, shown.samples) == (
        "Padaria",
        2,
        [{"input": "1 2\n", "answer": "3\n"}],
    )
    assert "data:image/png" in shown.html
    assert refusal_of(table.admin.make_problem, draft) == "unknown_draft"


def test_a_zip_keeps_its_enunciado_and_exemplo_as_a_package_too(table, write, tmp_path):
    write({name: text for name, text in LOOSE.items() if "put" not in name}, folder="padaria")
    zipped = shutil.make_archive(tmp_path / "files", "zip", tmp_path, "padaria")
    table.admin.add_problems([zipped])
    table.admin.make_problem(table.admin.add_loose_files(zipped))
    for shown in map(table.t1.statement, "CD"):
        assert (shown.name, shown.title, len(shown.samples)) == ("padaria", "Padaria", 1)


def test_a_document_that_a_flat_package_leaves_out_is_named(table, write, tmp_path):
    write({"padaria.md": "Text", "README.md": "Hello", "1.in": "1\n", "1.ans": "1\n"})
    table.admin.add_problems([tmp_path / "loose"])
    assert package(table).notes == (
        "loose/padaria.md is not shown to teams. If it is the statement, call it statement.md.",
    )


def test_what_is_in_doubt_must_be_corrected_and_a_draft_outlives_a_restart(table, write):
    draft = table.admin.add_loose_files(
        write({"1.in": "1 2\n", "certo.txt": "3\n", "enunciado.txt": "a*b*c <i>\nx"})
    )
    table.restart()
    assert len(table.admin.problem_draft(draft).faults) == 2
    assert refusal_of(table.admin.make_problem, draft) == "unknown_use"
    uses = [{"name": "certo.txt", "use": "answer", "test": "2"}]
    assert refusal_of(table.admin.make_problem, draft, uses=uses) == "missing_input"
    uses[0]["test"] = "1"
    assert refusal_of(table.admin.make_problem, draft, uses=uses) == "no_title"
    table.admin.add_loose_files(write({"1.in": "2 1\n"}), draft)
    table.admin.make_problem(draft, "Soma", uses=uses)
    assert contents(table) == {"1": ("2 1\n", "3\n")}
    assert table.t1.statement("C").html == "<p>a*b*c &lt;i&gt;<br>\nx</p>"


def test_a_correct_solution_makes_the_answers_that_are_lacking(table, write):
    admin = table.admin
    admin.make_problem(admin.add_loose_files(write({"1.in": "1 2\n", "sol.py": ADD})), "Soma", cpu_seconds=1)
    assert admin.add_test("C", "7 8") == "2"
    admin.replace_test("C", "1", "4 4")
    assert refusal_of(admin.add_test, "C", "words") == "model_solution_failed"
    assert contents(table) == {"1": ("4 4\n", "8\n"), "2": ("7 8\n", "15\n")}


def test_an_input_that_the_validator_rejects_is_not_added(table, write):
    validator = "assert len(input().split()) == 2, 'two numbers'\n"
    draft = table.admin.add_loose_files(write({"1.in": "1 2\n", "1.ans": "3\n", "val.py": validator}))
    table.admin.make_problem(draft, "Soma", uses=[{"name": "val.py", "use": "validator"}])
    assert refusal_of(table.admin.add_test, "C", "1 2 3", "6") == "invalid_input"
    assert table.admin.add_test("C", "2 2", "4") == "2"


def test_tests_are_added_replaced_removed_and_marked(table, admin, write):
    admin.edit_problem("C", cpu_seconds=3)
    assert refusal_of(admin.add_test, "C", "7 8") == "missing_answer"
    assert refusal_of(admin.add_test, "C", "7 8", "15", name="2") == "same_test"
    assert refusal_of(admin.replace_test, "C", "2", "7 8") == "missing_answer"
    given, expected = write({"x": "7 8\n", "y": "15\n"}, "utf-8-sig", "\r\n")
    admin.add_test("C", input_file=given, answer_file=expected, name="big")
    admin.replace_test("C", "2", answer="43")
    admin.remove_test("C", "10")
    admin.set_samples("C", ["big"])
    assert contents(table) == {
        "big": ("7 8\n", "15\n"),
        "exemplo1": ("1 2\n", "3\n"),
        "2": ("20 22\n", "43\n"),
    }
    assert table.t1.statement("C").pick("samples", "cpu_seconds") == {
        "samples": [{"input": "7 8\n", "answer": "15\n"}],
        "cpu_seconds": 3,
    }
    admin.remove_test("C", "big")
    admin.remove_test("C", "2")
    assert refusal_of(admin.remove_test, "C", "exemplo1") == "last_test"


def test_a_new_test_makes_runs_stale_and_a_new_statement_does_not(table, admin):
    table.run("AC", problem="C")
    preview = admin.preview_statement("C", "Novo $x$ ![](img/pão.png) ![](gone.png)")
    assert "Novo" in preview.html
    assert "Novo" not in table.t1.statement("C").html
    [warning] = admin.statement_source("C", preview=preview.preview).warnings
    assert "gone.png" in warning
    admin.set_statement("C", "Novo $x$ ![](img/pão.png) ![](gone.png)")
    assert table.t1.statement("C").html == preview.html
    assert admin.stale_runs() == []
    admin.add_test("C", "7 8", "15")
    assert [(each.problem, each.runs) for each in admin.stale_runs()] == [("C", 1)]


def test_statements_are_kept_by_language_and_kind(table, admin, write):
    admin.upload_statement("C", write({"bakery.md": "Add."}), "en")
    admin.upload_statement("C", write({"padaria.pdf": "%PDF-1.4"}), "pt_BR")
    assert table.t1.statement("C").pick("html", "pdf") == {"html": "<p>Add.</p>", "pdf": "padaria.pdf"}
    assert "Some" in table.as_("t1", "pt_BR").statement("C").html
    admin.remove_statement("C", "pt", pdf=True)
    admin.remove_statement("C", "en")
    assert [each.file.name for each in package(table).statements] == ["enunciado.md"]


def test_subtasks_keep_their_points_as_tests_come_and_go(table, admin):
    admin.add_test("C", "7 8", "15", name="11")
    small = {"name": "small", "points": 20, "tests": "2"}
    large = {"name": "large", "points": 50, "tests": ["2..11"], "aggregation": "sum"}
    assert refusal_of(admin.set_subtasks, "C", [small]) == "ungrouped_test"
    assert refusal_of(admin.set_subtasks, "C", [small | {"tests": "3-9"}]) == "unknown_test"
    assert refusal_of(admin.set_subtasks, "C", [small | {"requires": "large"}, large]) == "unknown_subtask"
    admin.set_subtasks("C", [small, large])
    assert (table.t1.problems()[2].points, score(table), score(table, "2")) == (70, 70, Fraction(100, 3))
    before = package(table)
    admin.set_subtasks("C", admin.problem_judging("C").subtasks)
    assert package(table) == before

    assert refusal_of(admin.remove_test, "C", "2") == "needed_test"
    admin.remove_test("C", "10")
    assert (score(table), score(table, "11")) == (70, 45)
    admin.add_test("C", "0 0", "0", name="zero", subtask="small")
    admin.add_test("C", "9 9", "18", name="nine", subtask="large")
    assert (score(table), score(table, "zero"), score(table, "nine")) == (70, 50, Fraction(160, 3))
    admin.remove_test("C", "11")
    assert (score(table), [each.name for each in admin.problem_judging("C").subtasks]) == (
        70,
        ["small", "large"],
    )
    admin.set_subtasks("C", [])
    assert score(table, "2") == Fraction(140, 3)


def test_a_checker_stands_in_for_the_comparison_until_another_is_chosen(table, admin, write):
    checker = write({"checker.py": CHECKER})
    assert refusal_of(admin.set_checker, "C", checker) == "unknown_checker"
    assert refusal_of(admin.set_checker, "C", write({"chk.c": "oops"}), "hustoj") == "jury_program_broken"
    admin.set_checker("C", checker, "hustoj")
    assert admin.problem_judging("C").pick("checker", "protocol") == {
        "checker": "checker.py",
        "protocol": "hustoj",
    }
    assert refusal_of(admin.set_comparison, "C", "lines", absolute_tolerance=1e-6) == "bad_comparison"
    admin.set_comparison("C", "tokens", absolute_tolerance=1e-6)
    assert (package(table).checker, package(table).comparison.absolute_tolerance) == (None, 1e-6)


@pytest.mark.parametrize("given_by", ["itself", "loose files", "a package"])
def test_testlib_is_given_once(table, write, tmp_path, monkeypatch, given_by):
    monkeypatch.setattr("mojlib.formats.packages.testlib.SYSTEM_FOLDERS", ())
    admin, needy, rich = (
        table.admin,
        write_problem(tmp_path / "set", "needy"),
        write_problem(tmp_path, "rich"),
    )
    write({"checker.cpp": USES_TESTLIB}, folder=needy)
    [_checker, header] = write({"checker.cpp": USES_TESTLIB, "testlib.h": TESTLIB}, folder=rich)
    assert refusal_of(admin.add_problems, [needy]) == "missing_testlib"
    assert refusal_of(admin.set_testlib, needy / "2.in") == "no_testlib"
    {
        "itself": lambda: admin.set_testlib(header),
        "loose files": lambda: admin.add_loose_files(header),
        "a package": lambda: admin.add_problems([rich]),
    }[given_by]()
    [letter] = admin.add_problems([needy])
    assert package(table, letter).checker.program.files[1].path.read_text() == TESTLIB


def test_domjudges_edition_of_testlib_serves_only_its_own_checker(table, write, tmp_path):
    files = {"checker.cpp": USES_TESTLIB, "testlib.h": f"{TESTLIB}// judgemessage.txt\n"}
    write(files, folder=(folder := write_problem(tmp_path)))
    table.admin.add_problems([folder])
    assert (table.admin.problem_judging("C").protocol, table.admin.has_testlib()) == ("kattis", False)
