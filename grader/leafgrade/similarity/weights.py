"""How unusual each trait is in one class, and how close that makes two sets of traits."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from math import log
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from leafgrade.similarity.fingerprints import Traits
from leafgrade.similarity.traits import Stakes

_COMMON = log(25)  # the weight of a trait that one file in 25 has
_MOST_UNUSUAL_HOLDERS = 8
_FEW_AUTHORS = 4  # among so few, even plain code is rare


class Author(NamedTuple):
    """A student or team, or the owner of a file from outside."""

    attempts: list[Traits]  # the one that counts is first
    wrong_outputs: str = ""


class Size(NamedTuple):
    """Of a set of traits."""

    traits: int
    weight: float
    cost_to_lose: float
    cost_to_gain: float


class Weights:
    def __init__(self, authors: list[Author], stakes: list[Stakes]) -> None:
        """Authors of the same code count as one, and for a weight so do those who fail alike.

        Otherwise a solution that circulates widely would pass for the usual way to write it.
        """
        traits_seen = len(stakes)
        codes = [author.attempts[0].tobytes() for author in authors]
        voices = [author.wrong_outputs or code for author, code in zip(authors, codes)]
        holders, total = _holders(authors, voices, traits_seen)
        self.greatest = log(total + 1)
        self.of = self.greatest - np.log(holders)
        # Capped, or else every trait of a small class would count as common.
        common = min(_COMMON, self.greatest + 0.3)
        commonness = 2 * np.maximum(common - self.of, 0)
        if_shared, if_not = np.reshape(stakes, (-1, 2)).T
        self._sizes = np.column_stack([self.of * if_shared, if_not, commonness * if_not])

        # About 1 for a trait that just two have, less for a few more, and else 0.
        holders, total = _holders(authors, codes, traits_seen)
        is_unusual = holders <= min(_MOST_UNUSUAL_HOLDERS, max(2, total // 4))
        sureness = total / (total + _FEW_AUTHORS)
        self.rarity = is_unusual * sureness * 2 / np.maximum(holders, 2)

    def size(self, traits: Traits) -> Size:
        return Size(len(traits), *self._sizes.take(traits, 0).sum(0).tolist())


def _holders(
    authors: list[Author], voices: Sequence[Hashable], traits_seen: int
) -> tuple[NDArray[np.intp], int]:
    """How many different voices have each trait, and how many there are."""
    attempts: dict[Hashable, list[Traits]] = defaultdict(list)
    for author, voice in zip(authors, voices):
        attempts[voice] += author.attempts
    held = (np.unique(concatenated(own)) if own[1:] else own[0] for own in attempts.values())
    return np.maximum(count_holders(held, traits_seen), 1), len(attempts)


def closeness(shared: Size, one: Size, other: Size) -> float:
    """The weight that they share, over that and the cost of turning one into the other.

    A trait costs more to gain the commoner it is, since edits bring in odd traits, while someone
    who writes their own answer has other common ones.
    """
    cost = min(one.cost_to_lose + other.cost_to_gain, other.cost_to_lose + one.cost_to_gain)
    cost = round(cost - shared.cost_to_lose - shared.cost_to_gain, 6)
    return float(shared.weight / (shared.weight + cost)) if shared.traits else 0


def concatenated(arrays: Iterable[Traits]) -> Traits:
    return np.concatenate([np.zeros(0, np.int32), *arrays])


def count_holders(sets: Iterable[Traits], traits_seen: int) -> NDArray[np.intp]:
    return np.bincount(concatenated(sets), minlength=traits_seen)
