"""The conventions of input validators."""

import re
from pathlib import Path

from mojlib.grading.build import CompileError
from mojlib.grading.languages.definitions import SCRIPT, find_language
from mojlib.grading.languages.sources import PYTHON_2, RUNS_BY_ITSELF
from mojlib.grading.problem import Program

KATTIS_VALID = 42
MESSAGE_LETTERS = 400
PORTING_ERROR = re.compile(r"\b(Attribute|Import|ModuleNotFound|Name|Syntax|Type)Error\b")
"""How Python 2 code fails in Python 3. It says nothing about the input."""


def is_checktestdata(program: Program) -> bool:
    return program.files[0].name.endswith(".ctd")


def is_in_a_known_language(program: Program) -> bool:
    """Any other would be taken for a shell script, and seem to reject every input."""
    main = program.files[0]
    if find_language(main.name) or Path(main.name).suffix in SCRIPT.extensions or is_checktestdata(program):
        return True
    return main.path.read_bytes().startswith(RUNS_BY_ITSELF)


def asks_for_python_2(program: Program) -> bool:
    return bool(PYTHON_2.match(program.files[0].path.read_bytes()))


def checktestdata_as_python(script: Path) -> bytes:
    """The script is translated here, and runs in the sandbox like any other validator."""
    from checktestdata.parser import parse
    from checktestdata.tokenizer import tokenize

    try:
        return str(parse(tokenize(script.read_bytes())).python_code(standalone=True)).encode()
    except Exception as error:  # its syntax errors have no common class
        raise CompileError(str(error)) from error
