"""The analysis of a contest: pandas in, pandas and figures out.

`mojlib.load` gives the frames, `analyse` all that is known of the judges, and the module `charts` the figures.
"""

from mojlib.analysis.camp import Camp, load
from mojlib.analysis.coefficients import cohen_kappa, krippendorff_alpha, pair_agreements, table_agreement
from mojlib.analysis.debrief import problem_summary, waiting_times
from mojlib.analysis.performance import judge_performance
from mojlib.analysis.sampling import sample_bound
from mojlib.analysis.study import Study, analyse
from mojlib.analysis.trends import trend_by_round
from mojlib.client import find_contest

__all__ = [
    "Camp",
    "Study",
    "analyse",
    "camp",
    "charts",
    "cohen_kappa",
    "find_contest",
    "judge_performance",
    "krippendorff_alpha",
    "load",
    "pair_agreements",
    "problem_summary",
    "sample_bound",
    "table_agreement",
    "trend_by_round",
    "waiting_times",
]
