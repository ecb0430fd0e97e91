"""A submission's code on a page: with line numbers that need no script, or beside another's."""

import difflib
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import chain, groupby, zip_longest
from typing import NamedTuple

from markupsafe import Markup, escape

from leafgrade.reports.text import counted, safe
from leafgrade.runtime.student_code import StudentCode, title
from leafgrade.similarity.source import readable

MOST_LINES = 5000  # far more would stall the browser
_MOST_MATCHED = 1500  # lines; matching can take time that grows with their square
_CONTEXT_LINES = 3


def listing(
    code: StudentCode,
    stops: Collection[int | None] = (),
    under_lines: Mapping[int, Markup] | None = None,
    anchors: bool = True,
    folded: Collection[int] = (),
) -> Markup:
    """A list for each file or cell. The line numbered 72 through them all is #L72."""
    # Built here, as a template would take longer for each line than grading does.
    text = safe(b"\n".join(code.lines[:MOST_LINES]).decode(errors="replace"))
    lines, under_lines, parts = str(escape(text)).split("\n"), under_lines or {}, []
    ends = [*code.first_lines[1:], len(code.lines) + 1]
    for piece, first, end in zip(code.pieces, code.first_lines, ends):
        if first > MOST_LINES or not piece.text:
            continue
        parts.append(f"<h3>{escape(safe(title(piece)))}</h3>" if title(piece) else "")
        parts.append(f'<ol class="listing" data-first="{first}">')
        for number, line in enumerate(lines[first - 1 : end - 1], first):
            anchor = f" id=L{number}" if anchors else ""
            kind, under = " class=stop" if number in stops else "", under_lines.get(number, "")
            if number in folded and not (kind or under):
                kind = " class=folded"
            parts.append(f"<li{anchor}{kind}><pre>{line or ' '}</pre>{under}")
        parts.append("</ol>")
    if len(code.lines) > MOST_LINES:
        parts.append(f"<p>{counted(len(code.lines) - MOST_LINES, 'more line')} not shown.</p>")
    return Markup("".join(parts))


class Line(NamedTuple):
    number: int  # as the student's editor shows it
    text: str
    piece: str  # the title of its cell or helper


class Pair(NamedTuple):
    """Two lines that stand side by side."""

    left: Line | None
    right: Line | None
    differs: bool


def side_by_side(left: StudentCode, right: StudentCode, whole: bool) -> list[list[Pair]]:
    """Runs of lines. Unless `whole`, only those in and around a difference."""
    return _side_by_side(_lines(left), _lines(right), whole)


@lru_cache(maxsize=64)
def _side_by_side(left: tuple[Line, ...], right: tuple[Line, ...], whole: bool) -> list[list[Pair]]:
    if max(len(left), len(right)) > _MOST_MATCHED:
        pairs = zip_longest(left, right)
        return [[Pair(a, b, not (a and b and a.text == b.text)) for a, b in pairs]]
    # Tabs against spaces is no difference that a reader looks for.
    one, other = ([line.text.expandtabs(4).rstrip() for line in side] for side in (left, right))
    matcher = difflib.SequenceMatcher(None, one, other)
    runs = [matcher.get_opcodes()] if whole else matcher.get_grouped_opcodes(_CONTEXT_LINES)
    return [
        [
            Pair(a, b, kind != "equal")
            for kind, a_from, a_to, b_from, b_to in run
            for a, b in zip_longest(left[a_from:a_to], right[b_from:b_to])
        ]
        for run in runs
    ]


def as_given(code: StudentCode, skeleton: str) -> set[int]:
    """The lines in the midst of long stretches that the student left as the skeleton has them."""
    pairs = chain(*side_by_side(code, StudentCode.of(skeleton.encode()), whole=True))
    numbered = enumerate((pair for pair in pairs if pair.left), 1)
    given = set()
    for differs, run in groupby(numbered, key=lambda each: each[1].differs):
        midst = [number for number, _ in run][1:-2]
        if not differs and len(midst) > _CONTEXT_LINES:
            given.update(midst)
    return given


def excerpt(code: StudentCode, shared: Collection[int]) -> Iterator[tuple[Line, bool]]:
    """The shared lines and those around them."""
    return marked(code, {line + step for line in shared for step in range(-2, 3)}, shared)


def marked(
    code: StudentCode, numbers: Iterable[int], shared: Collection[int]
) -> Iterator[tuple[Line, bool]]:
    """These lines, wherever in the file they lie, each with whether it is shared."""
    code, shared = readable(code), set(shared)
    there = sorted({number for number in numbers if 0 < number <= len(code.lines)})
    return ((_line(code, number), number in shared) for number in there[:MOST_LINES])


def _line(code: StudentCode, number: int) -> Line:
    piece, own_number = code.locate(number)
    return Line(own_number, code.lines[number - 1].decode(errors="replace"), title(piece))


def _lines(code: StudentCode) -> tuple[Line, ...]:
    count = min(len(code.lines), MOST_LINES) if code.text else 0
    return tuple(_line(code, number) for number in range(1, count + 1))
