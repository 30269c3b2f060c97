"""How a file was saved never changes a verdict.

Sources, answers and outputs are converted to meet the inputs: to UTF-8, unless the inputs are themselves in GBK or
Windows-1252. Only for a language that needs UTF-8 is such an input converted instead.
"""

from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from mojlib.grading.problem import Problem, Test
from mojlib.text import (
    BYTE_ORDER_MARKS,
    CHINESE,
    SAMPLE_BYTES,
    UNICODE,
    WESTERN,
    decode,
    encoding_of,
    is_ascii,
    likely_encodings,
)

SHORT_BYTES = 32  # chardet tells UTF-16 by its zeros only in more, so less is shown to it again and again
KEPT_BYTES = 4096  # of each file's words that are not ASCII


def _foreign_words(path: Path) -> bytes:
    """A sample. It is empty for a file in ASCII, and for one that is lost, which its test will report."""
    with suppress(OSError):
        return _sample(path, path.stat().st_mtime_ns)
    return b""


@lru_cache(maxsize=4096)
def _sample(path: Path, _modified: int) -> bytes:
    with path.open("rb") as file:
        while block := file.read(SAMPLE_BYTES):
            if b"\0" in block:  # UTF-16, whose words cannot be told apart yet
                return block[:KEPT_BYTES]
            if not block.isascii():
                words = (block + file.readline(SAMPLE_BYTES)).split()
                return b"\n".join([*(word for word in words if not word.isascii()), b""])[:KEPT_BYTES]
    return b""


@lru_cache(maxsize=4096)
def _certain_text(sample: bytes) -> str:
    encoding = encoding_of(sample)
    return sample.decode(encoding, "ignore") if encoding in UNICODE else ""


def known_text(problem: Problem) -> str:
    """Words of the problem that are sure to be read right: its answers', else its title's and statement's."""
    answers = dict.fromkeys(_certain_text(_foreign_words(test.answer)) for test in problem.tests)
    if not (text := "\n".join(answers)).isascii():
        return text
    statements = (one.file for one in problem.statements if not one.file.name.lower().endswith(".pdf"))
    return "\n".join([problem.title, *(_certain_text(_foreign_words(file.path)) for file in statements)])


def input_encoding(tests: tuple[Test, ...], known: str) -> str:
    sample = next(filter(None, (_foreign_words(test.input) for test in tests)), b"")
    encoding = encoding_of(sample, likely_encodings(sample, known))
    return encoding if encoding in (CHINESE, WESTERN) else "utf-8"


def _is_unmarked_utf16(data: bytes) -> bool:
    return b"\0" in data and len(data) % 2 == 0 and not data.startswith(BYTE_ORDER_MARKS)


def converted(data: bytes, known: str, target: str = "utf-8") -> bytes:
    """With no byte order mark. Bytes that are no text stay apart from each other, as they must not compare equal."""
    sample = data * SHORT_BYTES if len(data) < SHORT_BYTES and _is_unmarked_utf16(data) else data
    encoding = encoding_of(sample, likely_encodings(data, known))
    if encoding == target:
        return data
    return data.decode(encoding, "backslashreplace").encode(target, "backslashreplace")


def alike(output: bytes, answer: bytes, target: str = "utf-8") -> tuple[bytes, bytes]:
    """Both in one encoding. Each is what is known of the other."""
    if is_ascii(answer) and not output.startswith(BYTE_ORDER_MARKS):
        return output, answer
    answer = converted(answer, decode(output), target)
    return converted(output, answer.decode(target, "replace"), target), answer


def for_the_jury(test: Test, output: bytes) -> tuple[bytes, bytes | Path]:
    """The output and the answer, as a checker or an interactor gets them."""
    if not _foreign_words(test.answer) and not output.startswith(BYTE_ORDER_MARKS):
        return output, test.answer
    return alike(output, test.answer.read_bytes(), input_encoding((test,), decode(output)))


def input_as_utf8(test: Test) -> bytes | Path:
    """For a language whose strings cannot be put in the input's encoding.

    If the answer is ASCII, the task may be to count bytes, and nothing of the input is printed. So it stays.
    """
    if not (words := _foreign_words(test.answer)):
        return test.input
    encoding = input_encoding((test,), decode(words))
    return test.input if encoding == "utf-8" else test.input.read_bytes().decode(encoding, "replace").encode()
