import pytest

from mojlib.formats import read_problem
from mojlib.grading.grader import Grader
from mojlib.grading.job import Job
from mojlib.grading.problem import Limits, Protocol
from tests.formats.samples import names, refusal, score_of, write, zipped

DIFF = """#!/bin/bash
diff -q "$1" "$2" >/dev/null
if [ "$?" == "0" ]; then
  exit 4
fi
diff -q -b "$1" "$2"
if [ "$?" == "0" ]; then
  exit 5
fi
exit 6
"""
RUN = '"$sf" -r$nruns -istdin0 -ostdout0 ./run.exe\ncat stdout0\n'
CARRYING = """read -r -d '' Header <<"END"
// of the checker
END
read -r -d '' Source <<"EOF"
#include "mine.h"
EOF
printf "%s" "${Header}" >mine.h
printf "%s" "${Source}" >$CHECKER_PATH
"""
FILES = {
    "description/problem.info": 'basename=soma\r\nfullname="Soma Fácil"\r\ndescfile=soma.txt\r\n'.encode(
        "latin-1"
    ),
    "description/soma.txt": "Some *a* e b.",
    **{f"{folder}/A_{number}": f"{number}\n" for folder in ("input", "output") for number in (2, 10)},
    "limits/cpp": "#!/bin/bash\necho 3\n# repetitions\necho 2\necho 512\necho 4096\nexit 0\n",
    "limits/py3": "echo 6\necho 1\necho 1024\necho 1024\n",
    "compare/cpp": DIFF,
    "compare/py3": DIFF + "# a remark\n",
    "run/cpp": RUN,
    "compile/cpp": 'name="*.c"\ng++ -O2 -o "../$exe" "$name"\n',
    "tests/cpp": "exit 0",
}


def comparing(script):
    return {"compare/cpp": script, "compare/py3": script}


def test_a_zip_with_the_stock_comparison(tmp_path):
    problem = read_problem(zipped(tmp_path / "A.zip", FILES))
    assert (problem.title, names(problem), problem.checker) == ("Soma Fácil", ["A_2", "A_10"], None)
    assert (problem.limits_for("c"), problem.limits_for("pypy")) == (Limits(1.5, 512, 4), Limits(6, 1024, 4))
    assert problem.statements[0].file.path.read_text() == "    Some *a* e b.\n"
    assert score_of(problem, {"A_2": 0}) == 0


def test_its_own_comparison_is_the_checker(tmp_path):
    script = 'read team < "$1"; read right < "$2"; exit $((team == right ? 4 : team))'
    problem = read_problem(write(tmp_path, FILES | comparing(script)))
    with Grader(1) as grader:
        runs = [Job(problem, "python", "a.py", f"print({text})".encode()) for text in ("input()", 5, 6, 0)]
        assert [grader.submit(run).result().verdict for run in runs] == ["AC", "PE", "WA", "JE"]


def test_a_comparison_that_accepts_more_is_not_the_stock_one(tmp_path):
    problem = read_problem(write(tmp_path, FILES | comparing(DIFF.replace("exit 5", "exit 4"))))
    assert problem.checker.protocol is Protocol.BOCA


def test_a_checker_is_taken_out_of_the_compile_scripts(tmp_path):
    files = comparing("./checker.exe $3 $1 $2") | {"compile/cpp": CARRYING, "compile/py3": CARRYING}
    checker = read_problem(write(tmp_path, FILES | files)).checker
    assert checker.protocol is Protocol.TESTLIB
    assert [(file.name, file.path.read_text()) for file in checker.program.files] == [
        ("checker.cpp", '#include "mine.h"'),
        ("mine.h", "// of the checker"),
    ]


def test_so_is_an_interactor_without_what_joins_it_to_the_run(tmp_path):
    script = (
        CARRYING
        + "read -r -d '' Source <<\"EOF\"\n// asks\nEOF\n"
        + 'printf "%s" "${Source}" >interactor.cpp\nprintf "%s" "${Header}" >$PIPE_PATH\nPIPE_PATH="pipe.c"'
    )
    run = 'mkfifo fifo.in fifo.out\nexec ./interactor.exe "stdin0" "stdout0"'
    files = {"compile/cpp": script, "compile/py3": script, "run/cpp": run, "run/py3": run}
    problem = read_problem(write(tmp_path, FILES | comparing("./checker.exe $3 $1 $2") | files))
    assert [[file.name for file in each.program.files] for each in (problem.interactor, problem.checker)] == [
        ["interactor.cpp", "mine.h"],
        ["checker.cpp", "mine.h"],
    ]
    assert problem.checker.program.files[0].path.read_text() == '#include "mine.h"'


@pytest.mark.parametrize(
    ("files", "code", "named"),
    [
        ({"limits/cpp": "echo $((2 * $(./measure)))"}, "unsupported_setting", "measure"),
        ({"limits/cpp": "echo 1\necho 1"}, "bad_setting", "memory"),
        ({"limits/cpp": "echo 1\necho 0\necho 1\necho 1"}, "bad_number", "repetitions"),
        ({"compare/py3": "exit 4"}, "several_checkers", "compare/py3"),
        (comparing("../checker $1 $2"), "unsupported_setting", "../checker"),
        ({"run/cpp": "mkfifo in out\n" + RUN}, "unsupported_file", "run/cpp"),
        ({"run/cpp": RUN.replace("cat stdout0", "cat stdout0 | sort")}, "unsupported_file", "run/cpp"),
        ({"compile/cpp": 'g++ grader.cpp "$name"'}, "unsupported_setting", "grader.cpp"),
        ({"input/A_3": ""}, "missing_file", "output/A_3"),
        ({"output/A_3": ""}, "unused_file", "output/A_3"),
        ({"input/A_3.link": "large"}, "link_escapes", "A_3.link"),
    ],
)
def test_what_cannot_be_followed_is_refused_by_name(tmp_path, files, code, named):
    refused = refusal(write(tmp_path, FILES | files))
    assert (refused.code, named in str(refused)) == (code, True)
