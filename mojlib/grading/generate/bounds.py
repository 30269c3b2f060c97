"""The numbers that a validator names, in its source or its complaints. They are likely to be the problem's limits."""

import math
import re
from decimal import Decimal
from random import Random

from mojlib.grading.problem import Problem

FACTOR = re.compile(
    r"(\d{1,2})L* ?(<<|\*\*|\^) ?(\d\d?)|(\d[\d_']{0,24}(?:\.\d+)?(?:e\d\d?)?)L*", re.IGNORECASE
)
PRODUCT = re.compile(rf"(?<![\w.])(?:{FACTOR.pattern})(?: ?\* ?(?:{FACTOR.pattern}))*", re.IGNORECASE)
RANGE = re.compile(r"\[[^][,]*\d, ?[^][,]*\d\]")
LIBRARY_BYTES = 10_000  # a longer header is taken for a library, such as testlib
LARGEST = 2**64


def numbers_in(text: str) -> set[int]:
    """Such as 100'000, 2e5, 10**9, 1 << 20 and 200 * 1000."""
    products = (math.prod(map(_value, FACTOR.finditer(each[0]))) for each in PRODUCT.finditer(text))
    return {number for number in products if number <= LARGEST}


def _value(factor: re.Match[str]) -> int:
    base, operator, power, plain = factor.groups()
    if plain:
        return int(Decimal(re.sub("[_']", "", plain)))
    return int(base) << int(power) if operator == "<<" else int(int(base) ** int(power))


class Bounds:
    def __init__(self, problem: Problem) -> None:
        texts = {" ".join(each) for test in problem.tests for each in test.validator_arguments if each}
        for validator in problem.validators:
            main, *others = (file.path.read_bytes() for file in validator.program.files)
            own = (main, *(one for one in others if len(one) < LIBRARY_BYTES))
            texts |= {text.decode("latin-1") for text in own}
        self.known = sorted(numbers_in("\n".join(texts)) | {1})

    def learn(self, complaint: str) -> None:
        self.known = sorted({*self.known, *numbers_in(" ".join(RANGE.findall(complaint)))})

    def above(self, value: int, ceiling: float, random: Random) -> int:
        """Mostly a bound, and under the ceiling."""
        bounds = [bound for bound in self.known if value < bound < ceiling]
        if bounds and random.random() < 0.7:
            return random.choice(bounds)
        return round((value + 1) * math.pow(max(1, min(30, ceiling / (value + 1))), random.random()))
