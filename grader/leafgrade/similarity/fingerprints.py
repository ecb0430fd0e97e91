"""What a student wrote, as a set of traits for each function."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import count

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from leafgrade.similarity.cores import on_cores
from leafgrade.similarity.own_code import OwnCode, Reading
from leafgrade.similarity.traits import Stakes, Trait, stakes_of

_SHARED_OF_A_LINE = 0.7

Traits = NDArray[np.int32]  # the numbers that one `Reader` has given them, in order


class Fingerprint(Struct, frozen=True, eq=False):
    traits: Traits
    functions: dict[str, Traits]  # each with the helpers that it calls
    code: str  # a digest, equal for files that differ only in names, comments and layout
    is_whole: bool = True  # or else the file is too long or too deeply nested to read it all


class Reader:
    """Gives each trait a number. Those of the skeleton are left out."""

    def __init__(self, skeleton: bytes, earlier_labs: Iterable[bytes] = ()) -> None:
        self.own_code = OwnCode(skeleton, earlier_labs)
        next_number = count().__next__
        self._numbers: dict[str, dict[Trait, int]] = {
            _without_class(name): defaultdict(next_number)
            for name in ("", *self.own_code.asked_for)
        }
        self._in_skeleton: frozenset[int] = frozenset()
        self._in_skeleton = frozenset(self.fingerprint(skeleton).traits.tolist())

    @property
    def traits_seen(self) -> int:
        return sum(map(len, self._numbers.values()))

    def stakes(self) -> list[Stakes]:
        """Of every trait so far, by its number."""
        traits = {n: trait for numbers in self._numbers.values() for trait, n in numbers.items()}
        return [stakes_of(traits[number]) for number in range(len(traits))]

    def fingerprint(self, source: bytes) -> Fingerprint:
        return self._numbered(self.own_code.read(source))

    def fingerprints(self, sources: list[bytes], cores: int) -> list[Fingerprint]:
        return list(map(self._numbered, on_cores(self.own_code.read, sources, cores)))

    def lines_holding(self, source: bytes, traits: Traits) -> tuple[int, ...]:
        """The numbers of the lines on which most of the student's traits are in `traits`."""
        wanted, by_line = set(traits.tolist()), defaultdict(set)
        for name, found in self.own_code.traits_with_lines(source):
            for trait, line in found:
                by_line[line].add(self._numbers_in(name)[trait])
        own = ((line, held - self._in_skeleton) for line, held in sorted(by_line.items()) if line)
        return tuple(n for n, held in own if len(held & wanted) > _SHARED_OF_A_LINE * len(held))

    def _numbered(self, reading: Reading) -> Fingerprint:
        functions: dict[str, set[int]] = defaultdict(set)
        for name, traits in reading.functions:
            functions[name].update(map(self._numbers_in(name).__getitem__, traits))
        own = {name: self._own(numbers) for name, numbers in functions.items()}
        every = self._own(set().union(*functions.values()))
        return Fingerprint(every, own, reading.code, reading.is_whole)

    def _numbers_in(self, function: str) -> dict[Trait, int]:
        """Each function that the lab asks for numbers its traits apart. Helpers share a table."""
        return self._numbers.get(_without_class(function), self._numbers[""])

    def _own(self, traits: set[int]) -> Traits:
        return np.array(sorted(traits - self._in_skeleton), np.int32)


def _without_class(name: str) -> str:
    """A wrong indent can take a method out of its class."""
    return name.rpartition(".")[2]
