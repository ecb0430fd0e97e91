"""What a student wrote, as a set of traits for each function."""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import count
from operator import itemgetter

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from leafgrade.similarity.expressions import TooLong
from leafgrade.similarity.flow import Flow
from leafgrade.similarity.program import Function, Program, statements_in
from leafgrade.similarity.sameness import digest_of_code
from leafgrade.similarity.traits import Computation, Found, Trait, wording

_SHARED_OF_A_LINE = 0.7

Traits = NDArray[np.int32]  # the numbers that one `Reader` has given them, in order


class Fingerprint(Struct, frozen=True, eq=False):
    traits: Traits
    functions: dict[str, Traits]  # each with the helpers that it calls
    code: str  # a digest, equal for files that differ only in names, comments and layout
    is_whole: bool = True  # or else the file is too long or too deeply nested to read it all


class Reader:
    """Leaves out what a lab gives, even where a file's copy of it is worded differently."""

    def __init__(self, skeleton: bytes, earlier_labs: Iterable[bytes] = ()) -> None:
        self._numbers: dict[str, dict[Trait, int]] = {}  # for each of the lab's functions
        handed_out = [Program(source) for source in (skeleton, *earlier_labs)]
        self._known = {name for program in handed_out for name in program.own_names}
        self.asked_for = [name for name, f in handed_out[0].functions if _has_a_gap(f)]
        next_number = count().__next__
        for name in ("", *self.asked_for):
            self._numbers[_without_class(name)] = defaultdict(next_number)
        self._given = {name for program in handed_out for name, _ in program.functions}
        self._in_skeleton: frozenset[int] = frozenset()
        self._in_skeleton = frozenset(self.fingerprint(skeleton).traits.tolist())

    @property
    def traits_seen(self) -> int:
        return sum(map(len, self._numbers.values()))

    def fingerprint(self, source: bytes) -> Fingerprint:
        program = Program(source, self._known)
        functions: dict[str, set[int]] = defaultdict(set)
        is_whole = True
        for name, found, is_all in self._read(program):
            numbers = self._numbers_in(name)
            functions[name].update([numbers[trait] for trait, _ in found])
            is_whole &= is_all
        traits = self._own(set().union(*functions.values()))
        written = [function for _, function in self._written(program)]
        return Fingerprint(
            traits,
            {name: self._own(own) for name, own in functions.items()},
            digest_of_code(written, program, traits.tobytes()),
            is_whole,
        )

    def lines_holding(self, source: bytes, traits: Traits) -> tuple[int, ...]:
        """Those of which most traits are among these."""
        wanted, by_line = set(traits.tolist()), defaultdict(set)
        for name, found, _ in self._read(Program(source, self._known)):
            for trait, line in found:
                by_line[line].add(self._numbers_in(name)[trait])
        own = ((line, held - self._in_skeleton) for line, held in sorted(by_line.items()) if line)
        return tuple(n for n, held in own if len(held & wanted) > _SHARED_OF_A_LINE * len(held))

    def spans(self, source: bytes) -> list[tuple[str, range]]:
        """The name and lines of each function that the student wrote."""
        written = self._written(Program(source, self._known))
        return [(name, range(f.lineno, _last_line(f) + 1)) for name, f in written]

    def _numbers_in(self, function: str) -> dict[Trait, int]:
        """The same trait in another of the lab's functions is another. Helpers go together."""
        return self._numbers.get(_without_class(function), self._numbers[""])

    def _own(self, traits: set[int]) -> Traits:
        return np.array(sorted(traits - self._in_skeleton), np.int32)

    def _written(self, program: Program) -> list[tuple[str, Function]]:
        """Helpers come last, so that no bulk of them can crowd out the lab's own functions."""
        asked = [each for each in program.functions if each[0] in self.asked_for]
        helpers = [each for each in program.functions if each[0] not in self._given]
        return sorted(asked, key=itemgetter(0)) + helpers

    def _read(self, program: Program) -> Iterator[tuple[str, list[Found], bool]]:
        """Each function's name and traits, and whether those are all that it has."""
        flow = Flow(program)
        for name, function in self._written(program):
            computation, is_all = Computation(), False
            with suppress(TooLong, RecursionError):
                flow.read(function)
                computation.found += wording(function)
                is_all = True
            try:
                for effect in flow.effects:
                    computation.add(effect)
            except RecursionError:
                is_all = False
            yield name, computation.found, is_all


def _without_class(name: str) -> str:
    """A wrong indent can take a method out of its class."""
    return name.rpartition(".")[2]


def _has_a_gap(function: Function) -> bool:
    raises = (each for each in statements_in(function.body) if isinstance(each, ast.Raise))
    return any("NotImplementedError" in ast.unparse(statement) for statement in raises)


def _last_line(function: Function) -> int:
    """In a file with a syntax error, a function's own end is that of its heading."""
    return max(statement.end_lineno or 0 for statement in statements_in([function]))
