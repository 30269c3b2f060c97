"""100 rounds of kill -9 on the daemon, gateway, kernels and graders. It fails if anything is lost or doubled.

python -m tests.benchmarks.faults
"""

import tempfile
from pathlib import Path

from tests.server.faults import survive
from tests.table import make_contest

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print(dict(survive(make_contest(Path(scratch, "camp")), rounds=100)))
