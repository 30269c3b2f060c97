"""The analysis of a contest: pandas in, pandas and figures out. `mojlib.load` gives the frames."""

from mojlib.analysis.camp import Camp, find_contest, load
from mojlib.analysis.coefficients import cohen_kappa, krippendorff_alpha

__all__ = ["Camp", "cohen_kappa", "find_contest", "krippendorff_alpha", "load"]
