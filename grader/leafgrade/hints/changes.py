"""How two versions of a function differ, and by how much."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from leafgrade.hints.lines import EXITS, Body, Draft, Line, distance, words
from leafgrade.hints.parsed_line import parsed_line

MOST_LINES = 8  # of a mend that is no rewrite
FEW_LINES = 3  # never a rewrite, however short the function
MOST_NEW = 0.7  # the share of a function's words that a mend can change, and be no rewrite


class Hunk(NamedTuple):
    """Lines that stand together and are changed. Either side can be empty."""

    old_start: int
    old_end: int
    new_start: int
    new_end: int


def aligned(old: Body, new: Body) -> Body:
    """`new`, with the origins of the lines of `old` that it is most cheaply made from."""

    def exchange(one: Line, other: Line) -> float:
        if one.is_heading != other.is_heading:
            return float("inf")
        return distance(one.text, other.text) + 0.9 * (one.depth != other.depth)

    rest_old, rest_new = old[1:], new[1:]  # the `def` lines always match
    cheapest = {(0, 0): (0.0, (0, 0))}
    for i in range(len(rest_old) + 1):
        for j in range(i == 0, len(rest_new) + 1):
            ways = []
            if i and j:
                ways.append(((i - 1, j - 1), exchange(rest_old[i - 1], rest_new[j - 1])))
            if i:
                ways.append(((i - 1, j), _weight(rest_old[i - 1])))
            if j:
                ways.append(((i, j - 1), _weight(rest_new[j - 1])))
            cheapest[i, j] = min((cheapest[start][0] + cost, start) for start, cost in ways)
    origins, at = {0: old[0].origin}, (len(rest_old), len(rest_new))
    while at != (0, 0):
        before = cheapest[at][1]
        if before == (at[0] - 1, at[1] - 1):
            origins[at[1]] = old[at[0]].origin
        at = before
    return tuple(line._replace(origin=origins.get(place, 0)) for place, line in enumerate(new))


def hunks(old: Body, new: Body) -> Iterator[Hunk]:
    """Neighbours that are each changed in place are hunks of their own."""
    places = {line.origin or line: place for place, line in enumerate(old)}
    old_start = new_start = 0
    for new_place, line in enumerate([*new, None]):
        old_place = places.get(line.origin or line, -1) if line else len(old)
        if old_place < old_start or (line and line.depth != old[old_place].depth):
            continue
        if (old_start, new_start) != (old_place, new_place):
            yield Hunk(old_start, old_place, new_start, new_place)
        if line and line != old[old_place]:
            yield Hunk(old_place, old_place + 1, new_place, new_place + 1)
        old_start, new_start = old_place + 1, new_place + 1


def changed_functions(old: Draft, new: Draft) -> list[int]:
    return [
        place for place, body in enumerate(old) if body is not new[place] and body != new[place]
    ]


def size(old: Draft, new: Draft) -> float:
    return sum(size_of_change(old[place], new[place]) for place in changed_functions(old, new))


@lru_cache(maxsize=1 << 12)
def size_of_change(old: Body, new: Body) -> float:
    """In words. A line that the change leaves standing but idle counts as taken out."""
    total = 0.0
    for hunk in hunks(old, new):
        gone = {line.origin or line: line for line in old[hunk.old_start : hunk.old_end]}
        for line in new[hunk.new_start : hunk.new_end]:
            if before := gone.pop(line.origin or line, None):
                total += distance(before.text, line.text) + (before.depth != line.depth)
            else:
                total += 1 if _was_forgotten(line, old) else _weight(line)
        total += sum(map(_weight, gone.values()))
    return total + sum(map(_weight, made_idle(old, new)))


def line_count(old: Body, new: Body) -> int:
    """The lines that a person would have to touch. Moving a block in or out is one."""
    total = len(made_idle(old, new))
    for hunk in hunks(old, new):
        before = Counter(line.text for line in old[hunk.old_start : hunk.old_end])
        after = Counter(line.text for line in new[hunk.new_start : hunk.new_end])
        total += max((before - after).total(), (after - before).total(), 1)
    return total


def lines_touched(old: Draft, new: Draft) -> int:
    return sum(line_count(old[place], new[place]) for place in changed_functions(old, new))


def rewritten(old: Draft, new: Draft) -> list[int]:
    """The functions that are changed too much for single lines to be worth pointing at."""
    is_long = lines_touched(old, new) > MOST_LINES

    def is_rewritten(before: Body, after: Body) -> bool:
        longest = max(sum(map(_weight, body[1:])) for body in (before, after))
        is_mostly_new = size_of_change(before, after) > MOST_NEW * longest
        return line_count(before, after) > FEW_LINES and (is_long or is_mostly_new)

    return [f for f in changed_functions(old, new) if is_rewritten(old[f], new[f])]


def made_idle(old: Body, new: Body) -> list[Line]:
    before = {line.origin for line in _idle(old)}
    return [line for line in _idle(new) if line.origin and line.origin not in before]


@lru_cache(maxsize=1 << 12)
def _idle(body: Body) -> list[Line]:
    """Lines that cannot be reached, and those that set a name which nothing else reads."""
    idle, exit_depth = [], None
    for line in body:
        if exit_depth is not None and line.depth >= exit_depth:
            idle.append(line)
        else:
            exit_depth = (
                line.depth if words(line.text)[:1] and words(line.text)[0] in EXITS else None
            )
    while True:
        live = [line for line in body if line not in idle]
        read = {name for line in live for name in parsed_line(line.text).names_read}
        unread = [
            line
            for line in live
            if words(line.text)[1:2] == ("=",) and words(line.text)[0] not in read
        ]
        if not unread:
            return idle
        idle += unread


def _was_forgotten(line: Line, body: Body) -> bool:
    """An import of a name that the function uses already."""
    is_import = line.text.startswith(("import ", "from "))
    return is_import and any(words(line.text)[-1] in words(own.text) for own in body)


def _weight(line: Line) -> int:
    return 1 if line.text in ("pass", "else:") else len(words(line.text)) + 1
