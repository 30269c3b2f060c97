"""Compares an output with the answer, as bytes.

The likely cases come first and cost a few passes in C: equal bytes, then the same text with other blanks
at line ends. Whatever is left is walked block by block, so that memory stays small and a wrong output is
read no further than its first fault.
"""

import codecs
import re
from dataclasses import dataclass, replace
from functools import partial

from mojlib.grading.compare import pieces
from mojlib.grading.compare.numbers import first_distant, first_other_integer, plainly_close
from mojlib.grading.compare.pieces import Fault
from mojlib.grading.messages import worded
from mojlib.grading.problem import Comparison, Mode
from mojlib.i18n import N_
from mojlib.rules.verdicts import Verdict

WHITESPACE = b" \t\n\r\v\f"
TO_SPACES = bytes.maketrans(WHITESPACE, b" " * len(WHITESPACE))
QUOTED_BYTES = 40
LONG_BYTES = 1 << 20
BY_LINES = (Mode.LINES, Mode.LINE_TOKENS, Mode.FILLED_LINES, Mode.SQUEEZED_LINES)


@dataclass(frozen=True)
class Mismatch:
    verdict: Verdict  # WA or PE
    message: str
    output_offset: int
    answer_offset: int


def compare(output: bytes, answer: bytes, comparison: Comparison) -> Mismatch | None:
    """None if the output is right."""
    mode = comparison.mode
    if mode is Mode.ANYTHING or output == answer:
        return None
    if mode is Mode.EXACT:
        return _other_bytes(output, answer)

    output, answer = output.removeprefix(codecs.BOM_UTF8), _as_a_program_prints(answer)
    if comparison.first_line_only:
        output, answer = output.partition(b"\n")[0], answer.partition(b"\n")[0]
    if mode in (Mode.NO_WHITESPACE, Mode.NO_NEWLINES):
        return _compare_without(
            WHITESPACE if mode is Mode.NO_WHITESPACE else b"\r\n", output, answer, comparison
        )
    if mode is Mode.SPACED_TOKENS:
        return _compare_tokens(output, answer, comparison) or _compare_spacing(output, answer)
    if mode is Mode.STRICT_LINES:
        return _compare_strict_lines(output, answer, comparison)

    if _same_but_for_line_ends(output, answer):
        return None
    if mode not in BY_LINES and _long_and_same_but_for_blanks(output, answer):
        return None
    output, answer = output.rstrip(), answer.rstrip()
    if output == answer:
        return None
    if mode is Mode.SQUEEZED_LINES:
        return _compare_squeezed_lines(output, answer, comparison)
    if mode is Mode.FILLED_LINES and not _compare_lines(_filled(output), _filled(answer), comparison):
        return None
    if mode in BY_LINES:
        return _compare_lines(output, answer, comparison)
    if _same_but_for_separators(output, answer):
        return None
    return _compare_tokens(output, answer, comparison)


def _as_a_program_prints(answer: bytes) -> bytes:
    """Undoes what an editor or PowerShell may have done to the answer."""
    if answer.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        answer = answer.decode("utf-16", "replace").encode()
    if b"\n" not in answer:
        answer = answer.replace(b"\r", b"\n")
    return answer.removeprefix(codecs.BOM_UTF8)


def _line_end(text: bytes) -> bytes:
    """The first line feed, with the blanks before it."""
    line = text[: text.find(b"\n") + 1]
    return line[len(line.rstrip()) :]


def _same_but_for_line_ends(output: bytes, answer: bytes) -> bool:
    """Whether one is the other with the same blanks added to every line, as a loop or Windows adds them.

    It goes block by block: fresh memory for a copy of the whole would cost more than all the rest.
    """
    short, long = sorted((output, answer), key=len)
    plain, padded = _line_end(short), _line_end(long)
    if not plain or not padded or len(padded) > 8:
        return False
    start = offset = 0
    count = 0 if plain == padded else -1  # then they may differ only at the very end
    while 0 < (end := short.find(b"\n", start + pieces.BLOCK_BYTES) + 1) < len(short) - pieces.BLOCK_BYTES:
        block = short[start:end].replace(plain, padded, count)
        if not long.startswith(block, offset):
            return False
        start, offset = end, offset + len(block)
    return short[start:].rstrip().replace(plain, padded) == long[offset:].rstrip()


def _same_but_for_separators(output: bytes, answer: bytes) -> bool:
    """Whether they differ only in which blank stands between two tokens."""
    head = slice(pieces.BLOCK_BYTES)
    return (
        len(output) == len(answer)
        and output[head].translate(TO_SPACES) == answer[head].translate(TO_SPACES)
        and output.translate(TO_SPACES) == answer.translate(TO_SPACES)
    )


def _long_and_same_but_for_blanks(output: bytes, answer: bytes) -> bool:
    """It is tried only where much is left after the first difference, and the tokens there agree."""
    start = pieces.end_of_common_pieces(output, answer, pieces.TOKENS)
    if len(answer) - start < LONG_BYTES:
        return False
    ours, theirs = (text[start : start + pieces.BLOCK_BYTES].split()[:-1] for text in (output, answer))
    if pieces.first_unequal(ours, theirs) is not None:
        return False
    from mojlib.grading.compare.blanks import same_tokens

    return same_tokens(output, answer, start)


def _compare_tokens(output: bytes, answer: bytes, comparison: Comparison) -> Mismatch | None:
    first_fault: pieces.FirstFault = pieces.first_unequal
    if comparison.mode is Mode.INTEGERS:
        first_fault = first_other_integer
    elif comparison.absolute_tolerance is not None or comparison.relative_tolerance is not None:
        absolute, relative = comparison.absolute_tolerance, comparison.relative_tolerance
        if len(answer) > pieces.BLOCK_BYTES and plainly_close(output, answer, absolute, relative):
            return None
        underscores = b"_" in output or b"_" in answer
        first_fault = partial(
            first_distant, absolute=absolute, relative=relative, has_underscores=underscores
        )
    fault = pieces.find_fault(output, answer, pieces.TOKENS, comparison.case_sensitive, first_fault)
    return fault and _wrong_token(output, answer, fault)


def _compare_lines(output: bytes, answer: bytes, comparison: Comparison) -> Mismatch | None:
    cutting = pieces.LINES if comparison.mode is Mode.LINES else pieces.LINES_OF_TOKENS
    fault = pieces.find_fault(output, answer, cutting, comparison.case_sensitive)
    if fault is None:
        return None
    message = N_("Line {line}: the tokens are right, but the spaces or line breaks are not.")
    return _compare_tokens(output, answer, comparison) or Mismatch(
        Verdict.PE, worded(message, line=_line_number(output, fault.output_offset)), *fault
    )


def _filled(text: bytes) -> bytes:
    return re.sub(rb"\n\s+", b"\n", text.lstrip())


def _compare_squeezed_lines(output: bytes, answer: bytes, comparison: Comparison) -> Mismatch | None:
    ours, theirs = (_filled(text.translate(None, b" \t\r\v\f")) for text in (output, answer))
    if not pieces.find_fault(ours, theirs, pieces.LINES, comparison.case_sensitive):
        return None
    mismatch = _compare_lines(output, answer, comparison)
    return mismatch and replace(mismatch, verdict=Verdict.WA)


def _compare_strict_lines(output: bytes, answer: bytes, comparison: Comparison) -> Mismatch | None:
    ours, theirs = (text.replace(b"\r\n", b"\n").removesuffix(b"\n") for text in (output, answer))
    if ours == theirs:
        return None
    return _compare_tokens(output, answer, comparison) or _other_bytes(ours, theirs)


def _compare_spacing(output: bytes, answer: bytes) -> Mismatch | None:
    ours, theirs = (re.sub(rb"\S+", b"x", text.replace(b"\r\n", b"\n")) for text in (output, answer))
    if ours == theirs:
        return None
    line = _line_number(ours, pieces.common_prefix(ours, theirs))
    message = N_("Line {line}: the tokens are right, but the spaces or line breaks are not.")
    starts = (pieces.start_of_line(text, line - 1) for text in (output, answer))
    return Mismatch(Verdict.WA, worded(message, line=line), *starts)


def _compare_without(dropped: bytes, output: bytes, answer: bytes, comparison: Comparison) -> Mismatch | None:
    ours, theirs = output.translate(None, dropped), answer.translate(None, dropped)
    if ours == theirs or (not comparison.case_sensitive and ours.lower() == theirs.lower()):
        return None
    return _compare_tokens(output, answer, comparison) or _other_bytes(output, answer)


def _other_bytes(output: bytes, answer: bytes) -> Mismatch:
    offset = pieces.common_prefix(output, answer)
    expected, found = (repr(text[offset : offset + 10])[1:] for text in (answer, output))
    message = N_("Line {line}: expected {expected}, found {found}.")
    line = _line_number(output, offset)
    return Mismatch(Verdict.WA, worded(message, line=line, expected=expected, found=found), offset, offset)


def _wrong_token(output: bytes, answer: bytes, fault: Fault) -> Mismatch:
    found, expected = _quote(output, fault.output_offset), _quote(answer, fault.answer_offset)
    if not found:
        message = N_("The output ends where {expected} was expected.")
    elif not expected:
        message = N_("Line {line}: found {found} after the end of the answer.")
    else:
        message = N_("Line {line}: expected {expected}, found {found}.")
    line = _line_number(output, fault.output_offset)
    return Mismatch(Verdict.WA, worded(message, line=line, expected=expected, found=found), *fault)


def _quote(text: bytes, offset: int) -> str:
    """The token that starts at the offset, cut short and with control characters spelt out."""
    token = b"".join(text[offset : offset + QUOTED_BYTES + 1].split()[:1])
    ellipsis = "…" if len(token) > QUOTED_BYTES else ""
    return repr(token[:QUOTED_BYTES].decode(errors="replace") + ellipsis) if token else ""


def _line_number(text: bytes, offset: int) -> int:
    return text.count(b"\n", 0, offset) + 1
