"""Fresh inputs from small valid ones, with no generator. The format is a guess, and validators have the last word."""

import re
from collections.abc import Sequence
from itertools import groupby
from random import Random
from typing import TypeVar

from mojlib.grading.generate.bounds import Bounds

T = TypeVar("T")
INTEGER = re.compile(r"0|-?[1-9]\d{0,18}")
MAX_BYTES = 32_000  # of an input that is edited

Place = tuple[int, int]  # of a token: its line, and its column


def edited(content: bytes, bounds: Bounds, random: Random) -> bytes:
    text = _Text(
        [line.split(" ") for line in content.decode("latin-1").removesuffix("\n").split("\n")], bounds, random
    )
    for _edit in range(random.choice((1, 1, 2, 3))):
        text.resize() if random.random() < 0.4 else text.redraw()
    return "".join(" ".join(line) + "\n" for line in text.lines).encode("latin-1")


class _Text:
    def __init__(self, lines: list[list[str]], bounds: Bounds, random: Random) -> None:
        self.lines, self._bounds, self._random = lines, bounds, random

    def _blocks(self) -> list[range]:
        """Runs of lines that have equally many tokens. The first line tends to be a header."""
        rest = groupby(range(1, len(self.lines)), key=lambda line: len(self.lines[line]))
        return [range(1), *(range(run[0], run[-1] + 1) for run in (list(run) for _width, run in rest))]

    def _counts(self) -> list[tuple[Place, int]]:
        """Numbers that may say how much follows."""
        return [
            ((block[0], column), int(token))
            for block in self._blocks()
            if len(line := self.lines[block[0]]) <= 6
            for column, token in enumerate(line)
            if INTEGER.fullmatch(token) and 0 < int(token) <= MAX_BYTES
        ]

    def redraw(self) -> None:
        """A token, a line, a column or a block gets other values."""
        random = self._random
        block = random.choice(self._blocks())
        line, columns = random.choice(block), range(len(self.lines[block[0]]))
        column = random.choice(columns)
        lines, chosen = random.choice(
            [([line], [column]), ([line], columns), (block, [column]), (block, columns)]
        )
        places = [(line, column) for line in lines for column in chosen]
        tokens = [self.lines[line][column] for line, column in places]
        if len(tokens) > 1 and random.random() < 0.15:
            tokens = random.sample(tokens, len(tokens))
        elif all(map(INTEGER.fullmatch, tokens)):
            tokens = list(map(str, self._other_numbers(list(map(int, tokens)))))
        else:
            tokens = self._other_words(tokens, [self.lines[line][column] for line in block])
        for (line, column), token in zip(places, tokens, strict=True):
            self.lines[line][column] = token

    def _other_numbers(self, old: list[int]) -> list[int]:
        """They mostly stay sorted or distinct, if they were."""
        random, count = self._random, len(old)
        if random.random() < 0.2:
            return [value + random.choice((-1, 0, 1)) for value in old]
        sizes = [size for _place, size in self._counts()] or [1]
        high = random.choice(
            [max(old), random.randint(1, 20), random.choice(sizes), *random.choices(self._bounds.known, k=2)]
        )
        high = round(abs(high) ** random.random()) if random.random() < 0.2 else high
        low = min(
            high, random.choice([min(old), min(old), 0, 1, high - count, high, -high if min(old) < 0 else 1])
        )
        new = [
            random.choice((low, high)) if random.random() < 0.2 else random.randint(low, high)
            for _value in old
        ]
        if count > 1 and len(set(old)) == count and count <= high - low + 1 < 2**62 and random.random() < 0.6:
            new = random.sample(range(low, high + 1), count)
        if random.random() < (0.8 if old == sorted(old) else 0.15):
            new.sort(reverse=random.random() < 0.2)
        return new

    def _other_words(self, old: list[str], column: list[str]) -> list[str]:
        random = self._random
        if not (letters := "".join(old + column)) or (len(set(column)) > 1 and random.random() < 0.3):
            return random.choices(column, k=len(old))
        alphabet, rate = random.choices(letters, k=random.choice((1, 2, 3, 30))), random.choice((0.1, 1))
        return [
            "".join(random.choice(alphabet) if random.random() < rate else one for one in word)
            for word in old
        ]

    def resize(self) -> None:
        """A count changes, and with it the lines, words or run of lines that are that long."""
        random = self._random
        if not (counts := self._counts()):
            return
        (line, column), old = counts[int(len(counts) * random.random() ** 2)]
        room = max(2, MAX_BYTES * old // sum(len(token) + 1 for each in self.lines for token in each))
        new = min(
            room,
            random.choice(
                [max(1, old - 1), old + 1, random.randint(1, old), random.randint(1, 10), 2 * old, 10 * old]
            ),
        )
        self.lines[line][column] = str(new)
        if random.random() < 0.5:
            self._rescale(line + 1, old, new)
        for index in range(line + 1, len(self.lines)):
            if len(self.lines[index]) == old and (old > 3 or index == line + 1 or random.random() < 0.3):
                self.lines[index] = self._resized(self.lines[index], new)
            elif len(word := self.lines[index][0]) == old and not (old < 5 and INTEGER.fullmatch(word)):
                self.lines[index][0] = "".join(self._resized(word, new))
        edges = {line + 1, len(self.lines), *(block[0] for block in self._blocks() if block[0] > line)}
        runs = [
            (start, fewer)
            for start in sorted(edges)
            for fewer in (0, 1)
            if old > fewer and start + old - fewer in edges
        ]
        if runs and random.random() < 0.8:
            start, fewer = random.choice(runs)
            run = slice(start, start + old - fewer)
            self.lines[run] = map(list, self._resized(self.lines[run], new - fewer))

    def _rescale(self, first_line: int, old: int, new: int) -> None:
        """Numbers up to the count may be indexes."""
        for line in self.lines[first_line:]:
            for column, token in enumerate(line):
                if INTEGER.fullmatch(token) and new < int(token) <= old:
                    line[column] = str(self._random.randint(1, new))

    def _resized(self, items: Sequence[T], size: int) -> list[T]:
        if size > len(items):
            return [*items, *self._random.choices(items, k=size - len(items))]
        return [items[index] for index in sorted(self._random.sample(range(len(items)), size))]
