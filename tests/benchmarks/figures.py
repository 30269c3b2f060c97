"""How the benchmarks state a set of timings."""

import math


def percentile(values, share):
    return sorted(values)[math.ceil(share * len(values)) - 1]


def spread(what, seconds):
    median, p95, worst = (percentile(seconds, share) * 1000 for share in (0.5, 0.95, 1))
    return (
        f"{what:<44} median {median:7.1f} ms   p95 {p95:7.1f} ms   worst {worst:7.1f} ms   n={len(seconds)}"
    )
