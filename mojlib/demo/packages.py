"""The demo's problems, written out as flat packages with generated tests.

Each solution in `problems/` is named after the verdict that it earns.
"""

import random
import shutil
from collections.abc import Callable, Iterator
from itertools import accumulate, pairwise
from pathlib import Path

PROBLEMS = Path(__file__).with_name("problems")
Case = tuple[str, str]  # input and answer


def _words(values: list[int]) -> str:
    return " ".join(map(str, values))


def _balloons(chance: random.Random) -> Iterator[Case]:
    cases = [(10, [25, 10, 0]), (1, [7]), (100, [1, 99, 100, 101])]
    for size in (5, 8, 12, 100, 500, 1000):
        cases.append((chance.randint(1, 3), [chance.randint(0, 10 ** min(size, 9)) for _ in range(size)]))
    for bag, solvers in cases:
        yield f"{len(solvers)} {bag}\n{_words(solvers)}\n", f"{sum(-(-each // bag) for each in solvers)}\n"


def _canteen(chance: random.Random) -> Iterator[Case]:
    cases = [[(1, 5), (2, 3), (7, 4)], [(4, 4), (4, 4)]]
    for size in (4, 6, 20, 200, 1000):
        cases.append(sorted((chance.randint(1, 10**4), chance.randint(1, 900)) for _ in range(size)))
    for people in cases:
        leaving = accumulate(people, lambda free_at, person: max(free_at, person[0]) + person[1], initial=0)
        lines = "".join(f"{arrival} {duration}\n" for arrival, duration in people)
        yield f"{len(people)}\n{lines}", f"{_words(list(leaving)[1:])}\n"


def _shuttle(chance: random.Random) -> Iterator[Case]:
    rides = (4, 0, 1000, 10**5, 10**6, 4 * 10**9, 3_999_999_999, 10**9)
    for stops, count in zip([7, 1, *(chance.randint(2, 10**9) for _ in rides[2:])], rides, strict=True):
        yield f"{stops} {count}\n", f"{count * (count + 1) // 2 % stops}\n"


def _slips(chance: random.Random) -> Iterator[Case]:
    cases = [["balloon", "judge", "aaa"], ["z"]]
    for size in (4, 6, 50, 200):
        cases.append(
            ["".join(chance.choices("abc", k=chance.randint(1, min(size * 2, 50)))) for _ in range(size)]
        )
    for passwords in cases:
        struck = [sum(left == right for left, right in pairwise(each)) for each in passwords]
        answer = "".join(f"Slip {number}: {count}\n" for number, count in enumerate(struck, 1))
        yield "\n".join([str(len(passwords)), *passwords, ""]), answer


def _lists(chance: random.Random, most: int, *first: list[int]) -> list[list[int]]:
    return [*first, *([chance.randint(0, most) for _ in range(size)] for size in (40, 1000))]


def _case(values: list[int], answer: object) -> Case:
    return f"{len(values)}\n{_words(values)}\n", f"{answer}\n"


def _socks(chance: random.Random) -> Iterator[Case]:
    for odd, *paired in ([7, 3, 5], [4, 4, 9], [chance.randint(1, 10**9) for _ in range(501)]):
        yield _case(chance.sample([odd, *paired, *paired], 2 * len(paired) + 1), odd)


def _rooms(chance: random.Random) -> Iterator[Case]:
    for beds in _lists(chance, 100, [2, 7, 4], [5, 1, 1, 5]):
        best = [0, 0]
        for each in beds:
            best.append(max(best[-1], best[-2] + each))
        yield _case(beds, best[-1])


def _records(chance: random.Random) -> Iterator[Case]:
    for scores in _lists(chance, 100, [30, 20, 30, 55]):
        yield _case(scores, _words([scores.index(best) + 1 for best in sorted(set(accumulate(scores, max)))]))


def _pairs(chance: random.Random) -> Iterator[Case]:
    for ratings in _lists(chance, 4000, [1500, 1200, 1250, 1900], [1200, 1300], [900, 1000]):
        yield _case(ratings, sum(high - low for low, high in list(pairwise(sorted(ratings)))[::2]))


def _streak(chance: random.Random) -> Iterator[Case]:
    for counts in _lists(chance, 9, [0, 2, 1, 3, 0]):
        yield _case(counts, max(accumulate(counts, lambda days, count: days + 1 if count else 0, initial=0)))


TESTS: dict[str, Callable[[random.Random], Iterator[Case]]] = {
    "balloons": _balloons,
    "canteen": _canteen,
    "shuttle": _shuttle,
    "slips": _slips,
    "socks": _socks,
    "rooms": _rooms,
    "records": _records,
    "pairs": _pairs,
    "streak": _streak,
}


def solutions(name: str) -> list[Path]:
    return sorted((PROBLEMS / name / "solutions").glob("*.*"))


def write_packages(folder: Path) -> list[Path]:
    for name, cases in TESTS.items():
        package = folder / name
        (accepted := package / "submissions" / "accepted").mkdir(parents=True)
        for text in (PROBLEMS / name).glob("*.md"):
            shutil.copyfile(text, package / text.name)
        (package / ".timelimit").write_text("1\n")
        for source in solutions(name):
            if source.stem == "AC":
                shutil.copyfile(source, accepted / source.name)
        for number, (given, answer) in enumerate(cases(random.Random(name)), 1):
            stem = "sample1" if number == 1 else f"test{number}"
            (package / f"{stem}.in").write_text(given)
            (package / f"{stem}.ans").write_text(answer)
    return [folder / name for name in TESTS]
