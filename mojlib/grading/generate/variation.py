"""Fresh commands for a problem's generators, from those that made its tests."""

import re
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from random import Random

from mojlib.grading.problem import SEED, Generation, Problem, Test

NUMBER = re.compile(r"((?:[-\w]+=|-[a-zA-Z]+|-)?)(\d{1,19})")  # 5, -5, n=5, -n5
BOUND = re.compile(rb"(?<![\w.])(\d[\d_']{0,24})(?:e(\d\d?)|(?<=10) ?\*\* ?(\d\d?))?")  # 100'000, 2e5, 10**9
TINY = 12
MAX_COMMANDS = 200  # that one strategy builds on


class Change(Enum):
    SEED = auto()
    TINY = auto()  # numbers in the arguments become tiny,
    SMALLER = auto()  # or smaller,
    LARGER = auto()  # or one becomes larger


@dataclass(eq=False)
class Strategy:
    """One change to the commands of one generator."""

    change: Change
    tests: list[Test]
    seconds: float = 0.0  # spent on it, with waste counted several times
    wasted: int = 0  # tries in a row that gave no fresh valid input
    ceilings: dict[int, int] = field(default_factory=dict)  # by position, an argument that was too large


@dataclass(frozen=True)
class Variant:
    strategy: Strategy
    test: Test  # the one that it is modelled on
    generation: Generation
    raised: tuple[int, int] | None = None  # the position and value of an argument


class Variations:
    """The strategies share the time evenly. Only a validator can vouch for a change of anything but the seed."""

    def __init__(self, problem: Problem, random: Random, *, small_only: bool = False) -> None:
        self._random = random
        self._validated = bool(problem.validators)
        self._changes = [Change.SEED]
        if self._validated:
            self._changes += [Change.TINY, Change.SMALLER] + [Change.LARGER] * (not small_only)
        self._bounds = sorted(
            {
                bound
                for one in problem.validators
                for bound in _bounds_in(one.program.files[0].path.read_bytes())
            }
        )
        by_generator: dict[str, list[Test]] = {}
        for test in problem.tests:
            if test.generation and (self._validated or _takes_a_seed(test.generation)):
                by_generator.setdefault(test.generation.generator.name, []).append(test)
        self._strategies = [one for tests in by_generator.values() for one in self._strategies_for(tests)]
        self._focus: list[Strategy] = []

    def __bool__(self) -> bool:
        return bool(self._strategies)

    def _strategies_for(self, tests: list[Test]) -> list[Strategy]:
        numeric = [test for test in tests if test.generation and _numbers(test.generation)]
        found = (Strategy(one, list(tests if one is Change.SEED else numeric)) for one in self._changes)
        return [strategy for strategy in found if strategy.tests]

    def focus(self, test: Test) -> None:
        """From now on, every other command is a smaller relative of this test's."""
        if test.generation and (self._validated or _takes_a_seed(test.generation)):
            self._focus = [one for one in self._strategies_for([test]) if one.change is not Change.LARGER]

    def next(self) -> Variant:
        random = self._random
        among = self._focus if self._focus and random.random() < 0.5 else self._strategies
        strategy = min(among, key=lambda one: (one.seconds, random.random()))
        test = random.choice(strategy.tests)
        assert test.generation
        numbers, raised = _numbers(test.generation), None
        if strategy.change is Change.LARGER:
            position = random.choice(list(numbers))
            numbers[position] = self._larger(numbers[position], strategy.ceilings.get(position))
            raised = position, numbers[position]
        elif strategy.change is not Change.SEED:
            numbers = self._smaller(numbers, TINY if strategy.change is Change.TINY else None)
        return Variant(strategy, test, self._reseeded(_with_numbers(test.generation, numbers)), raised)

    def _smaller(self, numbers: dict[int, int], most: int | None) -> dict[int, int]:
        """Mostly in the order that they had, since one often bounds another."""
        random = self._random
        values = sorted(set(numbers.values()))
        chosen = [
            value for value in values if value > 1 and (random.random() < 0.7 or (most and value > most))
        ]
        drawn = [
            random.randint(1, min(one, most)) if most else round(one ** random.random()) for one in chosen
        ]
        new = dict(zip(chosen, sorted(drawn) if random.random() < 0.8 else drawn, strict=True))
        return {position: new.get(value, value) for position, value in numbers.items()}

    def _larger(self, value: int, ceiling: int | None) -> int:
        """The numbers in a validator's source are likely to be the limits."""
        bounds = [bound for bound in self._bounds if value < bound < (ceiling or bound + 1)]
        if bounds and self._random.random() < 0.6:
            return self._random.choice(bounds[:4])
        larger = round((value + 1) * 30 ** self._random.random())
        return (
            larger if ceiling is None or larger < ceiling else self._random.randint(*sorted((value, ceiling)))
        )

    def _reseeded(self, generation: Generation) -> Generation:
        """testlib seeds itself from all the arguments. Other generators tend to take the last for their seed."""
        generation = replace(generation, seed=self._random.randrange(2**31))
        arguments = generation.arguments
        if any(SEED in argument for argument in arguments):
            return generation
        way = self._random.random() if self._validated else 0
        if way < 0.7:
            return replace(generation, arguments=(*arguments, SEED))
        if way < 0.85 and arguments and arguments[-1].isdecimal():
            return replace(generation, arguments=(*arguments[:-1], SEED), seed=generation.seed % 1000)
        return generation

    def report(self, variant: Variant, seconds: float, *, useful: bool, too_large: bool = False) -> None:
        strategy = variant.strategy
        strategy.wasted = 0 if useful else strategy.wasted + 1
        strategy.seconds += seconds * (1 + strategy.wasted)
        if variant.raised and too_large:
            position, value = variant.raised
            strategy.ceilings[position] = min(value, strategy.ceilings.get(position, value))
        elif (
            variant.raised and useful and _numbers(variant.generation) and len(strategy.tests) < MAX_COMMANDS
        ):
            strategy.tests.append(replace(variant.test, generation=variant.generation))


def _takes_a_seed(generation: Generation) -> bool:
    return any(SEED in argument for argument in generation.arguments) or (
        b"registerGen" in generation.generator.files[0].path.read_bytes()
    )


def _numbers(generation: Generation) -> dict[int, int]:
    found = enumerate(map(NUMBER.fullmatch, generation.arguments))
    return {position: int(match[2]) for position, match in found if match}


def _with_numbers(generation: Generation, numbers: dict[int, int]) -> Generation:
    arguments = list(generation.arguments)
    for position, value in _numbers(generation).items():
        if numbers[position] != value:
            arguments[position] = arguments[position].rstrip("0123456789") + str(numbers[position])
    return replace(generation, arguments=tuple(arguments))


def _bounds_in(source: bytes) -> set[int]:
    return {
        10 ** int(power) if power else int(re.sub(rb"\D", b"", digits)) * 10 ** int(exponent or 0)
        for digits, exponent, power in BOUND.findall(source)
    }
