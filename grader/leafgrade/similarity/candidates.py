"""Finds the few files that each is worth comparing with, so that not every pair is tried."""

import numpy as np
from numpy.typing import NDArray

from leafgrade.similarity.fingerprints import Traits
from leafgrade.similarity.weights import Weights, concatenated, count_holders

_LOOKUPS = 60_000  # for each file, so that time grows with the class and not with its square
_MOST = 9  # of each kind; one may be the file itself


class Index:
    """Knows which files hold each trait. Files are named by their position."""

    def __init__(self, files: list[Traits], weights: Weights) -> None:
        self._files, self._weights = files, weights
        self._totals = np.array([weights.size(traits).weight for traits in files])
        self._counts = count_holders(files, len(weights.of))
        positions = np.repeat(np.arange(len(files), dtype=np.int32), list(map(len, files)))
        by_trait = positions[np.argsort(concatenated(files), kind="stable")]
        self._holders = np.split(by_trait, np.cumsum(self._counts))

    def candidates(self, one: int, least_rarity: float) -> list[int]:
        """Those most like it as a whole, and those that have most of its unusual traits."""
        own = self._files[one][self._counts[self._files[one]] > 1]
        own = own[np.argsort(-self._weights.of[own], kind="stable")]
        own = own[np.cumsum(self._counts[own]) <= _LOOKUPS]
        shared = self._shared(own, self._weights.of)
        likeness = shared / (self._totals + 3 * self._totals[one])
        rarity = self._shared(own[self._weights.rarity[own] > 0], self._weights.rarity)
        found = _greatest(likeness, likeness > 0) + _greatest(rarity, rarity >= least_rarity)
        return [other for other in found if other != one]

    def _shared(self, traits: Traits, values: NDArray[np.float64]) -> NDArray[np.float64]:
        """For each file, the sum of `values` over those of these traits that it has."""
        holders = concatenated([self._holders[trait] for trait in traits.tolist()])
        each = np.repeat(values[traits], self._counts[traits])
        return np.bincount(holders, each, len(self._files)).astype(np.float64)


def _greatest(scores: NDArray[np.float64], is_eligible: NDArray[np.bool_]) -> list[int]:
    """Of equal ones the first, so that many near-copies all meet in the same few."""
    positions = np.flatnonzero(is_eligible)
    if len(positions) > _MOST:
        least = np.partition(scores[positions], -_MOST)[-_MOST]
        positions = positions[scores[positions] >= least]
    return list(positions[np.argsort(-scores[positions], kind="stable")[:_MOST]].tolist())
