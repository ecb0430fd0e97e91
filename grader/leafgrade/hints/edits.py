"""Every edit that might mend a failing case, the likeliest first."""

import ast
import heapq
import math
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from leafgrade.hints.borrowed_edits import Catalogue, from_other_lines, grafts
from leafgrade.hints.changes import changed_functions
from leafgrade.hints.checks import Check
from leafgrade.hints.general_edits import Variants, general_variants
from leafgrade.hints.lines import Body, Draft, renamed, replaced, words
from leafgrade.hints.names import names_of
from leafgrade.hints.parsed_line import differing_parts, parsed_line
from leafgrade.hints.program import Program, is_placeholder
from leafgrade.hints.right_code import Borrower
from leafgrade.hints.statement_edits import Splice, additions, in_place_of_pass, rearrangements
from leafgrade.hints.trials import Place, State
from leafgrade.hints.vocabulary import Vocabulary

VERSIONS_DRAWN_ON = 8
# Costs add up, as the logarithms of odds do.
COST_OF_INNOCENCE = 5  # for a line that only passing cases run; less as failing ones do too
COST_OF_GIVEN_CODE = 3
COST_OF_ODDNESS = 0.45
COST_OF_TWIN = 1.5
BONUS_AT_A_CRASH = 1.5
CHEAPEST_GRAFT = 3
LONGEST_EDITED = 150  # words in a line


class Edit(NamedTuple):
    cost: float
    draft: Draft


class Editor:
    def __init__(self, program: Program, borrower: Borrower, catalogue: Catalogue) -> None:
        self._program, self._borrower, self._catalogue = program, borrower, catalogue
        self._vocabularies: dict[int, Vocabulary] = {}

    def edits(self, state: State, target: Check, cleared: Collection[int]) -> Iterator[Edit]:
        """A line's edits are made only when their turn may have come, as most never does.

        The `cleared` functions are known to need no change.
        """
        queue: list[tuple[float, Place, int, Splice | bool]] = []
        costs = {p: c for p, c in self._suspects(state, target).items() if p[0] not in cleared}
        for place, cost in costs.items():
            queue += [(cost, place, 0, False), (cost + CHEAPEST_GRAFT, place, 1, True)]
        heapq.heapify(queue)
        seen, count = set(), 2
        while queue:
            cost, (function, at), _, item = heapq.heappop(queue)
            body = state.draft[function]
            if isinstance(item, bool):
                for splice in self._splices(function, body, at, is_graft=item):
                    count += 1
                    entry = costs[function, at] + splice.cost, (function, at), count, splice
                    heapq.heappush(queue, entry)
            elif (key := (function, item[1:])) not in seen:
                seen.add(key)
                yield Edit(cost, replaced(state.draft, function, item.applied(body)))
                for twin in _with_twins(body, item):
                    count += 1
                    heapq.heappush(queue, (cost + COST_OF_TWIN, (function, at), count, twin))

    def _suspects(self, state: State, target: Check) -> dict[Place, float]:
        """The lines that the case runs, each with how unlikely it is to be the wrong one."""
        run, failing = state.runs[target], state.failing
        in_all = Counter(place for run in state.runs.values() for place in run.places)
        in_failing = Counter(place for check in failing for place in state.runs[check].places)
        guilt = {p: in_failing[p] / math.sqrt(in_all[p] * len(failing)) for p in sorted(run.places)}
        costs, most = {}, max(guilt.values(), default=1)
        for (function, at), share in guilt.items():
            body = state.draft[function]
            cost = COST_OF_INNOCENCE * (1 - share / most)
            cost += COST_OF_GIVEN_CODE * (body[at].text in self._program.given_lines(function))
            cost -= BONUS_AT_A_CRASH * _nearness_to_crash(state.draft, (function, at), run.crash)
            costs[function, at] = cost - 2 * is_placeholder(body[at])
            # An `else` that did not run may be the trouble, as may a line after an early return.
            for later in range(at + 1, min(at + 3, len(body))):
                costs.setdefault((function, later), cost + 2)
        return costs

    def _splices(self, function: int, body: Body, at: int, is_graft: bool) -> Iterator[Splice]:
        line, known = body[at], self._vocabulary(function)
        parsed, names = parsed_line(line.text), _names_set(body[: at + 1])
        if not is_graft:
            yield from rearrangements(body, at) if at else ()
            yield from additions(body, at, names, known)
        if len(words(line.text)) > LONGEST_EDITED:
            return

        def variants() -> Variants:
            if is_graft:
                yield from grafts(parsed, names, known) if at else ()
                return
            yield from self._catalogue.variants(parsed)
            yield from from_other_lines(parsed, names, known)
            yield from general_variants(parsed, names, known)
            yield from in_place_of_pass(names, known) if line.text == "pass" else ()

        oddness = known.oddness(line.text)
        for cost, text in variants():
            if text != line.text and text.startswith("def ") == line.text.startswith("def "):
                odder = max(-6, min(known.oddness(text) - oddness, 4))
                yield Splice(
                    cost + COST_OF_ODDNESS * odder, at, at + 1, (line._replace(text=text),)
                )

    def _vocabulary(self, function: int) -> Vocabulary:
        if function not in self._vocabularies:
            versions = self._borrower.versions(function)[:VERSIONS_DRAWN_ON]
            body, right = self._program.draft[function], self._borrower.right
            self._vocabularies[function] = Vocabulary(self._program, body, versions, right)
        return self._vocabularies[function]


def _names_set(lines: Body) -> Sequence[str]:
    return list(dict.fromkeys(name for line in lines for name in parsed_line(line.text).names_set))


def _nearness_to_crash(draft: Draft, place: Place, crash: Place | None) -> float:
    """1 for the line that crashed, and half for one that sets a name which that one reads."""
    if not crash or crash[0] != place[0]:
        return 0
    line, crashed = (parsed_line(draft[function][at].text) for function, at in (place, crash))
    return 1 if place == crash else 0.5 * bool(set(line.names_set) & set(crashed.names_read))


def at_the_source(old: Draft, new: Draft) -> Draft | None:
    """A sign or `.T` for a name that is read once, put where the name is set, as a person would."""
    (function,) = changed_functions(old, new)
    body = old[function]
    at = next((at for at, pair in enumerate(zip(body, new[function])) if pair[0] != pair[1]), 0)
    goal = parsed_line(new[function][at].text)
    name, frame = next(differing_parts(parsed_line(body[at].text).tree, goal.tree), (None, None))
    if not (isinstance(name, ast.Name) and isinstance(frame, ast.UnaryOp | ast.Attribute)):
        return None
    if names_of(body).words.count(name.id) == 2 and name.id in words(goal.of(frame)):
        for above in range(1, at):
            setter = parsed_line(body[above].text)
            if isinstance(setter.tree, ast.Assign) and setter.names_set == [name.id]:
                value = renamed(goal.of(frame), {name.id: setter.operand(setter.tree.value)})
                moved = body[above]._replace(text=f"{name.id} = {value}")
                return replaced(old, function, (*body[:above], moved, *body[above + 1 :]))
    return None


def _with_twins(body: Body, splice: Splice) -> Iterator[Splice]:
    """The same edit made also where a line is this one but for its names, as left is to right."""
    if splice.end - splice.start != 1 or len(splice.lines) > 1:
        return
    mine, lines, twins = words(body[splice.start].text), list(body), 0
    for at, line in reversed(list(enumerate(body))):
        other = words(line.text)
        changes = {a: b for a, b in zip(mine, other) if a != b}
        is_twin = len(other) == len(mine) > 1 and 2 * len(changes) <= len(mine)
        if at == splice.start:
            lines[at : at + 1] = splice.lines
        elif is_twin and renamed(body[splice.start].text, changes) == line.text:
            changes = {**{b: a for a, b in changes.items()}, **changes}
            lines[at : at + 1] = [
                line._replace(text=renamed(n.text, changes)) for n in splice.lines
            ]
            twins += 1
    if twins:
        yield Splice(splice.cost, 0, len(body), tuple(lines))
