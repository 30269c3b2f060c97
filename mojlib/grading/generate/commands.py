"""Fresh commands for one generator, from those that have given valid inputs."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random

from mojlib.grading.generate.bounds import Bounds
from mojlib.grading.problem import SEED, Generation, Test

NUMBER = re.compile(r"((?:[-\w]+=|-[a-zA-Z]+|-)?)(\d{1,19})")  # 5, -5, n=5, -n5
LITERAL = re.compile(r"""["']([^\W\d][\w-]{0,30})["']""")
OPTION = re.compile(r'\bopt<[\w ]+>\("(\w+)"')  # testlib's, for a number
TINY = 12
KEPT = 20  # fresh commands, for each mode

Arguments = tuple[str, ...]


@dataclass(frozen=True)
class Command:
    test: Test  # the one that it is modelled on
    generation: Generation
    strain: float = 0  # how near its input took a suspect to the limits
    raised: tuple[int, int] | None = None  # the position and value of an argument

    def with_arguments(self, arguments: Sequence[str]) -> "Command":
        return Command(self.test, replace(self.generation, arguments=tuple(arguments)))


def takes_a_seed(generation: Generation) -> bool:
    return any(SEED in argument for argument in generation.arguments) or "registerGen" in _source(generation)


def _source(generation: Generation) -> str:
    return generation.generator.files[0].path.read_text("latin-1")


class Commands:
    """They are kept by *mode*: the words among their arguments that the generator's source spells out."""

    def __init__(self, tests: Sequence[Test], bounds: Bounds, random: Random) -> None:
        self._bounds, self._random = bounds, random
        given = [Command(test, test.generation) for test in tests if test.generation]
        source = _source(given[0].generation)
        self._words, self._options = sorted(set(LITERAL.findall(source))), OPTION.findall(source)
        self._given: dict[Arguments, list[Command]] = {}
        for command in given:
            self._given.setdefault(self._mode(command), []).append(command)
        self._fresh: dict[Arguments, list[Command]] = {mode: [] for mode in self._given}  # by rising strain
        self._ceilings: dict[int, int] = {}  # by position, an argument that was too large

    def _mode(self, command: Command) -> Arguments:
        words = (argument.rpartition("=")[2] for argument in command.generation.arguments)
        return tuple(word for word in words if word in self._words)

    def any(self) -> Command:
        mode = self._random.choice(list(self._fresh))
        return self._random.choice(
            self._random.choice([one for one in (self._given.get(mode), self._fresh[mode]) if one])
        )

    def tiny(self) -> Command:
        return self.smaller(TINY)

    def smaller(self, most: int | None = None) -> Command:
        """Mostly in the order that they had, since one often bounds another."""
        random, command = self._random, self.any()
        numbers = _numbers(command)
        values = sorted(set(numbers.values()))
        chosen = [
            value for value in values if value > 1 and (random.random() < 0.7 or (most and value > most))
        ]
        drawn = [
            random.randint(1, min(one, most)) if most else round(one ** random.random()) for one in chosen
        ]
        new = dict(zip(chosen, sorted(drawn) if random.random() < 0.8 else drawn, strict=True))
        return _with_numbers(
            command, {position: new.get(value, value) for position, value in numbers.items()}
        )

    def larger(self) -> Command:
        """It climbs from the commands that strain the suspects most. Other numbers may rise along with the one."""
        random = self._random
        hardest = sorted(
            (each for same in self._fresh.values() for each in same[-3:]), key=lambda each: -each.strain
        )
        command = (
            hardest[int(len(hardest) * random.random() ** 3)]
            if hardest and random.random() < 0.6
            else self.any()
        )
        if not (numbers := _numbers(command)):
            return command
        [position] = random.choices(
            list(numbers), [1 + math.log10(min(one, 1000) + 1) for one in numbers.values()]
        )
        old, ceiling = numbers[position], self._ceilings.get(position, math.inf)
        new = self._bounds.above(old, ceiling if random.random() < 0.9 else math.inf, random)
        along = random.choice(
            [(), (old,), [value for value in numbers.values() if value >= old or random.random() < 0.3]]
        )
        risen = {
            at: max(value, min(new, value * new // (old or 1)))
            for at, value in numbers.items()
            if value in along
        }
        return replace(_with_numbers(command, risen | {position: new}), raised=(position, new))

    def mixed(self) -> Command:
        """With another mode, an option more, or arguments of another command."""
        random, command = self._random, self.any()
        arguments, numbers = list(command.generation.arguments), _numbers(command)
        words = [at for at, one in enumerate(arguments) if at not in numbers and SEED not in one]
        modes = [at for at in words if arguments[at].rpartition("=")[2] in self._words] or words
        way = random.random()
        if way < 0.4 and modes and self._words:
            key, equals, _word = arguments[position := random.choice(modes)].rpartition("=")
            arguments[position] = key + equals + random.choice(self._words)
        elif way < 0.6 and self._options:
            key = random.choice(self._options)
            arguments = [one for one in arguments if not one.lstrip("-").startswith(f"{key}=")]
            arguments.insert(0, f"--{key}={random.choice(self._bounds.known)}")
        elif way < 0.8 and numbers:
            position = random.choice(list(numbers))
            value = random.choice([0, 1, random.randint(0, 2 * numbers[position] + 5), *numbers.values()])
            return _with_numbers(command, {position: value})
        else:
            others = self.any().generation.arguments
            arguments[: len(others)] = map(random.choice, zip(arguments, others, strict=False))
        return command.with_arguments(arguments)

    def reseeded(self, command: Command, *, freely: bool) -> Command:
        """testlib seeds itself from all the arguments. Other generators tend to take the last for their seed."""
        arguments, seed = command.generation.arguments, self._random.randrange(2**31)
        way = self._random.random() if freely else 0
        if any(SEED in argument for argument in arguments):
            pass
        elif way < 0.7:
            arguments += (SEED,)
        elif way < 0.85 and arguments and arguments[-1].isdecimal():
            arguments, seed = (*arguments[:-1], SEED), seed % 1000
        return replace(command, generation=replace(command.generation, arguments=arguments, seed=seed))

    def keep(self, command: Command) -> None:
        """One that gave a valid input. Those that strain most stay, and the others give way at random."""
        same = self._fresh.setdefault(self._mode(command), [])
        same.append(replace(command, raised=None))
        same.sort(key=lambda each: each.strain)
        if len(same) > KEPT:
            del same[self._random.randrange(KEPT - 3)]
        if command.raised and command.raised[1] >= self._ceilings.get(command.raised[0], math.inf):
            del self._ceilings[command.raised[0]]

    def refuse(self, command: Command) -> None:
        if command.raised:
            position, value = command.raised
            self._ceilings[position] = min(value, self._ceilings.get(position, value))


def _numbers(command: Command) -> dict[int, int]:
    found = enumerate(map(NUMBER.fullmatch, command.generation.arguments))
    return {position: int(match[2]) for position, match in found if match}


def _with_numbers(command: Command, numbers: dict[int, int]) -> Command:
    arguments, old = list(command.generation.arguments), _numbers(command)
    for position, value in numbers.items():
        if value != old[position]:
            arguments[position] = arguments[position].rstrip("0123456789") + str(value)
    return command.with_arguments(arguments)
