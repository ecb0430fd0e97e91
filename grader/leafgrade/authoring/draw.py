"""The source of a topic's random inputs."""

import functools
import math
import random
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T")
Integers = Callable[[int, int], int]

MOST_SEPARATE_DRAWS = 16  # a larger array comes from one draw, or Hypothesis would run out


def seeded_integers(seed: str | int) -> Integers:
    """Built on `random()` alone, the one stream that Python promises never to change."""
    fraction = random.Random(seed).random
    return lambda low, high: low + int(fraction() * (high - low + 1))


class Draw:
    """Every choice is a whole number underneath, so that Hypothesis can drive and shrink it."""

    def __init__(self, integers: Integers, turn: int, whole: bool) -> None:
        self._integers = integers
        self._turn = turn
        self._whole = whole

    def integer(self, low: int, high: int) -> int:
        """From `low` to `high`, both included."""
        return self._integers(low, high)

    def chance(self, probability: float) -> bool:
        return self.integer(1, 100) > 100 * (1 - probability)

    def choice(self, options: Sequence[T]) -> T:
        return options[self.integer(0, len(options) - 1)]

    def each(self, options: Sequence[T]) -> T:
        """The options in turn over a topic's cases, so that no seed leaves one out."""
        return options[self._turn % len(options)]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        left = list(items)
        return [left.pop(self.integer(0, len(left) - 1)) for _ in range(len(left))]

    def number(self, low: float = -3, high: float = 3, step: float = 0.1) -> float:
        return float(self.array((), low, high, step))

    def array(
        self, shape: Sequence[int], low: float = -3, high: float = 3, step: float = 0.1
    ) -> NDArray[Any]:
        """Floats that are multiples of `step` and never 0, which hides mistakes.

        For examples they are whole numbers, where the range holds at least two.
        """
        if self._whole and step < 1 and len(_multiples(low, high, 1)) > 1:
            step = 1
        values, size = _multiples(low, high, step), math.prod(shape)
        pick = self._integers
        if size > MOST_SEPARATE_DRAWS:
            pick = seeded_integers(self.integer(0, 10**9))
        return np.array([values[pick(0, len(values) - 1)] for _ in range(size)]).reshape(shape)


@functools.cache
def _multiples(low: float, high: float, step: float) -> list[float]:
    """Smallest first, which is the way Hypothesis shrinks."""
    counts = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    return [round(float(n * step), 12) for n in sorted(counts, key=lambda n: (abs(n), -n)) if n]
