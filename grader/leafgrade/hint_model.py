"""What the search for a file's wrong lines found."""

from itertools import takewhile
from typing import Literal

from msgspec import Struct

Fault = Literal[
    "syntax",
    "misnamed",
    "operator",
    "order",
    "name",
    "attribute",
    "constant",
    "arguments",
    "incomplete",
    "surplus",
    "overwrites",
    "in-place",
    "value",
    "statement",
    "extra",
    "missing",
    "unimported",
    "placement",
    "unguarded",
    "first-wrong",
    "rewrite",
    "unwritten",
]


class WrongLine(Struct, frozen=True):
    line: int  # counted through all of the student's code
    fault: Fault
    part: str = ""  # of the line as the student wrote it, or the name of its function


class Hint(Struct, frozen=True):
    """Lines that gain marks when they are mended together. Only `diff` holds any of the mend."""

    lines: tuple[WrongLine, ...]  # the most telling first
    earned: tuple[str, ...]  # the topics that pass with this mend and all before it
    diff: str  # for staff only
    size: int  # how many lines the mend touches
    functions: tuple[str, ...] = ()  # that it changes, and those that call a changed helper
    rewrites: tuple[str, ...] = ()  # functions that no small mend helps
    unwritten: tuple[str, ...] = ()  # functions that are blank
    shares: tuple[tuple[str, float], ...] = ()  # of the measured topics that earn only a part

    @property
    def is_small(self) -> bool:
        return not (self.rewrites or self.unwritten)

    def score(self, points: dict[str, float]) -> float:
        in_part = sum(round(points.get(topic, 0) * share, 2) for topic, share in self.shares)
        return round(sum(points.get(topic, 0) for topic in self.earned) + in_part, 2)


class Hints(Struct, frozen=True):
    """In the order in which they were mended: each counts on those before it."""

    steps: tuple[Hint, ...] = ()
    contradicted: tuple[str, ...] = ()  # causes whose topics were mended in another place

    @property
    def small_steps(self) -> list[Hint]:
        """Up to the first that needs a function written anew."""
        return list(takewhile(lambda hint: hint.is_small, self.steps))

    @property
    def lines(self) -> list[int]:
        return list(dict.fromkeys(wrong.line for hint in self.steps for wrong in hint.lines))
