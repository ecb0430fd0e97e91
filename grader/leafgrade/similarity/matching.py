"""Decides which files share too much unusual code for chance, without trying every pair."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, islice, repeat
from math import fsum, isqrt, log

from msgspec import Struct

from leafgrade.similarity.fingerprints import Fingerprint

_LEAST_RUNS = 12  # a match must weigh as much as this many of the rarest runs
_ENOUGH_WEIGHT = 45  # or this much: a plain solution weighs no more in a large class
_LEAST_SHARE = 0.64
_LEAST_SHARE_OF_REFERENCE = 0.8  # it is the textbook answer, so honest files come near it
_SMALL_CLASS = 40
_LOOKUPS = 4000  # for each file, so that time grows with the class and not with its square
_CANDIDATES = 8
_PARTS = 8  # files that differ in fewer runs than this have a whole part in common


class Work(Struct, frozen=True):
    srn: str
    digest: str
    fingerprint: Fingerprint
    wrong_outputs: str = ""


class Matcher:
    """Knows how unusual each run is in one class. Files are named by their position in it."""

    def __init__(self, works: list[Work]) -> None:
        self.works = works
        self.holders: dict[int, list[int]] = defaultdict(list)
        self.same_outputs: dict[str, list[int]] = defaultdict(list)
        self._parts = [_parts(work.fingerprint) for work in works]
        self._same_part: dict[int, list[int]] = defaultdict(list)
        for position, work in enumerate(works):
            for part in self._parts[position]:
                self._same_part[part].append(position)
            for run in work.fingerprint:
                self.holders[run].append(position)
            if work.wrong_outputs:
                self.same_outputs[work.wrong_outputs].append(position)

        # Files that go wrong identically count as one, or a solution that circulates widely
        # would pass for the usual way to write it.
        voices = [work.wrong_outputs or position for position, work in enumerate(works)]
        self._rarest = log(len(set(voices)) + 1)
        self._weights = {
            run: self._rarest - log(len({voices[position] for position in holders}))
            for run, holders in self.holders.items()
        }
        self._totals = [self._weight(work.fingerprint) for work in works]

    def matches(self) -> Iterator[tuple[int, int, float]]:
        """Two files, and the share of the lighter one that the other holds too."""
        for one, work in enumerate(self.works):
            for other in self._candidates(one):
                shared = self._weight(work.fingerprint & self.works[other].fingerprint)
                if shared >= min(_LEAST_RUNS * self._rarest, _ENOUGH_WEIGHT):
                    share = shared / min(self._totals[one], self._totals[other])
                    if share >= _share_needed(self._rivals(work, self.works[other])):
                        yield one, other, share

    def copies_of(self, reference: Fingerprint) -> dict[int, float]:
        """The files that hold nearly all of the reference, and how much of it."""
        if len(reference) < _LEAST_RUNS:
            return {}
        whole = self._weight(reference)
        needed = max(_LEAST_SHARE_OF_REFERENCE, _share_needed(len(self.works)))
        shares = (self._weight(reference & work.fingerprint) / whole for work in self.works)
        return {position: share for position, share in enumerate(shares) if share >= needed}

    def _weight(self, runs: Fingerprint) -> float:
        return fsum(map(self._weights.get, runs, repeat(self._rarest)))

    def _candidates(self, one: int) -> list[int]:
        """The files that share this one's rarest runs or whole parts, or go wrong as it does."""
        shared = (run for run in self.works[one].fingerprint if len(self.holders[run]) > 1)
        rarest_first = sorted(shared, key=lambda run: (-self._weights[run], run))
        by_runs = _most_met(self.holders[run] for run in rarest_first)
        # A plain solution has no rare run: only the combination sets it apart.
        by_parts = _most_met(sorted((self._same_part[part] for part in self._parts[one]), key=len))
        wrong_alike = self.same_outputs.get(self.works[one].wrong_outputs, [])[:_CANDIDATES]
        return sorted({*by_runs, *by_parts, *wrong_alike} - {one})

    def _rivals(self, one: Work, other: Work) -> int:
        """Among how many files chance could have made this pair.

        Identical wrong outputs narrow the field, but only half way: one mistake is often
        written in one way.
        """
        if one.wrong_outputs and one.wrong_outputs == other.wrong_outputs:
            return isqrt(len(self.same_outputs[one.wrong_outputs]) * len(self.works))
        return len(self.works)


def _parts(fingerprint: Fingerprint) -> list[int]:
    """Deals the runs into parts by their value, and gives a checksum of each."""
    sums = [0] * _PARTS
    for run in fingerprint:
        sums[run % _PARTS] += run
    return list(filter(None, sums))


def _most_met(lists: Iterable[list[int]]) -> list[int]:
    met = Counter(islice(chain.from_iterable(lists), _LOOKUPS))
    return [position for position, _ in met.most_common(_CANDIDATES + 1)]  # one is the file itself


def _share_needed(files: int) -> float:
    """Chance brings two of many files closer: at ten times as many, half as much may differ."""
    return float(1 - (1 - _LEAST_SHARE) * min(1, _SMALL_CLASS / max(files, 1)) ** 0.3)
