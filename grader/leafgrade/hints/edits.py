"""Every edit that might mend a failing case, the likeliest first."""

import heapq
import math
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import count
from typing import NamedTuple

from leafgrade.hints.borrowed_edits import (
    Catalogue,
    from_other_lines,
    further_conditions,
    grafts,
    whole_values,
)
from leafgrade.hints.changes import changed_functions
from leafgrade.hints.checks import Check
from leafgrade.hints.general_edits import Variants, general_variants
from leafgrade.hints.lines import Body, Draft, Line, distance, renamed, replaced, words
from leafgrade.hints.parsed_line import parsed_line
from leafgrade.hints.program import Program
from leafgrade.hints.right_code import Borrower
from leafgrade.hints.statement_edits import (
    Splice,
    additions,
    in_place_of_pass,
    rearrangements,
    returns_a_formula,
)
from leafgrade.hints.suspects import suspects
from leafgrade.hints.trials import State
from leafgrade.hints.vocabulary import Vocabulary

VERSIONS_DRAWN_ON = 8
MOST_LEANER = 64
LONGEST_EDITED = 150  # words in a line
# Costs add up, as the logarithms of odds do.
COST_OF_ODDNESS = 0.45
SOUNDNESS = 2  # taken from the oddness of a line that right code has too
COST_OF_TWIN = 1.0
CHEAPEST_GRAFT = 3


class Edit(NamedTuple):
    cost: float
    draft: Draft
    key: tuple[object, ...]  # the same for this edit whatever else has been changed


class Editor:
    def __init__(self, program: Program, borrower: Borrower, catalogue: Catalogue) -> None:
        self._program, self._borrower, self._catalogue = program, borrower, catalogue
        self._blank = set(filter(program.is_unwritten, range(len(program.draft))))
        self._vocabulary = lru_cache(maxsize=None)(self._new_vocabulary)
        self._variants = lru_cache(maxsize=256)(self._new_variants)

    def edits(self, state: State, target: Check, alibis: Mapping[int, float]) -> Iterator[Edit]:
        """A line's edits are made only when their turn comes, as for most it never does.

        `alibis` add to the costs of whole functions.
        """
        queue: list[tuple[float, int, int, float, Splice | None, Iterator[Splice]]] = []
        order, seen = count(), set()

        def wait(function: int, base: float, splices: Iterator[Splice]) -> None:
            if splice := next(splices, None):
                entry = base + splice.cost, next(order), function, base, splice, splices
                heapq.heappush(queue, entry)

        for (function, at), cost in suspects(self._program, state, target).items():
            cost += alibis.get(function, 0)
            if cost < math.inf and function not in self._blank:
                for delay, splices in self._sources(function, state.draft[function], at):
                    queue.append((cost + delay, next(order), function, cost, None, splices))
        heapq.heapify(queue)
        while queue:
            cost, _, function, base, splice, rest = heapq.heappop(queue)
            wait(function, base, rest)
            body = state.draft[function]
            if (
                splice
                and (key := (body[max(splice.start - 1, 0) : splice.end], splice.lines)) not in seen
            ):
                seen.add(key)
                yield Edit(cost, replaced(state.draft, function, splice.applied(body)), key)
                wait(function, base + COST_OF_TWIN, _with_twins(body, splice))

    def leaner(self, old: Draft, new: Draft) -> list[Edit]:
        """For an edit inside one line: the smaller ones that bring in only words that it does."""
        (function, *more) = changed_functions(old, new)
        body = old[function]
        places = [at for at, pair in enumerate(zip(body, new[function])) if pair[0] != pair[1]]
        if more or len(body) != len(new[function]) or len(places) != 1:
            return []
        (at,) = places
        line, text = body[at], new[function][at].text
        allowed, apart = {*words(line.text), *words(text)}, distance(line.text, text)
        edits, names = [], _names_set(body[: at + 1])
        for is_graft in (False, True) if apart > 1 else ():
            for cost, other in self._variants(function, line, names, is_graft):
                if allowed.issuperset(words(other)) and distance(line.text, other) < apart:
                    splice = Splice(cost, at, at + 1, (line._replace(text=other),))
                    edits.append(Edit(cost, replaced(old, function, splice.applied(body)), ()))
        return edits[:MOST_LEANER]

    def _sources(self, function: int, body: Body, at: int) -> list[tuple[float, Iterator[Splice]]]:
        """Each gives its edits cheapest first, and is not asked before a cost has been reached."""
        line = body[at]

        def of_statements() -> Iterator[Splice]:
            added = additions(body, at, _names_set(body[: at + 1]), self._vocabulary(function))
            found = [*(rearrangements(body, at) if at else ()), *added]
            yield from sorted(found, key=lambda splice: splice.cost)

        def in_the_line(is_graft: bool) -> Iterator[Splice]:
            for cost, text in self._variants(function, line, _names_set(body[: at + 1]), is_graft):
                yield Splice(cost, at, at + 1, (Line(line.depth, text, line.origin),))

        return [
            (0, in_the_line(False)),
            (2 * bool(at), of_statements()),
            (CHEAPEST_GRAFT, in_the_line(True)),
        ]

    def _new_variants(
        self, function: int, line: Line, names: Sequence[str], is_graft: bool
    ) -> list[tuple[float, str]]:
        known, parsed = self._vocabulary(function), parsed_line(line.text)

        def variants() -> Variants:
            if is_graft:
                yield from grafts(parsed, names, known) if line.depth else ()
                return
            yield from (v for v in self._catalogue.variants(parsed) if known.can_read(v[1], names))
            yield from from_other_lines(parsed, names, known)
            yield from whole_values(parsed, names, known)
            yield from further_conditions(parsed, names, known)
            yield from general_variants(parsed, names, known)
            yield from in_place_of_pass(names, known) if line.text == "pass" else ()

        if len(words(line.text)) > LONGEST_EDITED:
            return []
        oddness, is_def = known.oddness(line.text), line.text.startswith("def ")
        is_last = line.origin == self._program.draft[function][-1].origin
        oddness -= SOUNDNESS * known.is_in_right_code(line.text)
        return sorted(
            (cost + COST_OF_ODDNESS * max(-6, min(known.oddness(text) - oddness, 4)), text)
            for cost, text in variants()
            if text != line.text and text.startswith("def ") == is_def
            if is_last or not returns_a_formula(text) or line.text.startswith(("return", "pass"))
        )

    def _new_vocabulary(self, function: int) -> Vocabulary:
        versions = self._borrower.versions(function)[:VERSIONS_DRAWN_ON]
        body = self._program.draft[function]
        return Vocabulary(self._program, body, versions, self._borrower.right)


def _names_set(lines: Body) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for line in lines for name in parsed_line(line.text).names_set))


def _with_twins(body: Body, splice: Splice) -> Iterator[Splice]:
    """The same edit made in the line's twins too."""
    is_one_line = splice.end - splice.start == 1 and len(splice.lines) <= 1
    if is_one_line and (twins := _twins(body, splice.start)):
        lines: list[Line] = []
        for at, line in enumerate(body):
            if at == splice.start or at in twins:
                names = twins.get(at, {})
                names = names | _counted_alike(body[splice.start].text, splice.lines, names)
                lines += [line._replace(text=renamed(new.text, names)) for new in splice.lines]
            else:
                lines.append(line)
        yield Splice(splice.cost, 1, len(body), tuple(lines[1:]))


def _counted_alike(old: str, new: Body, names: Mapping[str, str]) -> dict[str, str]:
    """If 0 becomes 1 here, then in a twin that has 1 for 0 it becomes 2."""
    pairs = zip(words(old), words(new[0].text) if new else ())
    return {
        after: str(int(after) + int(names[before]) - int(before))
        for before, after in pairs
        if before != after and f"{before}{after}{names.get(before, '?')}".isdecimal()
    }


@lru_cache(maxsize=256)
def _twins(body: Body, place: int) -> dict[int, dict[str, str]]:
    """The lines that are this one but for their names, as the right operand's is the left's."""
    mine, twins = words(body[place].text), {}
    for at, line in enumerate(body):
        other = words(line.text)
        changes = {a: b for a, b in zip(mine, other) if a != b}
        is_alike = len(other) == len(mine) > 1 and 2 * len(changes) <= len(mine)
        if at != place and is_alike and renamed(body[place].text, changes) == line.text:
            twins[at] = {**{b: a for a, b in changes.items()}, **changes}
    return twins
