"""Seeded damage to one file of each format. It is read or refused, and nothing else ever goes wrong."""

import json
import random
import re

import pytest

from mojlib import Refused, check_folder
from mojlib.formats import find_problems, read_problem, scratch
from mojlib.formats.contest_api import only_file
from mojlib.formats.statements.statement import to_html
from mojlib.formats.tables.roster import read_roster
from mojlib.formats.tables.runs import read_runs
from mojlib.grading.languages.definitions import read_languages
from mojlib.grading.problem import File, Statement
from tests.batch import folders
from tests.formats.packages import test_moj, test_polygon
from tests.formats.samples import pairs, write, zipped

TRIES = 80
JUNK = [
    "",
    "0",
    "-1",
    "1e999",
    "nan",
    "9" * 30,
    "1/0",
    "null",
    "[]",
    "{}",
    "[1]",
    "%s",
    "%",
    "../x",
    "é",
    "\0",
    "\n",
]
JUNK += [*"\"'\\{}[]$&<>=@:,#*", "true", "\\begin{x}", "\\end{itemize}"]

KATTIS = pairs("data/sample/1", "data/secret/g/1") | {
    "problem.yaml": "name: Sum\ntype: scoring\nvalidator_flags: float_tolerance 1e-6\n"
    "limits:\n  memory: 64\n  time_multiplier: 3\n",
    "domjudge-problem.ini": "name = 'Sum'\ntimelimit = 2.5\n",
    "data/secret/g/testdata.yaml": "accept_score: 30\nrange: 0 30\ngrader_flags: min\non_reject: break\n",
}
KATTIS_2025 = pairs("data/sample/1", "data/secret/g/1") | {
    "problem.yaml": "problem_format_version: 2025-09\nname: {en: Sum}\ntype: [scoring]\n"
    "limits: {time_limit: 2}\nconstants: {n: 5}\n",
    "data/secret/g/test_group.yaml": "max_score: 100\nscore_aggregation: min\nargs: [a]\nrequire_pass: sample\n",
    "submissions/accepted/a.py": "",
    "submissions/submissions.yaml": "accepted/a.py:\n  permitted: [AC]\n  score: [10, 100]\n",
}
POLYGON = dict.fromkeys(test_polygon.FILES, "") | {"problem.xml": test_polygon.XML}
MOJ = test_moj.TESTS | {
    "conf": "MEMLIMITMB=64\nTLMOD[calibrafactor]=2\nTLMOD[java.sum]=1\nTLOVERRIDE[default]=2\n",
    "tests/score": "soma_1_* - 40 pontos\nsoma_2_*, sample* - 60 pontos\n",
    "scripts/c/compile.sh": "cat > /tmp/rwdir/jury.c <<'EOF'\nint main() {}\nEOF\n",
    ".moj-meta.json": '{"display_title": "Soma"}',
}
ARBITER = (
    folders.arbiter([folders.task_info(more="MARK=1@30\nMARK=2@70\n")]) | folders.data() | folders.source()
)
ARBITER |= {"player.info": "HL-001@张三\n", "batch.yaml": "tasks:\n  sum:\n    points: 50\n"}
CASE = {
    "fullScore": 100,
    "timeLimit": 1000,
    "memoryLimit": 64,
    "inputFiles": ["sum1.in"],
    "outputFiles": ["sum1.ans"],
}
TASK = {
    "problemTitle": "sum",
    "sourceFileName": "sum",
    "taskType": 0,
    "comparisonMode": 3,
    "realPrecision": 3,
}
LEMON = folders.data(place="data") | {
    "source/a/sum.c": "",
    "a.cdf": json.dumps({"tasks": [TASK | {"testCases": [CASE]}]}),
}
CONTEST = pairs("a/1", "b/1") | {"problems.yaml": "- id: b\n  label: A\n- {id: a, label: B}\n"}
TEXTS = {
    "runs.csv": "team,problem,seconds,verdict\nana,A,0:10:05,WA\n007,b,700.5,OK\n",
    "languages.toml": '[cpp]\nflags = ["-O2"]\nextra_memory_mib = 5\nenvironment = { A = "1" }\n',
    "a.html": "<h1>Sum</h1><p>$$$a &lt; b$$$ \\(x\\) <img src='a.png'> <code>$a$</code></p>",
    "roster.csv": 'Camp\nlogin;name;guest\n007;"Bond; J";no\nana.judge;Ana;\n',
    "a.tex": "\\problemname{Sum}\\newcommand{\\n}[1]{#1}\n$a_i \\le \\n{5}$ "
    "\\begin{itemize}\\item \\textbf{x}\\end{itemize}\n"
    "\\begin{tabular}{|l|r|} 1 & 2 \\\\ \\hline\\end{tabular} \\includegraphics[width=5cm]{a} \\[\\frac{1}{2}\\]",
    "a.md": "# Sum\n\n$a_i \\le 5$ ![x](a.png) [y](#z)\n\n$$\\frac{1}{2}$$\n\n| a | b |\n|---|---|\n| 1 | 2 |\n",
}


def read_text(folder):
    for name in ("a.tex", "a.md", "a.html"):
        to_html(Statement(File(name, folder / name)))
    read_roster((folder / "roster.csv").read_bytes())
    read_runs((folder / "runs.csv").read_bytes())


def read_own_languages(folder):
    read_languages(folder / "languages.toml")


def damaged(text, chance):
    pieces = re.findall(r"[\w.]+|\W", text)
    for _ in range(chance.randint(1, 2)):
        words = [place for place, piece in enumerate(pieces) if piece[:1].isalnum()]
        pieces[chance.choice(words if chance.random() < 0.7 else range(len(pieces)))] = chance.choice(JUNK)
    return "".join(pieces)


@pytest.mark.parametrize(
    ("read", "files", "name"),
    [
        pytest.param(read, files, name, id=f"{kind}-{name}")
        for kind, read, files, names in [
            ("kattis", read_problem, KATTIS, "problem.yaml domjudge-problem.ini data/secret/g/testdata.yaml"),
            (
                "2025",
                read_problem,
                KATTIS_2025,
                "problem.yaml data/secret/g/test_group.yaml submissions/submissions.yaml",
            ),
            ("polygon", read_problem, POLYGON, "problem.xml"),
            ("moj", read_problem, MOJ, "conf tests/score scripts/c/compile.sh .moj-meta.json"),
            ("arbiter", check_folder, ARBITER, "setup.cfg day1.info task1_1.info player.info batch.yaml"),
            ("lemon", check_folder, LEMON, "a.cdf"),
            ("text", read_text, TEXTS, "roster.csv runs.csv a.tex a.md a.html"),
            ("own", read_own_languages, TEXTS, "languages.toml"),
            ("contest", find_problems, CONTEST, "problems.yaml"),
        ]
        for name in names.split()
    ],
)
def test_damage_is_read_or_refused(tmp_path, read, files, name):
    read(write(tmp_path, files))
    chance, crashes = random.Random(name), {}
    for _ in range(TRIES):
        write(tmp_path, {name: (text := damaged(files[name], chance))})
        try:
            read(tmp_path)
        except Refused as refusal:
            assert refusal.sentence()  # noqa: PT017
        except Exception as error:
            crashes[repr(error)[:100]] = text
    assert crashes == {}


@pytest.mark.parametrize("read", [read_problem, lambda path: only_file(path.read_bytes(), 100)])
def test_a_damaged_zip_is_read_or_refused(tmp_path, read):
    path = zipped(tmp_path / "a.zip", pairs("é/1") if read is read_problem else {"a.c": "int a;"})
    whole, chance, outcomes = path.read_bytes(), random.Random(1), set()
    for _ in range(5 * TRIES):
        data = bytearray(whole)
        data[chance.randrange(len(data))] = chance.choice([0, 1, 47, 255, chance.randrange(256)])
        path.write_bytes(data)
        try:
            with scratch.removed_afterwards():
                read(path)
            outcomes.add("read")
        except Refused as refusal:
            outcomes.add(refusal.code)
    assert outcomes >= {"read", "bad_zip"}
