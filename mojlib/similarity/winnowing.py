"""Fingerprints, after Schleimer, Wilkerson and Aiken (2003): the least hash in each window of token runs.

Two sources that have a stretch of GRAM + WINDOW − 1 tokens in common are sure to have a fingerprint in common.
"""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from mojlib.similarity.records import Lines
from mojlib.similarity.tokens import Tokens

GRAM = 8
WINDOW = 4

Hashes = NDArray[np.int64]


@dataclass(frozen=True)
class Fingerprints:
    hashes: Hashes  # in the source's order, so one may recur
    first_lines: NDArray[np.int64]
    last_lines: NDArray[np.int64]

    def lines_of(self, wanted: Hashes) -> Lines:
        found = np.isin(self.hashes, wanted)
        stretches: list[tuple[int, int]] = []
        for first, last in zip(
            self.first_lines[found].tolist(), self.last_lines[found].tolist(), strict=True
        ):
            joins = stretches and first <= stretches[-1][1] + 1
            stretches.append((stretches.pop()[0] if joins else first, last))
        return tuple(stretches)


def fingerprints(tokens: Tokens) -> Fingerprints:
    count = len(tokens.kinds) - GRAM + 1
    if count < WINDOW:
        return Fingerprints(*[np.zeros(0, np.int64)] * 3)
    hashes = np.zeros(count, np.int64)
    for offset in range(GRAM):
        back = tokens.back[offset : offset + count]
        token = tokens.kinds[offset : offset + count] * GRAM + back * (back <= offset)  # only inside the run
        hashes = (hashes ^ hashes >> 29 ^ token) * 0x2545F4914F6CDD1D
    starts = np.unique(sliding_window_view(hashes, WINDOW).argmin(axis=1) + np.arange(count - WINDOW + 1))
    return Fingerprints(hashes[starts], tokens.lines[starts], tokens.lines[starts + GRAM - 1])
