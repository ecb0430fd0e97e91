"""Picks out the functions that a student wrote, and breaks each into its traits."""

import ast
from collections.abc import Iterable, Iterator
from contextlib import suppress
from operator import itemgetter
from typing import NamedTuple

from leafgrade.similarity.expressions import TooLong
from leafgrade.similarity.flow import Flow
from leafgrade.similarity.program import Function, Program, statements_in
from leafgrade.similarity.sameness import digest_of_code
from leafgrade.similarity.traits import Computation, Found, Trait, wording


class Reading(NamedTuple):
    functions: list[tuple[str, list[Trait]]]
    code: str
    is_whole: bool


class OwnCode:
    """Leaves out what a lab gives, even where a file's copy of it is worded differently."""

    def __init__(self, skeleton: bytes, earlier_labs: Iterable[bytes]) -> None:
        handed_out = [Program(source) for source in (skeleton, *earlier_labs)]
        self.asked_for = [name for name, f in handed_out[0].functions if _has_a_gap(f)]
        self._known = {name for program in handed_out for name in program.own_names}
        self._given = {name for program in handed_out for name, _ in program.functions}

    def read(self, source: bytes) -> Reading:
        program = Program(source, self._known)
        found = list(self._traits(program))
        return Reading(
            [(name, list(dict(traits))) for name, traits, _ in found],
            digest_of_code([function for _, function in self._written(program)], program),
            all(is_all for _, _, is_all in found),
        )

    def traits_with_lines(self, source: bytes) -> Iterator[tuple[str, list[Found]]]:
        return (each[:2] for each in self._traits(Program(source, self._known)))

    def spans(self, source: bytes) -> list[tuple[str, range]]:
        """The name and lines of each function."""
        written = self._written(Program(source, self._known))
        return [(name, range(f.lineno, _last_line(f) + 1)) for name, f in written]

    def _written(self, program: Program) -> list[tuple[str, Function]]:
        """Helpers come last, so that no bulk of them can crowd out the lab's own functions."""
        asked = [each for each in program.functions if each[0] in self.asked_for]
        helpers = [each for each in program.functions if each[0] not in self._given]
        return sorted(asked, key=itemgetter(0)) + helpers

    def _traits(self, program: Program) -> Iterator[tuple[str, list[Found], bool]]:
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


def _has_a_gap(function: Function) -> bool:
    raises = (each for each in statements_in(function.body) if isinstance(each, ast.Raise))
    return any("NotImplementedError" in ast.unparse(statement) for statement in raises)


def _last_line(function: Function) -> int:
    """In a file with a syntax error, a function's own end is that of its heading."""
    return max(statement.end_lineno or 0 for statement in statements_in([function]))
