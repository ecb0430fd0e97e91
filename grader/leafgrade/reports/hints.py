"""The words for hints. They are fixed, but for parts of the student's own code."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec import Struct

from leafgrade.hint_model import Fault, Hint, WrongLine
from leafgrade.model import Row
from leafgrade.reports.text import LONGEST_QUOTE, number
from leafgrade.runtime.student_code import StudentCode

HINTS_TITLE = "Where to look"
HINTS_LEAD = "Each of these was proved by mending a copy of your file, and grading that."
GOOD_PERCENT = 80
SLIP_LINES = 3

# Each with a part of the line in place of {}, and without one.
_WORDS: dict[Fault, tuple[str, str]] = {
    "syntax": ("", "Python cannot read this line, or how it is indented."),
    "misnamed": ("The name {} is not spelt as the lab has it.", ""),
    "operator": ("The operator in {} is not the right one.", "An operator here is not right."),
    "order": ("The parts of {} are in the wrong order.", "Its parts are in the wrong order."),
    "name": ("{} is not the name that belongs here.", "A name here is not the right one."),
    "attribute": ("What follows the last dot in {} is not right.", "An attribute is not right."),
    "constant": ("{} is not the value that belongs here.", "A value here is not the right one."),
    "arguments": (
        "The call {} does not have the right arguments.",
        "A call's arguments are wrong.",
    ),
    "incomplete": ("{} is not enough by itself: something is left out.", "Something is left out."),
    "surplus": ("Part of {} does not belong.", "Part of this line does not belong."),
    "overwrites": ("This throws away what {} held before.", "This throws away the earlier value."),
    "in-place": (
        "This changes {} in place, and that goes wrong.",
        "Changing it in place is wrong.",
    ),
    "value": ("{} does not give the value that is needed.", "A value here is not the right one."),
    "statement": ("", "This statement does not do what is needed here."),
    "extra": ("", "This statement should not be here."),
    "missing": ("", "A step is missing after this line."),
    "placement": ("", "This statement is in the wrong place, or at the wrong indentation."),
    "unguarded": ("", "This statement should not run in every case."),
    "unimported": ("{} is used here, but never imported.", ""),
    "first-wrong": (
        "No small mend was found for {}, but writing it anew helps. Beside a version that works, "
        "this is its first statement whose value goes wrong.",
        "",
    ),
    "rewrite": ("No small mend was found for {}, but writing it anew helps.", ""),
    "unwritten": ("{} is not written yet.", ""),
}


class ShownLine(Struct, frozen=True):
    line: int
    place: str
    code: str  # empty if the file has no such line, as for a function that it lacks
    pieces: tuple[str, ...]  # of a sentence; every second one is code

    @property
    def words(self) -> str:
        return "`".join(self.pieces)


class ShownHint(Struct, frozen=True):
    worth: str
    lines: tuple[ShownLine, ...]


class NearMiss(NamedTuple):
    row: Row
    hints: list[Hint]
    score: float  # with them mended


def shown_hints(row: Row, points: dict[str, float], code: StudentCode) -> Iterator[ShownHint]:
    score = row.earned
    has_lost = score < round(sum(points.values()), 2)  # a topic can be worth nothing
    for position, hint in enumerate(row.hints.steps if row.hints and has_lost else ()):
        lines = [_shown(wrong, code) for wrong in hint.lines]
        absent = [name for name in hint.unwritten if all(w.part != name for w in hint.lines)]
        lines += [_shown(WrongLine(0, "unwritten", name), code) for name in absent]
        yield ShownHint(_worth(score, hint.score(points), position, len(lines)), tuple(lines))
        score = hint.score(points)


def _worth(before: float, after: float, position: int, lines: int) -> str:
    mending = ("Then mending " if position else "Mending ") + ("these" if lines > 1 else "this")
    if after <= before:
        return f"{mending} gains no points by itself."
    gain = round(after - before, 2)
    points = f"{number(gain)} point{'s' * (gain != 1)}"
    return f"{mending} is worth {points}: from {number(before)} to {number(after)}."


def _shown(wrong: WrongLine, code: StudentCode) -> ShownLine:
    with_part, without = _WORDS[wrong.fault]
    before, _, after = with_part.partition("{}")
    pieces = (before, wrong.part, after) if with_part and wrong.part else (without,)
    place, quote = code.place(wrong.line, capital=True), code.line(wrong.line)[:LONGEST_QUOTE]
    return ShownLine(wrong.line, place, quote, pieces)


def near_misses(rows: Iterable[Row], points: dict[str, float]) -> list[NearMiss]:
    """Files that a few lines keep from a good mark; those that they cost most come first."""
    good, found = sum(points.values()) * GOOD_PERCENT / 100, []
    for row in rows:
        if not row.hints or row.is_undecided or row.raw_score is None or row.raw_score >= good:
            continue
        steps = row.hints.small_steps
        while sum(hint.size for hint in steps) > SLIP_LINES:
            steps.pop()
        if steps and (score := steps[-1].score(points)) >= good:
            found.append(NearMiss(row, steps, score))
    return sorted(found, key=lambda miss: (miss.row.raw_score or 0) - miss.score)
