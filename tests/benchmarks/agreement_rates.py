"""How often the analysis is right about simulated judges: `python -m tests.benchmarks.agreement_rates [DAYS]`."""

import sys

import numpy as np

from tests.analysis.simulation import coverage, named

MOSTLY_ACCEPTED = np.array([0.9, 0.05, 0.02, 0.01, 0.01, 0.01])


def main(days: int) -> None:
    for rate in (0.2, 0.15, 0.1):
        found = named(days, [rate, 0.03, 0.03, 0.03, 0.03], seed=1)
        planted = np.mean(["j1.judge" in judges for judges in found])
        other = np.mean([bool(judges - {"j1.judge"}) for judges in found])
        print(f"planted at {rate:.0%}: named {planted:.1%}, another named {other:.1%}", flush=True)
    print(
        f"nobody planted: nobody named {np.mean([not each for each in named(days, [0.03] * 5, seed=2)]):.1%}"
    )
    settings = {
        "300 runs, 3% error": {},
        "60 runs, 3% error": {"items": 60},
        "300 runs, 15% error": {"error_rate": 0.15},
        "300 runs, 90% of them AC": {"mix": MOSTLY_ACCEPTED},
    }
    for name, setting in settings.items():
        rates = coverage(days, seed=3, **setting)
        print(
            f"coverage, {name}:", ", ".join(f"{kind} {rate:.1%}" for kind, rate in rates.items()), flush=True
        )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000)
