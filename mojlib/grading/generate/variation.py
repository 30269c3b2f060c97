"""What to try next: a fresh command for one of the generators, or an edit of a small input."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from random import Random

from mojlib.grading.generate import edits
from mojlib.grading.generate.bounds import Bounds
from mojlib.grading.generate.commands import Command, Commands, takes_a_seed
from mojlib.grading.problem import Problem, Test

EDIT_TRIES = 10
KEPT_INPUTS = 200  # fresh ones, to be edited


class Change(Enum):
    SEED = auto()
    TINY = auto()  # numbers in the arguments become tiny,
    SMALLER = auto()  # or smaller,
    LARGER = auto()  # or some become larger
    MIXED = auto()
    EDIT = auto()


SHARES = {Change.LARGER: 3, Change.EDIT: 2}  # of the time; the others have one each
COMMANDS: dict[Change, Callable[[Commands], Command]] = {
    Change.SEED: Commands.any,
    Change.TINY: Commands.tiny,
    Change.SMALLER: Commands.smaller,
    Change.LARGER: Commands.larger,
    Change.MIXED: Commands.mixed,
}


@dataclass(frozen=True)
class Input:
    test: Test  # the one that it is modelled on
    content: bytes


@dataclass(eq=False)
class Strategy:
    change: Change
    source: Commands | list[Input]
    share: float
    seconds: float = 0.0  # spent on it, with waste counted several times
    wasted: int = 0  # tries in a row that gave no fresh valid input


@dataclass(frozen=True)
class Variant:
    strategy: Strategy
    recipe: Command | Input


class Variations:
    """Only a validator can vouch for a change of anything but the seed."""

    def __init__(self, problem: Problem, random: Random, *, small_only: bool = False) -> None:
        self._random, self._validated = random, bool(problem.validators)
        self.bounds = Bounds(problem)
        self._inputs: list[Input] = []
        changes = set(Change) - {Change.LARGER} if small_only else set(Change)
        self._strategies = list(self._strategies_for(problem.tests, changes, self._inputs))
        self._given = len(self._inputs)
        self._focus: list[Strategy] = []

    def __bool__(self) -> bool:
        return bool(self._strategies)

    def _strategies_for(
        self, tests: Iterable[Test], changes: set[Change], inputs: list[Input]
    ) -> Iterator[Strategy]:
        by_generator: dict[str, list[Test]] = {}
        for test in tests:
            if test.generation and (self._validated or takes_a_seed(test.generation)):
                by_generator.setdefault(test.generation.generator.name, []).append(test)
            if self._validated and test.input.stat().st_size <= edits.MAX_BYTES:
                inputs.append(Input(test, test.input.read_bytes()))
        for same in by_generator.values():
            commands = Commands(same, self.bounds, self._random)
            for change in COMMANDS:
                if change in changes and (self._validated or change is Change.SEED):
                    yield Strategy(change, commands, SHARES.get(change, 1) / len(by_generator))
        if inputs:
            yield Strategy(Change.EDIT, inputs, SHARES[Change.EDIT])

    def focus(self, test: Test) -> None:
        """From now on, every other try is a smaller relative of this test."""
        self._focus = list(self._strategies_for([test], {Change.SEED, Change.TINY, Change.SMALLER}, []))

    def next(self, max_bytes: int | None = None) -> Variant:
        """An edit keeps within `max_bytes`, if a few tries can."""
        random = self._random
        among = self._focus if self._focus and random.random() < 0.5 else self._strategies
        strategy = min(among, key=lambda one: (one.seconds / one.share, random.random()))
        if isinstance(source := strategy.source, Commands):
            command = COMMANDS[strategy.change](source)
            return Variant(strategy, source.reseeded(command, freely=self._validated))
        for _try in range(EDIT_TRIES):
            input = min(random.choices(source, k=2), key=lambda one: len(one.content))
            content = edits.edited(input.content, self.bounds, random)
            if not max_bytes or len(content) <= max_bytes:
                break
        return Variant(strategy, replace(input, content=content))

    def report(self, variant: Variant, seconds: float, *, useful: bool) -> None:
        strategy = variant.strategy
        strategy.wasted = 0 if useful else strategy.wasted + 1
        strategy.seconds += seconds * (1 + strategy.wasted / 4)

    def keep(self, variant: Variant, test: Test, strain: float) -> None:
        """Later tries build on one that gave this valid test."""
        if isinstance(variant.recipe, Command) and isinstance(commands := variant.strategy.source, Commands):
            commands.keep(replace(variant.recipe, test=test, strain=strain))
        if test.input.stat().st_size <= edits.MAX_BYTES:
            self._inputs.append(Input(test, test.input.read_bytes()))
            if len(self._inputs) > self._given + KEPT_INPUTS:
                del self._inputs[self._random.randrange(self._given, len(self._inputs))]

    def refuse(self, variant: Variant, complaint: str) -> None:
        self.bounds.learn(complaint)
        if isinstance(variant.recipe, Command) and isinstance(commands := variant.strategy.source, Commands):
            commands.refuse(variant.recipe)
