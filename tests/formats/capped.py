"""Reads one file as a user's command would, in a process with caps on CPU time and memory.

python -m tests.formats.capped READER PATH    prints `read`, or the code of the refusal
"""

import resource
import sys
from pathlib import Path

from mojlib.rules.refusal import Refused

CPU_SECONDS = 20
MEMORY_BYTES = 700 << 20


def packages(path):
    from mojlib.formats import find_problems, read_problem

    return [read_problem(folder) for folder in find_problems(path)]


def statements(path):
    from mojlib.formats.statements.check import check_statements

    check_statements(packages(path))


def batch(path):
    from mojlib import check_folder

    for finding in check_folder(path).findings:
        if finding.level == "error":
            raise Refused(finding.code, "{text}", text=finding.text)


def roster(path):
    from mojlib.formats.tables.roster import read_roster

    read_roster(path.read_bytes())


def runs(path):
    from mojlib.formats.tables.runs import read_runs

    read_runs(path.read_bytes())


def submitted_zip(path):
    from mojlib.formats.contest_api import only_file

    only_file(path.read_bytes(), 1 << 20)


def source(path):
    """All that looks at a source outside the sandbox."""
    from mojlib.batch import pragmas, streams
    from mojlib.grading.languages.definitions import LANGUAGES
    from mojlib.grading.languages.sources import submission_sources
    from mojlib.grading.problem import LanguageSettings
    from mojlib.similarity.tokens import Tokenizer

    for each in path.iterdir():
        text = each.read_bytes()
        for language in (LANGUAGES["java"], LANGUAGES["python"], LANGUAGES["pascal"]):
            submission_sources(language, "a", text, LanguageSettings(language.id))
            Tokenizer().read(text.decode(), language.lexer)
        pragmas.could_breach(pragmas.without_pragmas(text))
        streams.opened_in_c(pragmas.own_tokens(text, text))
        streams.opened_in_pascal(text)


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    try:
        globals()[sys.argv[1]](Path(sys.argv[2]))
    except Refused as refusal:
        print(refusal.code, refusal.sentence(), sep="\n")
    else:
        print("read")
