"""Which files a source opens, and what would mend it if they are not the task's."""

import re
from collections.abc import Iterable
from dataclasses import replace

from mojlib.batch.pragmas import Token
from mojlib.batch.slips import Slip
from mojlib.grading.job import Job
from mojlib.text import CHINESE, UNICODE, decode

LITERAL = r'"((?:[^"\\]|\\.)*+)"'
C_OPENINGS = (
    re.compile(rf'\bf(?:re)?open \( {LITERAL} , "(?P<how>[rwa])'),
    re.compile(rf"\b(?P<how>[io])fstream \w+ [({{] {LITERAL}"),
    re.compile(rf"\b(?P<how>\w+) \. open \( {LITERAL}"),
)
ANY_C_OPENING = re.compile(r"\b(?:f(?:re)?open \(|[io]?fstream \w+ [({]|\. open \(|open \()")
PASCAL_COMMENT = re.compile(r"('[^'\n]*')|\{[^}]*\}?|\(\*.*?(?:\*\)|\Z)|//[^\n]*", re.DOTALL)
PASCAL_OPENING = re.compile(r"\bassign(?:file)?\s*\(\s*(\w+)\s*,\s*(?:'([^']*)'\s*\))?", re.IGNORECASE)

Opened = tuple[list[str], list[str]]
"""The names that a source reads, and those that it writes."""


def opened_in_c(tokens: Iterable[Token]) -> Opened | None:
    """None if it opens a file whose name is not written out."""
    text = " ".join(token.text for token in tokens).replace('" "', "")
    reads: list[str] = []
    writes: list[str] = []
    for pattern in C_OPENINGS:
        for found in pattern.finditer(text):
            name = found[3 - pattern.groupindex["how"]]
            (writes if re.search("^[wao]|out", found["how"], re.IGNORECASE) else reads).append(name)
    return (reads, writes) if len(reads) + len(writes) == len(ANY_C_OPENING.findall(text)) else None


def opened_in_pascal(source: bytes) -> Opened | None:
    text = PASCAL_COMMENT.sub(lambda found: found[1] or " ", source.decode("latin-1"))
    rewritten = set(re.findall(r"\brewrite\s*\(\s*(\w+)", text.lower()))
    reads: list[str] = []
    writes: list[str] = []
    for variable, name in PASCAL_OPENING.findall(text):
        if not name:
            return None
        (writes if variable.lower() in rewritten else reads).append(name)
    return reads, writes


def with_streams_mended(job: Job, opened: Opened) -> tuple[Job, list[Slip]]:
    """The task is given the program's names. One that no file here could have is corrected in the source."""
    slips, source = [], job.source
    files = {"stdin": job.problem.input_file, "stdout": job.problem.output_file}
    for code, (standard, wanted), names in zip(
        ("wrong_input", "wrong_output"), files.items(), opened, strict=True
    ):
        names = [name.removeprefix("./") for name in names]
        if wanted in names or not (wanted or names):
            continue
        found = names[0] if names else ""
        shown = (
            decode(found.replace("\\\\", "\\").encode("latin-1"), (*UNICODE, CHINESE)) if found else standard
        )
        slips.append(Slip(code, {"found": shown, "wanted": wanted or standard}))
        files[standard] = found
        if found and (not re.fullmatch(r"\w[\w. -]*", found, re.ASCII) or opened[0] == opened[1]):
            files[standard] = wanted or standard
            source = source.replace(found.encode("latin-1"), files[standard].encode(), 1)
    problem = replace(job.problem, input_file=files["stdin"], output_file=files["stdout"])
    return replace(job, problem=problem, source=source), slips
