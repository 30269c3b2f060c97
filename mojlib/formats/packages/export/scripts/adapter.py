"""A Kattis output validator that runs an interactor, a checker or both, each in another judge's protocol.

    adapter.py INTERACTOR CHECKER input answer feedback/ POINTS all|part|floor [arguments]

The first two are keys of PROTOCOLS, or "-". The test is worth POINTS. With `all`, a part of them is a rejection;
with `floor`, it is rounded down.
"""

from __future__ import annotations

import math
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ACCEPTED, REJECTED = 42, 43
PROTOCOLS = {  # the files that each is given, in order
    **dict.fromkeys(("testlib", "testlib_share", "testlib_percent", "hydro", "uoj"), "input user_out answer"),
    **dict.fromkeys(("moj", "boca"), "user_out answer input"),
    **dict.fromkeys(("cms", "hustoj"), "input answer user_out"),
    "qduoj": "input user_out",
    "syzoj": "",
}
BY_EXIT_CODE = {
    "moj": {4: 1, 5: 1, 6: 0},
    "boca": {4: 1, 5: 0, 6: 0},
    "testlib": {0: 1, 1: 0, 2: 0, 4: 0, 8: 0},
}


def share_of(protocol: str, ended: subprocess.CompletedProcess[bytes], points: float) -> float:
    """From 0 to 1. A program that did not answer in its protocol raises an error, which Kattis takes for JE."""
    code, said = ended.returncode, ended.stderr.decode(errors="replace")
    if code < 0 or (protocol == "cms" and code) or (protocol == "uoj" and said.split()[0] == "FAIL"):
        raise RuntimeError(said)
    if protocol in ("cms", "syzoj"):
        return float(ended.stdout.split()[0]) / (100 if protocol == "syzoj" else 1)
    if protocol in ("hustoj", "qduoj"):
        return code == 0
    if protocol in ("moj", "boca"):
        return BY_EXIT_CODE[protocol][code]
    given = re.findall(r"^points (\S+)", said, re.M)
    if given and (code == 7 or said.startswith("points ")):
        number = float(given[-1])
        if protocol == "testlib":
            return min(number / points, 1) if points else number > 0
        return (
            number / 100 if protocol == "testlib_percent" or (protocol == "hydro" and number > 1) else number
        )
    if protocol == "uoj":
        return said.split()[0] == "ok"
    percent = re.findall(r"^partially correct \((\d+)\)", said, re.M)
    if percent and (code - int(percent[-1])) % 256 in (0, 50):
        return int(percent[-1]) / 100
    return BY_EXIT_CODE["testlib"][code]


def main(interactor: str, checker: str, input: str, answer: str, feedback: str, *flags: str) -> int:
    points, rounding, *arguments = flags
    with tempfile.TemporaryDirectory() as name:
        work, share = Path(name), 1.0
        shutil.copyfile(input, work / "input")
        shutil.copyfile(answer, work / "answer")
        (work / "user_out").write_bytes(sys.stdin.buffer.read() if interactor == "-" else b"")
        for role, protocol in (("interactor", interactor), ("checker", checker)):
            if protocol != "-" and share == 1:
                program = Path(__file__).resolve().with_name(role) / "start"
                command = [
                    str(program),
                    *(str(work / one) for one in PROTOCOLS[protocol].split()),
                    *arguments,
                ]
                stdout = subprocess.PIPE if role == "checker" else None
                ended = subprocess.run(command, stdout=stdout, stderr=subprocess.PIPE, cwd=work, check=False)
                Path(feedback, "judgemessage.txt").write_bytes(ended.stderr + (ended.stdout or b""))
                share = share_of(protocol, ended, float(points))
    if share <= 0 or (share < 1 and rounding == "all"):
        return REJECTED
    if share < 1:
        score = share * float(points)
        Path(feedback, "score.txt").write_text(
            str(math.floor(score + 1e-9) if rounding == "floor" else score)
        )
    return ACCEPTED


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
