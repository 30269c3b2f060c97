"""Arbiter's comparators: the stock ones, which we know by name, and a contest's own `<task>_e` checkers."""

import re
from pathlib import Path

from mojlib.formats.exams.exam import child
from mojlib.formats.packages import testlib
from mojlib.formats.packages.package import Package, first_bytes
from mojlib.grading.problem import Checker, Comparison, File, Mode, Program, Protocol
from mojlib.rules.refusal import Refused

STOCK = {
    "fulltext": Comparison(Mode.EXACT),
    "network": Comparison(Mode.NO_WHITESPACE),
    "mlss_filterspace": Comparison(Mode.NO_WHITESPACE),
    "mlss_nofilterspace": Comparison(Mode.NO_NEWLINES),
    "slss_filterspace": Comparison(Mode.NO_WHITESPACE, first_line_only=True),
    "slss_nofilterspace": Comparison(Mode.NO_NEWLINES, first_line_only=True),
    **{f"{shape}_int": Comparison(Mode.INTEGERS) for shape in ("slsn", "slmn", "mlsn", "mlmn")},
    **{
        f"{shape}_float{digits}": Comparison(Mode.TOKENS, absolute_tolerance=float(f"1e-{digits}"))
        for shape in ("slsn", "slmn", "mlsn", "mlmn")
        for digits in range(1, 6)
    },
}
CHECKER_FOLDERS = ("filter", "evaldata", "data", ".")
SOURCE_ENDINGS = (".cpp", ".cc", ".c", ".pas", ".py")
RUNNABLE = (b"\x7fELF\x02", b"#!")  # a 64-bit Linux program, or a script


def stock_comparison(plug: str) -> Comparison | None:
    """`mlmn_float3` is also spelt `mlmn_float3_e` and `mlmn_float_3e`."""
    name = re.sub(r"_(?=\d)", "", plug.lower())
    return STOCK.get(name) or STOCK.get(re.sub(r"_?e$", "", name))


def find_checker(package: Package, name: str, *places: Path) -> Checker | None:
    for folder in (*places, *(package.folder / place for place in CHECKER_FOLDERS)):
        if program := checker_program(package, folder, name):
            return Checker(program, Protocol.ARBITER)
    return None


def _is_runnable(path: Path) -> bool:
    return path.is_file() and first_bytes(path, 5).startswith(RUNNABLE)


def checker_program(package: Package, folder: Path, name: str) -> Program | None:
    """The file itself if it can run here, or else its source from beside it."""
    built = child(folder, name, f"{name}.exe")
    if built and built.suffix not in SOURCE_ENDINGS and _is_runnable(built):
        return Program(built.name, (File("checker", built),))
    stem = name.removesuffix(".exe")
    if source := child(folder, *(stem + ending for ending in SOURCE_ENDINGS)):
        return testlib.program(package, source)
    if built and built.suffix in SOURCE_ENDINGS:
        return testlib.program(package, built)
    if built:
        raise Refused(
            "foreign_checker",
            "{file} was built for Windows or for 32 bits, and cannot run here. Put its source beside it.",
            file=package.label(built),
        )
    return None
