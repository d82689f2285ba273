"""Drawing a function's inputs from its generator: the same ones each time, from the tiniest to long and awkward."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ..outcomes import Case, as_outcome, is_number, values_in
from ..values import encode

PLAIN = 0  # in place of a size: ordinary inputs, with no zeros, ties or awkward values
# For each size, how many of every 200 inputs. So many are tiny that the smallest failing one needs no more shrinking.
PRACTICE = {1: 20, 2: 30, 3: 25, PLAIN: 50, 5: 30, 12: 25, 25: 12, 60: 8}
HIDDEN = {PLAIN: 20, 5: 6, 12: 6, 25: 5, 60: 3}
TRIES = 6  # for each input, before a small size counts as used up


class Draw(random.Random):
    """What a generator is given. Besides these methods it has all of `random`'s, such as `choice` and `randint`."""

    size: int  # from 1 to 60
    length: int  # of each list in this input
    is_plain: bool

    def begin(self, size: int) -> None:
        self.is_plain, self.size = size == PLAIN, size or self.randint(4, 12)
        self.length = self.size if self.size <= 3 or self.is_plain else self.randint(self.size // 2, self.size)
        self._used: set[int] = set()

    def count(self) -> int:
        """A whole number from 0."""
        if self.is_plain:
            return self._unused(8 * self.size)
        if self.size <= 3:
            return self.randint(0, self.size)
        return 0 if self.random() < 0.25 else self.randint(1, self.choice([self.size, self.size**2]))

    def number(self) -> float:
        """Its fraction is in sixteenths, which float32 holds exactly, and which two or three decimals do not."""
        if self.is_plain or self.size <= 2:
            return self.count() if self.is_plain else self.randint(1, 9)
        whole = self.randint(-self.size, self.choice([3 * self.size, self.size**2]))
        return self.choice([whole, whole, whole + 0.5, whole + self.randrange(1, 16) / 16 * (self.size > 3), 0])

    def share(self) -> float:
        """From 0 to 1, and mostly in tenths, so that two are often equal."""
        if self.is_plain:
            return self._unused(99) / 100
        return self.randint(0, 10) / 10 if self.size < 25 or self.random() < 0.5 else self.randint(0, 10_000) / 10_000

    def counts(self, how_many: int) -> tuple[int, ...]:
        return tuple(self.count() for _ in range(how_many))

    def numbers(self, length: int | None = None) -> list[float]:
        return self.several(self.number, length)

    def labels(self, kinds: Sequence[Any] = (0, 1)) -> list[Any]:
        """Often nearly all of one kind."""
        weights = [1 if self.is_plain or self.size <= 3 else self.choice([1, 1, 9]) for _ in kinds]
        return self.choices(kinds, weights, k=self.length)

    def several(self, one: Callable[[], Any], length: int | None = None) -> list[Any]:
        """A list of what `one` gives, with some repeats."""
        items: list[Any] = []
        for _ in range(self.length if length is None else length):
            items.append(self.choice(items) if items and not self.is_plain and self.random() < 0.2 else one())
        return items

    def _unused(self, most: int) -> int:
        self._used.add(number := self.choice(sorted(set(range(1, most + 1)) - self._used) or [most]))
        return number


class Cases(list[Case]):
    @cached_property
    def encoded(self) -> list[Any]:
        """As they go to a sandbox."""
        return [encode(list(case)) for case in self]


@dataclass
class Inputs:
    plain: Cases
    others: Cases
    practice: list[int]  # numbers in `all`, the smallest input first; the rest are hidden

    @cached_property
    def all(self) -> list[Case]:
        return self.plain + self.others

    @cached_property
    def hidden(self) -> list[int]:
        return sorted(set(range(len(self.all))).difference(self.practice))


def draw_inputs(name: str, generator: Callable[[Draw], Any] | None, count: int, listed: Sequence[Case]) -> Inputs:
    draw = Draw(name)
    # Each case, whether it is plain, and whether it is for practice.
    drawn: dict[str, tuple[Case, bool, bool]] = {_key(case): (case, False, True) for case in listed}
    for sizes in [PRACTICE, HIDDEN] if generator else []:
        wanted = len(drawn)
        for size, share in sizes.items():
            wanted += max(1, round(share * count / 200))  # what one size has too few of, the next makes up
            for case in _tries(draw, size, generator, TRIES * (wanted - len(drawn))):
                drawn.setdefault(_key(case), (case, size == PLAIN, sizes is PRACTICE))
                if len(drawn) == wanted:
                    break
    rows = sorted(drawn.values(), key=lambda row: not row[1])
    practice = sorted((n for n, row in enumerate(rows) if row[2]), key=lambda n: _size(rows[n][0]))
    return Inputs(Cases(row[0] for row in rows if row[1]), Cases(row[0] for row in rows if not row[1]), practice)


def _tries(draw: Draw, size: int, generator: Any, how_many: int) -> Iterator[Case]:
    for _ in range(how_many):
        draw.begin(size)
        yield case if isinstance(case := generator(draw), tuple) else (case,)


def _key(case: Case) -> str:
    return repr(as_outcome(case))


def _size(case: Case) -> tuple[int, int, int, float]:
    """Of two inputs of one length, that with no chance tie shows a slip more clearly."""
    values = values_in(as_outcome(case))
    decimals = [0.0, *(value for value in values if isinstance(value, float))]
    return (
        len(values),
        len(decimals) - len(set(decimals)),
        len(repr(values)),
        sum(abs(value) for value in values if is_number(value)),
    )
