"""The conventions of input validators."""

from pathlib import Path

from mojlib.grading.build import CompileError

KATTIS_VALID = 42
MESSAGE_LETTERS = 400


def checktestdata_as_python(script: Path) -> bytes:
    """The script is translated here, and runs in the sandbox like any other validator."""
    from checktestdata.parser import parse
    from checktestdata.tokenizer import tokenize

    try:
        return str(parse(tokenize(script.read_bytes())).python_code(standalone=True)).encode()
    except Exception as error:  # its syntax errors have no common class
        raise CompileError(str(error)) from error
