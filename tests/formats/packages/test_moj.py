import pytest

from mojlib.formats import read_problem
from mojlib.grading.problem import Limits, Protocol
from mojlib.grading.scoring_groups import subtasks
from tests.formats.samples import names, refusal, write

NAMES = ("sample1", "soma_1_1", "soma_2_1", "soma_2_10", "soma_2_2")
TESTS = {f"tests/{side}/{name}": name for side in ("input", "output") for name in NAMES}


def read(folder, files):
    return read_problem(write(folder, TESTS | files))


def test_a_typical_package(tmp_path):
    problem = read(
        tmp_path,
        {
            "conf": "# limites\nTLMOD[calibrafactor]=2\nULIMITS[-u]=10000\nMEMLIMITMB='64' # pouco\n",
            ".moj-meta.json": '{"display_title": "Somatório"}',
            **dict.fromkeys(("docs/enunciado.md", "docs/enunciado.en.md", "docs/solucao.md"), ""),
            **dict.fromkeys(("sols/good/a.c", "sols/slow/b.py", "sols/upcoming/c.c"), ""),
        },
    )
    assert names(problem) == ["sample1", "soma_1_1", "soma_2_1", "soma_2_2", "soma_2_10"]
    assert (problem.title, problem.limits.memory_mib, problem.notes) == ("Somatório", 64, ())
    assert (problem.timing.stated, problem.timing.factor, problem.timing.per_language) == (False, 2, True)
    assert [statement.language for statement in problem.statements] == ["en", "pt"]
    assert [solution.program.name for solution in problem.solutions] == ["good/a.c", "slow/b.py"]
    assert {test.points for test in problem.tests} == {20}


@pytest.mark.parametrize("line", ["touch {}", "CPUNEEDED=$(touch {})"])
def test_conf_is_parsed_and_never_run(tmp_path, line):
    conf = {"conf": line.format(tmp_path / "ran")}
    assert refusal(write(tmp_path, TESTS | conf)).code == "unsupported_setting"
    assert not (tmp_path / "ran").exists()


def test_samples_may_be_hidden(tmp_path):
    assert not any(test.sample for test in read(tmp_path, {"conf": "SAMPLE=não"}).tests)


@pytest.mark.parametrize(
    ("files", "stated", "seconds", "memory_mib"),
    [
        ({"conf": "ULIMITS[-v]=$((128 * 1024))"}, False, 5, 128),
        ({"conf": "ULIMITS[-v]=131072\nMEMLIMITMB=64"}, False, 5, 64),
        ({"conf": "ULIMITS[-v]=unlimited\nTLMOD[calibrafactor]=1.980+0"}, True, 2, 1024),
        ({"conf": 'TLMOD[calibrafactor]="7+2"'}, False, 12, 1024),
        ({"tl": "#importado\nTL[default]=3"}, True, 3, 1024),
        ({"tl": "TL[default]=3", "sols/good/a.c": ""}, False, 5, 1024),
    ],
)
def test_limits(tmp_path, files, stated, seconds, memory_mib):
    problem = read(tmp_path, files)
    assert (problem.timing.stated, problem.limits) == (stated, Limits(seconds, memory_mib))


def test_languages_and_tags(tmp_path):
    files = {
        ".moj-meta.json": '{"languages": ["py", "c"], "public": true}',
        "tags": "#grafos\n\n#busca binária\n",
        "scripts/c/compile.sh": "cat > Makefile <<'EOF'\nCFLAGS=-O1 -std=c99\n%: %.c\n\t@gcc $^ -o $@ -lm\nEOF\nmake",
        "scripts/c/run.sh": "source binfile.sh\nexec ./$BIN < /tmp/in > /tmp/out",
        "scripts/java/compare.sh": "exit 4",
    }
    problem = read(tmp_path, files)
    assert (problem.allowed_languages, problem.tags) == (("python", "pypy", "c"), ("grafos", "busca binária"))
    assert problem.settings_for("c").compile_flags == ("-O1", "-std=c99", "-lm")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("scripts/c/compile.sh", "if grep -q qsort *.c; then exit 1; fi"),
        ("scripts/c/run.sh", "./$BIN < /tmp/in | sort > /tmp/out"),
        ("scripts/c/prep.sh", "cp $PROBLEMTEMPLATEDIR/words $1"),
        ("scripts/c/compile.sh", "cat > words.txt <<'EOF'\nword\nEOF"),
        ("scripts/cpp/compare.sh", "exit 4"),
        ("scripts/rs/compile.sh", "cat > jury.rs <<'EOF'\nfn main() {}\nEOF"),
        ("scripts/compare.sh", "exec $MOJTOOLS_DIR/bridge"),
        ("scripts/summary.sh", "SCORE=7"),
        ("scripts/arbitro.c", ""),
        ("tests/output/lost", ""),
        ("tests/score", "s* - 100 pontos, or 50"),
    ],
)
def test_what_cannot_be_followed_is_refused_by_name(tmp_path, name, text):
    assert name in str(refusal(write(tmp_path, TESTS | {name: text})))


def test_limits_by_language(tmp_path):
    modified = read(
        tmp_path / "a", {"conf": "TLMOD[java.sum]=1\nTLMOD[java.mult]=2\nTLMOD[java.drift]=0.5"}
    ).with_limits(1)
    assert [modified.limits_for(language).cpu_seconds for language in ("c", "java")] == [1, 4.5]
    fixed = read(tmp_path / "b", {"conf": "TLOVERRIDE[default]=2\nTLOVERRIDE[py]=6\nTLMOD[java.mult]=2"})
    assert [fixed.limits_for(language).cpu_seconds for language in ("c", "java", "python", "pypy")] == [
        2,
        2,
        6,
        6,
    ]


def test_groups(tmp_path):
    problem = read(
        tmp_path,
        {
            "tests/score": "# grupos\r\nsample* - 0 pontos\r\nsoma_*, x* - 70 pontos\r\nsoma_1_* - 50 pontos\r\n"
        },
    )
    assert [(group.points, len(group.members)) for group in subtasks(problem)] == [(70, 3), (50, 1)]
    assert problem.points == 120


@pytest.mark.parametrize(
    ("score", "code"), [("soma* - 100 pontos", "ungrouped_test"), ("s* - 1\nx* - 99", "empty_group")]
)
def test_groups_that_cannot_be_scored_are_refused(tmp_path, score, code):
    assert refusal(write(tmp_path, TESTS | {"tests/score": score})).code == code


def test_each_kind_of_judging_script(tmp_path):
    pointer = {"scripts/compare.sh": 'exec "$MOJTOOLS_DIR/bridge"'}
    assert read(tmp_path / "a", {"scripts/compare.sh": "exit 4"}).checker.protocol is Protocol.MOJ
    assert read(tmp_path / "b", pointer | {"scripts/checker.cpp": ""}).checker.protocol is Protocol.TESTLIB
    interactive = read(tmp_path / "c", pointer | {"scripts/arbitro.py": ""})
    assert (interactive.interactor.protocol, interactive.checker, interactive.tests[0].sample) == (
        Protocol.MOJ,
        None,
        False,
    )


def test_a_function_problem_takes_only_the_languages_with_a_driver(tmp_path):
    scripts = {
        "scripts/c/compile.sh": "cat > /tmp/rwdir/jury.c <<'EOF'\nint main() {}\nEOF\n"
        "cat > Makefile << 'EOF'\nall:\nEOF\n",
        "scripts/hs/compile.sh": "ghc",
    }
    problem = read(tmp_path, scripts)
    (driver,) = problem.settings_for("c").files
    assert (problem.allowed_languages, driver.name, driver.path.read_text()) == (
        ("c",),
        "jury.c",
        "int main() {}\n",
    )
