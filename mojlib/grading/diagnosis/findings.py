"""From what a sanitizer or a runtime wrote on stderr to a line of the source and a plain sentence."""

import re
from dataclasses import dataclass
from signal import SIGFPE, strsignal

from mojlib.i18n import N_

MAX_FINDINGS = 3
DETAIL_CHARACTERS = 300

CRASH = N_("The program crashed here.")
SENTENCES = {
    r"signed integer overflow|negation of|division of .* by -1": N_(
        "The result is too large for its type. Use a wider one, or reduce it sooner."
    ),
    r"shift exponent|left shift of": N_("This shift does not fit its type. For 64 bits, write 1LL << k."),
    r"outside the range of representable": N_("This number does not fit the integer type that it is put in."),
    rf"division by zero|ZeroDivisionError|by zero|signal {SIGFPE:d}\b": N_("It divides by zero."),
    r"!this->empty\(\)|!empty\(\)|empty (list|deque|set)|EmptyStack": N_(
        "It takes an element from an empty container."
    ),
    r"out of bounds|insufficient space|Assertion '.*(size\(\)|_Nm)|out.of.range|IndexError|OutOfBounds": N_(
        "An index is outside the array. Check its size, and the bounds of the loop."
    ),
    r"null pointer|NullPointerException|'NoneType'": N_("It uses a null value as if it were an object."),
    r"end of a value-returning function": N_("This function can end without returning a value."),
    r"not a valid value for type": N_("It reads a variable that was never set, or has been overwritten."),
    r"bad_alloc|length_error|bad_array_new|variable length array|NegativeArraySize|MemoryError": N_(
        "It asks for an array of a negative or enormous size."
    ),
    r"RecursionError|StackOverflow": N_("The recursion goes too deep."),
    r"EOFError|NoSuchElementException": N_("It asks for more input, or more elements, than there are."),
    r"invalid literal|could not convert|values to unpack|NumberFormat|InputMismatch|invalid_argument": N_(
        "The text is not in the form that this line expects, or the number is too large for its type."
    ),
    r"KeyError": N_("It looks up a key that is not there."),
    r"NameError|UnboundLocalError": N_("It uses a name that has no value yet."),
    r"Assertion": N_("An assertion failed."),
    r"Segmentation fault|Bus error|misaligned address|free\(\)|malloc\(\)|corrupt": N_(
        "It touched memory that is not its own. Look for a bad index, pointer or iterator, here or earlier."
    ),
    r"runtime error": N_("The language does not define what this does."),
}
"""By a pattern in the report. The first that fits is taken."""

REPORT = re.compile(r"^(.*?): (runtime error: .*)((?:\n(?!.*runtime error: |mojlib: ).*)*)", re.MULTILINE)
SIGNAL = re.compile(r"^mojlib: signal (\d+)$", re.MULTILINE)
LAST_WORDS = re.compile(
    r"(Assertion .*|terminate called .*(?:\n +what\(\).*)?|.*(?:free\(\)|malloc\(\)|corrupt).*)\s*\Z"
)
PYTHON_ERROR = re.compile(r"^[\w.]+(?:Error|Exception|Iteration)\b.*", re.MULTILINE)
OTHER_ERROR = re.compile(r"""(?:Exception in thread ".*?" |panic: |panicked at (?:\S+:\n)?)(.*)""")


@dataclass(frozen=True)
class SourceFinding:
    line: int | None  # of the submitted source
    sentence: str  # in English, to be translated
    detail: str  # the tool's own words


def findings_in(stderr: str, filename: str) -> tuple[SourceFinding, ...]:
    """In the order in which they happened, and each once. `filename` is the source's, as it was compiled."""
    before, *crash = SIGNAL.split(stderr, maxsplit=1)
    found = [_finding(each[2], _line(each[0], filename)) for each in REPORT.finditer(before)]
    if crash:
        number, trace = crash
        words = LAST_WORDS.search(before[-2000:])
        detail = words[1] if words else f"{strsignal(int(number))} (signal {number})"
        found.append(_finding(detail, _line(trace, filename)))
    elif not found:
        found = _uncaught(stderr, filename)
    first: dict[tuple[int | None, str], SourceFinding] = {}  # a second report of one fault says less
    for each in found:
        first.setdefault((each.line, each.sentence), each)
    distinct = tuple(first.values())
    return distinct if len(distinct) <= MAX_FINDINGS else (*distinct[: MAX_FINDINGS - 1], distinct[-1])


def _uncaught(stderr: str, filename: str) -> list[SourceFinding]:
    """Python names the innermost call last, and the others name it first."""
    lines = re.findall(rf'File "(?:[^"\n]*/)?{re.escape(filename)}", line (\d+)', stderr)
    if lines and (errors := PYTHON_ERROR.findall(stderr)):
        return [_finding(errors[-1], int(lines[-1]))]
    if error := OTHER_ERROR.search(stderr):
        return [_finding(error[1], _line(stderr[error.start() :], filename))]
    return []


def _line(trace: str, filename: str) -> int | None:
    found = re.search(rf"(?<![\w.-]){re.escape(filename)}:([1-9]\d*)", trace)
    return int(found[1]) if found else None


def _finding(report: str, line: int | None) -> SourceFinding:
    sentence = next((text for pattern, text in SENTENCES.items() if re.search(pattern, report)), CRASH)
    return SourceFinding(
        line, sentence, " ".join(report.removeprefix("runtime error: ").split())[:DETAIL_CHARACTERS]
    )
