"""How well and how fast sources are compared. Run by hand; see README.md#similarity.

    python -m tests.benchmarks.similarity rates SET...
    python -m tests.benchmarks.similarity speed SET...

A SET is a folder of problem packages whose `submissions/` are named after their authors.
"""

import random
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from itertools import combinations, count
from pathlib import Path

from mojlib.contest import Contest
from mojlib.contest.engine.context import Caller
from mojlib.similarity.comparing import compare
from mojlib.similarity.records import Source
from mojlib.text import decode
from tests.daemon import MOJLIB
from tests.disguises import LEVELS, disguised, padded
from tests.table import make_contest

SYNTAXES = {".c": "cpp", ".cc": "cpp", ".cpp": "cpp", ".py": "python", ".java": "java"}
SIGNATURES = """
    db zf hc da bf lukas ulf pa vinyals osk erik christophe alexis florian victor arnaud chatgpt deepseek
    sl=simon ng=nils=nilsq js par=per nh la fh karl anton arash arvid jb jan wendy charlotte=cw petr viktor slavicg=sg
"""
AUTHORS = {alias: aliases.split("=")[0] for aliases in SIGNATURES.split() for alias in aliases.split("=")}
ids = count(1)


def signed_sources(folder: Path) -> list[Source]:
    sources = []
    for path in sorted(folder.glob("**/submissions/*/*")):
        authors = [AUTHORS[word] for word in re.findall("[a-z]+", path.stem.lower()) if word in AUTHORS]
        if authors and path.suffix in SYNTAXES and "testdata_tools" not in path.parts:
            sources.append(Source(next(ids), authors[0], path.parents[2].name, SYNTAXES[path.suffix], path))
    return sources


def flagged(sources):
    return {
        (pair.problem, *sorted((pair.left.team, pair.right.team))): pair for pair in compare(sources).pairs
    }


def copy_of(source: Source, level: str, team: str, scratch: Path) -> Source:
    path = scratch / f"{next(ids)}{source.path.suffix}"
    path.write_text(
        disguised(decode(source.path.read_bytes()), source.syntax, level, f"{team} {source.path.name}")
    )
    return Source(next(ids), team, source.problem, source.syntax, path)


def rates(folders: list[Path], scratch: Path) -> None:
    """Each set is one round. One accepted solution of each author to each problem is copied."""
    hits, totals = Counter(), Counter()
    for folder in folders:
        sources = signed_sources(folder)
        rivals = {
            (one.problem, *sorted((one.team, other.team)))
            for one, other in combinations(sources, 2)
            if (one.problem, one.syntax) == (other.problem, other.syntax) and one.team != other.team
        }
        wrongly = flagged(sources)
        hits["independent"] += len(wrongly)
        totals["independent"] += len(rivals)
        paths = {source.id: source.path.relative_to(folder) for source in sources}
        print(
            f"{folder.name}: {len(sources)} sources, {len(wrongly)} of {len(rivals)} independent pairs flagged"
        )
        for pair in wrongly.values():
            print(f"    {pair.share:.0%}  {paths[pair.left.id]}  {paths[pair.right.id].name}")
        originals = {
            (each.team, each.problem): each for each in sources if each.path.parent.name == "accepted"
        }
        for level in LEVELS:
            copies = [copy_of(each, level, f"{each.team}'s copier", scratch) for each in originals.values()]
            found = flagged(sources + copies)
            for (team, problem), original in originals.items():
                is_long = lines_of_code(original) >= 20
                for key in (level, *[f"{level}, 20 lines or more"] * is_long):
                    hits[key] += (problem, team, f"{team}'s copier") in found
                    totals[key] += 1
    for key, total in totals.items():
        print(f"{key:45} {hits[key]:4} of {total:4}  {hits[key] / total:6.1%}")


def lines_of_code(source: Source) -> int:
    return sum(len(line.strip()) > 1 for line in source.path.read_bytes().splitlines())


def speed(folders: list[Path], scratch: Path) -> None:
    """The whole command, on 3,000 distinct sources. Each joins two real ones, and is padded."""
    pool = defaultdict(list)
    for source in (each for folder in folders for each in signed_sources(folder)):
        pool[source.syntax].append(decode(source.path.read_bytes()))
    rng = random.Random(0)
    syntaxes = rng.choices(list(pool), [len(each) for each in pool.values()], k=3000)
    texts = [padded("\n".join(rng.sample(pool[syntax], 2)), syntax, rng).encode() for syntax in syntaxes]
    print(f"{len(set(texts))} distinct sources, {sum(map(len, texts)) / 1e6:.1f} MB")
    for teams, problems in ((150, 2), (300, 1)):
        logins = [f"t{number}" for number in range(teams)]
        folder = make_contest(scratch / f"{teams}-teams", ["admin.admin", *logins])
        with Contest(folder) as contest, Caller(contest).writing() as tx:
            for index, (syntax, text) in enumerate(zip(syntaxes, texts, strict=True)):
                run = {
                    "login": logins[index % teams],
                    "language": syntax,
                    "source_digest": contest.files.put(text),
                }
                times = {"submitted_at": tx.now, "contest_seconds": 0}
                tx.insert(
                    "submissions",
                    round_id=1,
                    problem_id=1 + index // teams % problems,
                    filename="a",
                    **run,
                    **times,
                )
        for _ in range(3):
            started = time.perf_counter()
            said = subprocess.run(
                [MOJLIB, "similarity", folder], capture_output=True, text=True, check=True
            ).stdout
            print(
                f"{teams} teams, {problems} problems: {time.perf_counter() - started:.2f} s. {said.splitlines()[-1]}"
            )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch_folder:
        {"rates": rates, "speed": speed}[sys.argv[1]](
            [Path(each) for each in sys.argv[2:]], Path(scratch_folder)
        )
