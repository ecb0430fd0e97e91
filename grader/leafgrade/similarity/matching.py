"""Decides which solutions share too much unusual code for chance."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from leafgrade.similarity.candidates import Index
from leafgrade.similarity.fingerprints import Fingerprint, Traits
from leafgrade.similarity.weights import Size, Weights, closeness

_MOST_DIFFERENCE = 0.27
_SMALL_CLASS = 200
_LEAST_CLOSENESS_TO_REFERENCE = 0.9  # it is the textbook answer, so honest files come near it
_FULL_LENGTH = 120  # traits, or about 12 lines; shorter answers meet by chance more often
_FULL_OF_THE_RAREST = 32  # an answer that weighs as much as this many unique traits counts as long
_ENOUGH_WEIGHT = 45  # a plain solution weighs no more, even in a large class
_ENOUGH_OF_THE_RAREST = 20  # traits; what they weigh is enough too
_LEAST_RARITY_OF_FUNCTION = 20
_LEAST_SHARE_OF_FUNCTION = 0.85


class Match(NamedTuple):
    one: int  # a solution's position; with `other` the same, its copies match each other
    other: int
    closeness: float
    function: str = ""  # if only this one matches


class Matcher:
    def __init__(self, solutions: list[Fingerprint], weights: Weights, files: int) -> None:
        """A solution stands for all of the `files` that have its traits."""
        self._solutions, self._weights = solutions, weights
        self._traits = [solution.traits for solution in solutions]
        self._sizes = list(map(weights.size, self._traits))
        # Chance brings two of many files closer: at 16 times as many, half as much may differ.
        self._may_differ = _MOST_DIFFERENCE / math.pow(max(1, files / _SMALL_CLASS), 0.25)

    def matches(self) -> Iterator[Match]:
        index, tried = Index(self._traits, self._weights), set()
        for one, traits in enumerate(self._traits):
            if self._is_heavy(self._sizes[one]):
                yield Match(one, one, 1)
                has = self._mask(traits)
                for other in index.candidates(one, _LEAST_RARITY_OF_FUNCTION):
                    if (pair := (min(one, other), max(one, other))) not in tried:
                        tried.add(pair)
                        yield from self._match(one, other, has)

    def copies_of(self, reference: Traits) -> Iterator[tuple[int, float]]:
        """The solutions that are close to the reference, and how close."""
        has, whole = self._mask(reference), self._weights.size(reference)
        for position, traits in enumerate(self._traits):
            shared = self._weights.size(traits[has[traits]])
            figure = closeness(shared, whole, self._sizes[position])
            # What much of the class has weighs little, but a whole class can have the reference.
            is_enough = shared.traits >= _FULL_LENGTH or self._is_heavy(shared)
            needed = max(_LEAST_CLOSENESS_TO_REFERENCE, self._closeness_needed(shared))
            if is_enough and figure >= needed:
                yield position, figure

    def _match(self, one: int, other: int, has: NDArray[np.bool_]) -> Iterator[Match]:
        both = self._traits[other][has[self._traits[other]]]
        shared = self._weights.size(both)
        figure = closeness(shared, self._sizes[one], self._sizes[other])
        if self._is_heavy(shared) and figure >= self._closeness_needed(shared):
            yield Match(one, other, figure)
        elif self._weights.rarity[both].sum() >= _LEAST_RARITY_OF_FUNCTION:
            found = [*self._copied_functions(one, both), *self._copied_functions(other, both)]
            if found:
                _, share, name = max(found)
                yield Match(one, other, share, name)

    def _is_heavy(self, shared: Size) -> bool:
        is_rare = shared.weight >= _ENOUGH_OF_THE_RAREST * self._weights.greatest
        return is_rare or shared.weight * _fullness(shared) >= _ENOUGH_WEIGHT

    def _closeness_needed(self, shared: Size) -> float:
        """A short answer must be closer, unless it is an unusual one."""
        in_rarest = shared.weight / self._weights.greatest
        fullness = max(_fullness(shared), min(1, in_rarest / _FULL_OF_THE_RAREST))
        return 1 - self._may_differ * fullness

    def _copied_functions(self, position: int, both: Traits) -> Iterator[tuple[float, float, str]]:
        """Each with the rarity and the share of what the other file has of it."""
        is_shared, weights = self._mask(both), self._weights
        for name, traits in self._solutions[position].functions.items():
            shared = traits[is_shared[traits]]
            if (rarity := weights.rarity[shared].sum()) >= _LEAST_RARITY_OF_FUNCTION:
                share = weights.size(shared).weight / weights.size(traits).weight
                if share >= _LEAST_SHARE_OF_FUNCTION:
                    yield rarity, share, name

    def _mask(self, traits: Traits) -> NDArray[np.bool_]:
        mask = np.zeros(len(self._weights.of), np.bool_)
        mask[traits] = True
        return mask


def _fullness(shared: Size) -> float:
    return min(1, shared.traits / _FULL_LENGTH)
