"""Edits that take out, move or add whole statements."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from leafgrade.hints.lines import CONTINUATIONS, Body, Line, block_end, shifted, words
from leafgrade.hints.vocabulary import Vocabulary

SURE = -8  # a cost below that of any other edit


class Splice(NamedTuple):
    """New lines in place of those from `start` up to `end`."""

    cost: float
    start: int
    end: int
    lines: Body

    def applied(self, body: Body) -> Body:
        return body[: self.start] + self.lines + body[self.end :]


def returns_a_formula(text: str) -> bool:
    """Put early in a function, it would only stand in for all of the student's code after it."""
    return text.startswith("return ") and len(words(text)) > 4


def rearrangements(body: Body, at: int) -> Iterator[Splice]:
    line, end, whole_end = body[at], block_end(body, at), block_end(body, at, whole=True)
    yield Splice(3 + (end - at - 1) / 4, at, end, ())
    if line.text.startswith("if "):
        if end == whole_end:
            yield Splice(4, at, end, shifted(body[at + 1 : end], -1))
        elif body[end].text == "else:":
            yield Splice(4, at, whole_end, shifted(body[end + 1 : whole_end], -1))
        else:
            yield Splice(3.5, at, end + 1, (body[end]._replace(text=body[end].text[2:]),))
    if line.text == "else:":
        # What it holds belongs after the `if`, or after the loop around that.
        for by in range(1, line.depth + 1):
            yield Splice(2.5, at, end, shifted(body[at + 1 : end], -by))
    if line.text.startswith(CONTINUATIONS):
        return
    statement = body[at:whole_end]
    rest = next((n for n in range(at, len(body)) if body[n].depth < line.depth), len(body))
    for by in range(1, line.depth):
        yield Splice(2.5 + (rest > whole_end), at, rest, shifted(body[at:rest], -by))
    for by in range(1, body[at - 1].depth - line.depth + 1):
        yield Splice(3, at, whole_end, shifted(statement, by))
    if whole_end < rest:
        following = body[whole_end : block_end(body, whole_end, whole=True)]
        yield Splice(4, at, whole_end + len(following), following + statement)
    around = next(n for n in range(at, -1, -1) if body[n].depth < line.depth)
    if around and not body[around].text.startswith(CONTINUATIONS):
        yield Splice(4, around, whole_end, shifted(statement, -1) + body[around:at])
    if line.is_heading and body[at - 1].depth == line.depth:
        yield Splice(4, at - 1, at + 1, (line, *shifted(body[at - 1 : at], 1)))


def additions(body: Body, at: int, names: Sequence[str], known: Vocabulary) -> Iterator[Splice]:
    """Statements of right versions after the line, and their guards around it."""
    line, present = body[at], {line.text for line in body}
    following = body[at + 1] if at + 1 < len(body) else Line(1, "")
    deepest = line.depth + line.is_heading
    shallowest = following.depth + following.text.startswith(CONTINUATIONS)
    for block, neighbours in known.blocks.items():
        is_bypass = returns_a_formula(block[0].text) and following.text
        if not is_bypass and all(known.can_read(new.text, names) for new in block):
            is_in_place = line.origin in neighbours or following.origin in neighbours
            cost = 5 - 2 * is_in_place + 2 * (block[-1].text in present) + len(block) / 3
            for depth in range(min(shallowest, deepest), deepest + 1):
                yield Splice(cost, at + 1, at + 1, shifted(block, depth))
    if not at:
        yield from (Splice(SURE, 1, 1, (Line(1, text),)) for text in known.missing_imports)
    for method in known.actions:
        for name in names:
            new = Line(max(deepest, 1), f"{name}{method}()")
            yield Splice(4 if name == names[0] else 6, at + 1, at + 1, (new,))
    if not following.text:
        yield from (Splice(3, at + 1, at + 1, (Line(1, f"return {name}"),)) for name in names)
    if at and not line.text.startswith(CONTINUATIONS):
        end = block_end(body, at, whole=True)
        for test in known.conditions:
            if known.can_read(test, names) and f"if {test}:" not in present:
                guard = Line(line.depth, f"if {test}:")
                yield Splice(3.5, at, end, (guard, *shifted(body[at:end], 1)))


def in_place_of_pass(names: Sequence[str], known: Vocabulary) -> Iterator[tuple[float, str]]:
    yield from ((2.5, text) for text in ("return", "continue", "break"))
    own = [f"{names[0]}{attribute}" for attribute in known.attributes[:15] for _ in names[:1]]
    for target in [*names, *own]:
        yield from ((3, text) for text in (f"return {target}", f"{target} += 1", f"{target}()"))
        for value in names:
            for form in ("{} = {}", "{} += {}", "{}.append({})", "{}.add({})", "{}({})"):
                yield 5, form.format(target, value)
