"""What a notebook does with the outcome of a run: frames and files."""

from fractions import Fraction
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from mojlib.batch.outcome import BatchOutcome
from mojlib.batch.outputs import Outputs
from mojlib.batch.tables import TABLES

if TYPE_CHECKING:
    import pandas as pd


class Results(BatchOutcome):
    def scores(self) -> "pd.DataFrame":
        """The ranking, with provinces and each day's total."""
        return self._frame("ranking")

    def explanations(self) -> "pd.DataFrame":
        """Every zero and every slip, with the "if fixed" score."""
        return self._frame("explanations")

    def tests(self) -> "pd.DataFrame":
        """A row for each test that was run."""
        return self._frame("tests")

    def _frame(self, name: str) -> "pd.DataFrame":
        import pandas as pd

        header, *rows = TABLES[name](self)
        cells = [[float(cell) if isinstance(cell, Fraction) else cell for cell in row] for row in rows]
        return pd.DataFrame(cells, columns=list(header))

    def _repr_html_(self) -> str:
        return self.scores().to_html(index=False, float_format="{:g}".format)

    def save(self, path: str | PathLike[str], *, overwrite: bool = False) -> None:
        """Write a .csv, an .xlsx or an .html report."""
        Outputs(self.plan, files=[Path(path)], overwrite=overwrite).write(self)

    def save_sheets(self, folder: str | PathLike[str], *, overwrite: bool = False) -> None:
        """Write `<ID>.html` for each student, with their own results only."""
        Outputs(self.plan, sheets=Path(folder), overwrite=overwrite).write(self)

    def save_result_files(self, folder: str | PathLike[str], *, overwrite: bool = False) -> None:
        """Write Arbiter's `day<x>/<ID>/<ID>.result` files."""
        Outputs(self.plan, result_files=Path(folder), overwrite=overwrite).write(self)
