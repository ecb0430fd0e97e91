"""How unusual each trait is in one class, and how close that makes two sets of traits."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from math import log
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from leafgrade.similarity.fingerprints import Traits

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
    commonness: float


class Weights:
    def __init__(self, authors: list[Author], traits_seen: int) -> None:
        """Authors of the same code count as one, and for a weight so do those who fail alike.

        Otherwise a solution that circulates widely would pass for the usual way to write it.
        """
        codes = [author.attempts[0].tobytes() for author in authors]
        voices = [author.wrong_outputs or code for author, code in zip(authors, codes)]
        holders, total = _holders(authors, voices, traits_seen)
        self.greatest = log(total + 1)
        self.of = self.greatest - np.log(holders)
        common = min(_COMMON, self.greatest + 0.3)  # or in a small class every trait would be
        self._commonness = 2 * np.maximum(common - self.of, 0)

        # About 1 for a trait that just two have, less for a few more, and else 0.
        holders, total = _holders(authors, codes, traits_seen)
        is_unusual = holders <= min(_MOST_UNUSUAL_HOLDERS, max(2, total // 4))
        sureness = total / (total + _FEW_AUTHORS)
        self.rarity = is_unusual * sureness * 2 / np.maximum(holders, 2)

    def size(self, traits: Traits) -> Size:
        return Size(len(traits), self.of[traits].sum(), self._commonness[traits].sum())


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

    Each trait that is lost costs 1. One that is gained costs more the commoner it is, since edits
    bring in odd traits, while someone who writes their own answer has other common ones.
    """
    cost = min(one.traits + other.commonness, other.traits + one.commonness)
    cost = round(cost - shared.traits - shared.commonness, 6)
    return float(shared.weight / (shared.weight + cost)) if shared.traits else 0


def concatenated(arrays: Iterable[Traits]) -> Traits:
    return np.concatenate([np.zeros(0, np.int32), *arrays])


def count_holders(sets: Iterable[Traits], traits_seen: int) -> NDArray[np.intp]:
    return np.bincount(concatenated(sets), minlength=traits_seen)
