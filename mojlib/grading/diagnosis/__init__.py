"""Why a run failed: its failing test is run again, with checks or with more time."""

from mojlib.grading.diagnosis.findings import SourceFinding
from mojlib.grading.diagnosis.reruns import Diagnosis, diagnose

__all__ = ["Diagnosis", "SourceFinding", "diagnose"]
